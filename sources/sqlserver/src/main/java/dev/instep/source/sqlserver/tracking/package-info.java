/** Change tracking as a log: positions, and the poll that leads from one to the next. */
@NullMarked
package dev.instep.source.sqlserver.tracking;

import org.jspecify.annotations.NullMarked;
