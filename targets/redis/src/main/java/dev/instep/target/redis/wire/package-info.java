/** One connection to one server: its URL, commands, replies and time limits. */
@NullMarked
package dev.instep.target.redis.wire;

import org.jspecify.annotations.NullMarked;
