/** The read API of the built program, against real servers. */
@NullMarked
package dev.instep.acceptance.api;

import org.jspecify.annotations.NullMarked;
