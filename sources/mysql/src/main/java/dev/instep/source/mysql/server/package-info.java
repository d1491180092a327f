/** Reaching a server: the URL's options, log-in, TLS, and what its errors mean. */
@NullMarked
package dev.instep.source.mysql.server;

import org.jspecify.annotations.NullMarked;
