/** Reads {@code instep.yaml} into the engine's declarations, or tells every fault with its line. */
@NullMarked
package dev.instep.app.file;

import org.jspecify.annotations.NullMarked;
