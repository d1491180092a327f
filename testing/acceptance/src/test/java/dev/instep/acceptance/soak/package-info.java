/**
 * The soak: a writer and a standby on real servers, under constant writes and seeded faults. {@code ./soak} runs it for
 * as long as asked. A database joins by implementing {@link dev.instep.acceptance.soak.SoakSource}.
 */
package dev.instep.acceptance.soak;
