/** How the entries of each shape are written, read and walked, on any topology. */
@NullMarked
package dev.instep.target.redis.entries;

import org.jspecify.annotations.NullMarked;
