/** The life of one process's pipeline: standing by, taking the lease, running sessions, and starting over on failure. */
@NullMarked
package dev.instep.engine.pipeline;

import org.jspecify.annotations.NullMarked;
