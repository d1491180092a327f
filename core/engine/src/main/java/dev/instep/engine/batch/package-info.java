/** Reduces rows' new states to their net effect on the target, as absolute values that are safe to write twice. */
@NullMarked
package dev.instep.engine.batch;

import org.jspecify.annotations.NullMarked;
