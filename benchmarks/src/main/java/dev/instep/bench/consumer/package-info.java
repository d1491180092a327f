/** The programs that are measured, each as a process of its own. */
@NullMarked
package dev.instep.bench.consumer;

import org.jspecify.annotations.NullMarked;
