/** A store in memory that behaves like one Redis primary. */
@NullMarked
package dev.instep.simulation.target;

import org.jspecify.annotations.NullMarked;
