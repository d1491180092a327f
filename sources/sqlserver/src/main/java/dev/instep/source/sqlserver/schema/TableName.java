package dev.instep.source.sqlserver.schema;

import dev.instep.spi.RefusedException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table of the URL's database. A file leaves out the schema {@code dbo}, and brackets a part that holds a dot. */
public record TableName(String schema, String table) {
    private static final String USUAL_SCHEMA = "dbo";
    private static final String PLAIN = "[^.\\[][^.]*";
    private static final String PART = "(\\[(?:[^]]|]]){1,128}]|" + PLAIN + ")";
    private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    public static TableName parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw new RefusedException(
                    "'" + name + "' is not the name of a table.",
                    "Write table or schema.table, with brackets around a part that holds a dot.");
        }
        return new TableName(
                unquote(Objects.requireNonNullElse(parts.group(1), USUAL_SCHEMA)), unquote(parts.group(2)));
    }

    public static String quote(String name) {
        return "[" + name.replace("]", "]]") + "]";
    }

    /** The name in T-SQL. */
    public String quoted() {
        return quote(schema) + "." + quote(table);
    }

    /** The name as a file spells it. */
    public String spelled() {
        return (schema.equals(USUAL_SCHEMA) ? "" : spell(schema) + ".") + spell(table);
    }

    private static String spell(String part) {
        return part.matches(PLAIN) ? part : quote(part);
    }

    private static String unquote(String part) {
        return part.startsWith("[") ? part.substring(1, part.length() - 1).replace("]]", "]") : part;
    }
}
