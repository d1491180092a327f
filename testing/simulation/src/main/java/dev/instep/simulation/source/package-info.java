/** A database in memory that behaves like MySQL: case-insensitive text, unlogged cascades and a log that runs ahead. */
@NullMarked
package dev.instep.simulation.source;

import org.jspecify.annotations.NullMarked;
