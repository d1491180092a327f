/** The engine as programs use it: {@link dev.instep.engine.Runner} to run, {@link dev.instep.engine.Controls} to ask. */
@NullMarked
package dev.instep.engine;

import org.jspecify.annotations.NullMarked;
