/** The URL, connections, and what the server's errors mean. */
@NullMarked
package dev.instep.source.sqlserver.server;

import org.jspecify.annotations.NullMarked;
