/** What Prometheus scrapes. It is worked out from the status when it is asked for. */
@NullMarked
package dev.instep.app.metrics;

import org.jspecify.annotations.NullMarked;
