/** Tables' names and layouts. */
@NullMarked
package dev.instep.source.sqlserver.schema;

import org.jspecify.annotations.NullMarked;
