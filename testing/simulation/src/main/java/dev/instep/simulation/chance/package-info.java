/** What all parts of a simulation share: its choices, its clock and its trace. */
@NullMarked
package dev.instep.simulation.chance;

import org.jspecify.annotations.NullMarked;
