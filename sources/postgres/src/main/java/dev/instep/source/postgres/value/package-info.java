/** Turns PostgreSQL's text form of each type, which queries and the log both give, into a cell. */
@NullMarked
package dev.instep.source.postgres.value;

import org.jspecify.annotations.NullMarked;
