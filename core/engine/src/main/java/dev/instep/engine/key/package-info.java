/** Keys: how templates write them, which keys a template owns, and how they are read back into cells. */
@NullMarked
package dev.instep.engine.key;

import org.jspecify.annotations.NullMarked;
