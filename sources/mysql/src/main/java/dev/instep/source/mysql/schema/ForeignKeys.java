package dev.instep.source.mysql.schema;

import dev.instep.spi.row.Cascade;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads foreign keys from SHOW CREATE TABLE: the catalog hides their rules from an account with only SELECT. */
final class ForeignKeys {
    private static final String NAME = "`(?:[^`]|``)++`";
    private static final String NAMES = NAME + "(?:, ?" + NAME + ")*";
    private static final Pattern ONE_NAME = Pattern.compile(NAME);
    private static final Pattern CONSTRAINT = Pattern.compile(
            "^ +CONSTRAINT " + NAME + " FOREIGN KEY \\((" + NAMES + ")\\) REFERENCES (" + NAME + "(?:\\." + NAME
                    + ")?) ?\\((" + NAMES + ")\\)(.*)$",
            Pattern.MULTILINE);

    private ForeignKeys() {}

    static List<Cascade> cascades(
            String definition, TableName table, List<String> columns, Function<TableName, String> spelling) {
        List<String> folded =
                columns.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        List<Cascade> cascades = new ArrayList<>();
        Matcher key = CONSTRAINT.matcher(definition);
        while (key.find()) {
            boolean onDelete = changesChildren(key.group(4), "DELETE");
            boolean onUpdate = changesChildren(key.group(4), "UPDATE");
            List<String> parent = names(key.group(2));
            if (onDelete || onUpdate) {
                cascades.add(new Cascade(
                        names(key.group(1)).stream()
                                .map(name -> folded.indexOf(name.toLowerCase(Locale.ROOT)))
                                .toList(),
                        spelling.apply(new TableName(
                                parent.size() == 1 ? table.schema() : parent.get(0), parent.get(parent.size() - 1))),
                        names(key.group(3)),
                        onDelete,
                        onUpdate));
            }
        }
        return List.copyOf(cascades);
    }

    private static boolean changesChildren(String rules, String event) {
        return rules.contains("ON " + event + " CASCADE") || rules.contains("ON " + event + " SET ");
    }

    private static List<String> names(String quoted) {
        return ONE_NAME.matcher(quoted)
                .results()
                .map(name ->
                        name.group().substring(1, name.group().length() - 1).replace("``", "`"))
                .toList();
    }
}
