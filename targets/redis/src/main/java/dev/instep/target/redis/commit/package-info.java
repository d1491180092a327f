/** The lease, and how a commit is fenced by it. */
@NullMarked
package dev.instep.target.redis.commit;

import org.jspecify.annotations.NullMarked;
