/** The program: its file, its commands and what they print. */
@NullMarked
package dev.instep.app;

import org.jspecify.annotations.NullMarked;
