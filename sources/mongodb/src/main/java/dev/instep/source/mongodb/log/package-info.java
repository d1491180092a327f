/** Change streams, merged and cut into transactions. */
@NullMarked
package dev.instep.source.mongodb.log;

import org.jspecify.annotations.NullMarked;
