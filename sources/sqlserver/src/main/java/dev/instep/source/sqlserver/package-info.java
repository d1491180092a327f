/** SQL Server as a source, through change tracking. */
@NullMarked
package dev.instep.source.sqlserver;

import org.jspecify.annotations.NullMarked;
