/** What the engine tells people: a pipeline's status and the result of a comparison. */
@NullMarked
package dev.instep.engine.status;

import org.jspecify.annotations.NullMarked;
