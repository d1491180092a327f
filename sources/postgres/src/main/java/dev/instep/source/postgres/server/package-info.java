/** The URL, the connections, and what the server's errors mean. */
@NullMarked
package dev.instep.source.postgres.server;

import org.jspecify.annotations.NullMarked;
