/** What the views should hold, worked out without the engine's code, and the promises that are checked against it. */
@NullMarked
package dev.instep.simulation.oracle;

import org.jspecify.annotations.NullMarked;
