/** MongoDB as a source: replica sets and sharded clusters, followed through change streams. */
@NullMarked
package dev.instep.source.mongodb;

import org.jspecify.annotations.NullMarked;
