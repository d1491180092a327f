/** The one row type, which every source fills from both its log and its queries, and the text of values. */
@NullMarked
package dev.instep.spi.row;

import org.jspecify.annotations.NullMarked;
