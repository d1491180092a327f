/** A view's {@code where}. */
@NullMarked
package dev.instep.engine.filter;

import org.jspecify.annotations.NullMarked;
