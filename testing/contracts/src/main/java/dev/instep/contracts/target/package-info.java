/** The tests that every {@link dev.instep.spi.target.Target} passes. Start at {@link TargetContract}. */
@NullMarked
package dev.instep.contracts.target;

import org.jspecify.annotations.NullMarked;
