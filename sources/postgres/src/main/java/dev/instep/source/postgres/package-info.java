/**
 * PostgreSQL as a source. {@code server} connects, {@code schema} describes tables, {@code value} renders each column
 * type, {@code position} names places in the write-ahead log, {@code setup} keeps the publication and the slot, and
 * {@code log} reads them.
 */
@NullMarked
package dev.instep.source.postgres;

import org.jspecify.annotations.NullMarked;
