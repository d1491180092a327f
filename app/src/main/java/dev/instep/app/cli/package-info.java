/** The commands, one to a file. */
@NullMarked
package dev.instep.app.cli;

import org.jspecify.annotations.NullMarked;
