/**
 * Drives the built program against real servers. A {@link dev.instep.acceptance.harness.Scenario} holds a database, a
 * Redis and a file; the {@link dev.instep.acceptance.harness.Oracle} judges the result without any of Instep's code.
 */
package dev.instep.acceptance.harness;
