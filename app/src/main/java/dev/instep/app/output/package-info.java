/** What people and scripts read. */
@NullMarked
package dev.instep.app.output;

import org.jspecify.annotations.NullMarked;
