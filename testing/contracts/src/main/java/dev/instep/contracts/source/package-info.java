/** What every source must do, as tests that each source runs against its own server. */
@NullMarked
package dev.instep.contracts.source;

import org.jspecify.annotations.NullMarked;
