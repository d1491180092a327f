/** Places in the write-ahead log, and when queries see the commits before them. */
@NullMarked
package dev.instep.source.postgres.position;

import org.jspecify.annotations.NullMarked;
