/** What SQL sources share: connections, the keyset scan and reads by column. A {@code Dialect} supplies the rest. */
@NullMarked
package dev.instep.source.jdbc;

import org.jspecify.annotations.NullMarked;
