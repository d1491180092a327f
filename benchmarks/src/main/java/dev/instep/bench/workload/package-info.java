/** What is written to the database, and what Redis must then hold. Workloads know no kind of database. */
@NullMarked
package dev.instep.bench.workload;

import org.jspecify.annotations.NullMarked;
