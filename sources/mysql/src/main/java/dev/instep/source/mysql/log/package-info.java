/**
 * Reading the binary log. Bytes flow from {@code Dump} (the link and its packets) through {@code BinlogReader} (where
 * they are in the log) and {@code Transactions} (what they mean) to {@code RowDecoder} (rows).
 */
@NullMarked
package dev.instep.source.mysql.log;

import org.jspecify.annotations.NullMarked;
