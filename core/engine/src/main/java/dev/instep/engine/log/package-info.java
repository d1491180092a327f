/** Follows the source's log: whole transactions in, batches out, with a read of the source for what the log lacks. */
@NullMarked
package dev.instep.engine.log;

import org.jspecify.annotations.NullMarked;
