/**
 * The one reconciler. Loading, repair, {@code verify}, {@code rebuild} and the audit all plan the writes that the
 * source calls for; those that would change something are the differences, to be reported or written.
 */
@NullMarked
package dev.instep.engine.reconcile;

import org.jspecify.annotations.NullMarked;
