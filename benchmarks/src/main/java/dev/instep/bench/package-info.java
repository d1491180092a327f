/** The benchmark: a scenario writes a workload to a database, and measures consumers that carry it to Redis. */
@NullMarked
package dev.instep.bench;

import org.jspecify.annotations.NullMarked;
