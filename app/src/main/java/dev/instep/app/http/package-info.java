/** What {@code run} serves. */
@NullMarked
package dev.instep.app.http;

import org.jspecify.annotations.NullMarked;
