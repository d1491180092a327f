/** What a store must do to hold views. */
@NullMarked
package dev.instep.spi.target;

import org.jspecify.annotations.NullMarked;
