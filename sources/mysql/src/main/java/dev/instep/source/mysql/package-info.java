/**
 * MySQL and MariaDB as a source. {@code server} connects, {@code schema} describes tables, {@code value} renders each
 * column type, {@code position} names places in the binary log, and {@code log} reads it.
 */
@NullMarked
package dev.instep.source.mysql;

import org.jspecify.annotations.NullMarked;
