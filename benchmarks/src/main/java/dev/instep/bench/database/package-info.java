/** The databases that a workload can be written to. */
@NullMarked
package dev.instep.bench.database;

import org.jspecify.annotations.NullMarked;
