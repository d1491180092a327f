/** What every adapter shares: its address, and the ways in which it can fail. */
@NullMarked
package dev.instep.spi;

import org.jspecify.annotations.NullMarked;
