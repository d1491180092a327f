/** MySQL and MariaDB, end to end: the cases of every source, and the faults of a binary log. */
package dev.instep.acceptance.mysql;
