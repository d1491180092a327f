/** Which views need a load or a repair. Whatever is doubtful is noted here, and saved with the checkpoint. */
@NullMarked
package dev.instep.engine.agenda;

import org.jspecify.annotations.NullMarked;
