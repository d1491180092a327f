/** Places in the binary log: a file and offset on one server, and a set of GTIDs on any. */
@NullMarked
package dev.instep.source.mysql.position;

import org.jspecify.annotations.NullMarked;
