/** The built program on PostgreSQL. */
package dev.instep.acceptance.postgres;
