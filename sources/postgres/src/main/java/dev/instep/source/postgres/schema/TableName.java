package dev.instep.source.postgres.schema;

import dev.instep.source.postgres.server.Quote;
import dev.instep.spi.RefusedException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table's name with its schema. In a file, a part that holds a dot or a quote is written in double quotes. */
public record TableName(String schema, String table) {
    private static final String PART = "(\"(?:[^\"\\x00]|\"\")+\"|[^.\"\\x00]+)";
    private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    static TableName parse(String text, String usualSchema) {
        Matcher parts = NAME.matcher(text);
        if (!parts.matches()) {
            throw new RefusedException(
                    "'" + text + "' is not the name of a table.",
                    "Write table or schema.table, with double quotes around a part that holds a dot.");
        }
        return new TableName(parts.group(1) == null ? usualSchema : plain(parts.group(1)), plain(parts.group(2)));
    }

    /** As SQL spells it. */
    public String quoted() {
        return Quote.name(schema) + "." + Quote.name(table);
    }

    /** As a file spells it. */
    String text(String usualSchema) {
        return (schema.equals(usualSchema) ? "" : spelled(schema) + ".") + spelled(table);
    }

    private static String plain(String part) {
        return part.startsWith("\"") ? part.substring(1, part.length() - 1).replace("\"\"", "\"") : part;
    }

    private static String spelled(String part) {
        return part.contains(".") || part.contains("\"") ? Quote.name(part) : part;
    }
}
