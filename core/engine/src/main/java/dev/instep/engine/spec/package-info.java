/** What a file declares, before it has met a database. */
@NullMarked
package dev.instep.engine.spec;

import org.jspecify.annotations.NullMarked;
