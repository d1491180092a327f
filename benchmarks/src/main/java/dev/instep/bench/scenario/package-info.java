/** The measurements, and their report. */
@NullMarked
package dev.instep.bench.scenario;

import org.jspecify.annotations.NullMarked;
