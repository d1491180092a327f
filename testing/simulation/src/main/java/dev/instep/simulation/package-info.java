/** The real engine under seeded faults, on one thread and in memory. Start at {@link dev.instep.simulation.Simulation}. */
@NullMarked
package dev.instep.simulation;

import org.jspecify.annotations.NullMarked;
