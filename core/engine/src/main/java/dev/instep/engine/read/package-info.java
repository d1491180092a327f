/** Reads views for applications: from the target while its state vouches for it, and else from the source. */
@NullMarked
package dev.instep.engine.read;

import org.jspecify.annotations.NullMarked;
