/** A client of Instep's read API. It starts at {@link dev.instep.client.Instep}. */
@NullMarked
package dev.instep.client;

import org.jspecify.annotations.NullMarked;
