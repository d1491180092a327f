/** Reads {@code pgoutput}, and watches the catalog for what that leaves out. */
@NullMarked
package dev.instep.source.postgres.log;

import org.jspecify.annotations.NullMarked;
