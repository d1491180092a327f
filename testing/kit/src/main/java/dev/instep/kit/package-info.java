/**
 * Real servers for tests, the demo and the benchmark. Each listens on loopback, on a free port, keeps its files in a
 * temporary folder, and is ended by its own process id on {@code close()} or when the JVM exits.
 *
 * <p>To add a kind of server, describe where it comes from with a {@link dev.instep.kit.ServerPackage} and run it with
 * a {@link dev.instep.kit.ServerProcess}.
 */
@NullMarked
package dev.instep.kit;

import org.jspecify.annotations.NullMarked;
