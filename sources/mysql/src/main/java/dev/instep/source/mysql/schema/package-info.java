/** Tables and their layouts, as the server's catalog gives them to an account with only SELECT. */
@NullMarked
package dev.instep.source.mysql.schema;

import org.jspecify.annotations.NullMarked;
