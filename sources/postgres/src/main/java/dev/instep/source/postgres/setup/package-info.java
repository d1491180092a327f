/** The pipeline's publication and replication slot, and the checks that come before them. */
@NullMarked
package dev.instep.source.postgres.setup;

import org.jspecify.annotations.NullMarked;
