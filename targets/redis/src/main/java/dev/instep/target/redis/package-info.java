/** Redis and Valkey as a target: one primary, one found through Sentinel, or a cluster. */
@NullMarked
package dev.instep.target.redis;

import org.jspecify.annotations.NullMarked;
