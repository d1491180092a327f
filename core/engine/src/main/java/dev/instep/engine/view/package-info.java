/** Views compiled for their tables: pure functions from a row to entries, used by the log and by every reconcile. */
@NullMarked
package dev.instep.engine.view;

import org.jspecify.annotations.NullMarked;
