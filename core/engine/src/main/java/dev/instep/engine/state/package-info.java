/** What the engine stores in the target beside the data, and the one way in which it writes there. */
@NullMarked
package dev.instep.engine.state;

import org.jspecify.annotations.NullMarked;
