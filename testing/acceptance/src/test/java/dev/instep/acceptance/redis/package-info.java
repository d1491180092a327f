/** Faults of Redis and of Instep's own processes, and what an operator sees of each. */
package dev.instep.acceptance.redis;
