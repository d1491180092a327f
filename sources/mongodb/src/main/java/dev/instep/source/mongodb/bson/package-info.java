/** Turns raw BSON into rows, with no object for a document or a value. */
@NullMarked
package dev.instep.source.mongodb.bson;

import org.jspecify.annotations.NullMarked;
