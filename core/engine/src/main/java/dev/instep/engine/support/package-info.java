/** Small pieces that every part of the engine uses. */
@NullMarked
package dev.instep.engine.support;

import org.jspecify.annotations.NullMarked;
