/** Each column type, in one class: its bytes in the log, its text in a query, and its form as an SQL constant. */
@NullMarked
package dev.instep.source.mysql.value;

import org.jspecify.annotations.NullMarked;
