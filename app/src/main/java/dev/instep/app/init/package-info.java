/** Suggests a file for a database. */
@NullMarked
package dev.instep.app.init;

import org.jspecify.annotations.NullMarked;
