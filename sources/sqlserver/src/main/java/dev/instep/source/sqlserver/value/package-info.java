/** Each column type's one rendering, and its constants in T-SQL. */
@NullMarked
package dev.instep.source.sqlserver.value;

import org.jspecify.annotations.NullMarked;
