/** Collections as they are: their layouts, scans and look-ups. */
@NullMarked
package dev.instep.source.mongodb.query;

import org.jspecify.annotations.NullMarked;
