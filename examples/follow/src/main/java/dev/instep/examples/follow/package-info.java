/** A follow service that writes to MySQL alone, and reads from Instep. */
@NullMarked
package dev.instep.examples.follow;

import org.jspecify.annotations.NullMarked;
