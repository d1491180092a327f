/** The page that shows an operator whether the cache is right. Its files are this package's resources. */
@NullMarked
package dev.instep.app.dashboard;

import org.jspecify.annotations.NullMarked;
