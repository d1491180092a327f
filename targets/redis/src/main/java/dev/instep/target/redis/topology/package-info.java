/** Which server a command goes to. */
@NullMarked
package dev.instep.target.redis.topology;

import org.jspecify.annotations.NullMarked;
