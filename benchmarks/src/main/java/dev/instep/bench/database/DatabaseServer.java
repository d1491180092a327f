package dev.instep.bench.database;

/** A running server of one kind of database. */
public interface DatabaseServer extends AutoCloseable {
    /** The product, its version and how changes are written, for the report. */
    String description();

    ProcessHandle process();

    /** The suffix of Debezium's connector artifact for this kind of database. */
    String debeziumConnector();

    /** A new database that holds only this table, empty. */
    Database create(Table table);

    @Override
    void close();
}
