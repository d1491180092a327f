/** What the catalog says of a table. No query here locks one. */
@NullMarked
package dev.instep.source.postgres.schema;

import org.jspecify.annotations.NullMarked;
