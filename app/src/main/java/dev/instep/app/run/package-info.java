/** The threads of a process that runs pipelines. */
@NullMarked
package dev.instep.app.run;

import org.jspecify.annotations.NullMarked;
