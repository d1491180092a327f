/** The connection: URLs, commands, cursors, and what their failures mean. */
@NullMarked
package dev.instep.source.mongodb.server;

import org.jspecify.annotations.NullMarked;
