package dev.instep.source.postgres.server;

/** Makes any text a name or a constant of SQL. Every session has standard_conforming_strings on. */
public final class Quote {
    private Quote() {}

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String text(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
