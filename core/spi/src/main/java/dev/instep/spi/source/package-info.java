/** What a database must do to be followed. */
@NullMarked
package dev.instep.spi.source;

import org.jspecify.annotations.NullMarked;
