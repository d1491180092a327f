package dev.instep.source.mysql.log;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.instep.source.mysql.schema.TableName;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A statement in the log, judged by its first words and by the names that it may hold. It is not parsed: where in doubt
 * it counts as a change, which costs a reconcile and never a wrong key.
 */
final class LoggedStatement {
    /** What a statement does to tables. The first kind whose opening words match is the statement's. */
    @SuppressWarnings("ImmutableEnumChecker") // A pattern is immutable.
    enum Kind {
        BEGIN("BEGIN$"),
        COMMIT("COMMIT$"),
        ROLLBACK("ROLLBACK$"),
        ROLLBACK_TO_SAVEPOINT("ROLLBACK "),
        XA_START("XA (START|BEGIN) "),
        XA_END("XA END "),
        XA_COMMIT("XA COMMIT "),
        XA_ROLLBACK("XA ROLLBACK "),
        HARMLESS("$|(SAVEPOINT|RELEASE|GRANT|REVOKE|FLUSH|OPTIMIZE|INSTALL|UNINSTALL)\\b"
                + "|ANALYZE (NO_WRITE_TO_BINLOG |LOCAL )?TABLES?\\b|SET (PASSWORD|DEFAULT ROLE)\\b"
                + "|(CREATE|ALTER|DROP|RENAME) (OR REPLACE )?(ALGORITHM ?= ?\\w+ )?(DEFINER ?= ?\\S+ )?(SQL SECURITY \\w+ )?"
                + "(USER|ROLE|TRIGGER|PROCEDURE|FUNCTION|EVENT|VIEW|SERVER)\\b"
                + "|(CREATE|ALTER) (DATABASE|SCHEMA)\\b|DROP TEMPORARY "
                // Amazon RDS writes its heartbeat as a statement.
                + "|(INSERT INTO|UPDATE|DELETE FROM) mysql\\.rds_"),
        /** Changes the rows of the tables that it names. */
        EMPTIES("(TRUNCATE|REPAIR)\\b"),
        /** May change the tables that it names in any way. */
        DEFINES("(ALTER|RENAME|DROP|CREATE)\\b"),
        /** May change any table's rows, through a trigger, a view or a function. */
        WRITES("(INSERT|UPDATE|DELETE|REPLACE|LOAD|SELECT|DO|CALL|WITH)\\b"),
        UNKNOWN("");

        private final Pattern opening;

        Kind(String opening) {
            this.opening = Pattern.compile(opening, Pattern.CASE_INSENSITIVE);
        }
    }

    private static final int OPENING_CHARS = 1000;
    private static final Pattern SPACE_OR_COMMENT =
            Pattern.compile("\\s++|/\\*M?!\\d*+|\\*/|/\\*.*?\\*/|(?:#|--\\s)[^\\n]*+", Pattern.DOTALL);
    private static final Pattern WHOLE_DATABASE =
            Pattern.compile("(DROP|CREATE OR REPLACE) (DATABASE|SCHEMA)\\b", Pattern.CASE_INSENSITIVE);
    private static final Pattern NEW_TABLE = Pattern.compile(
            "CREATE (?:OR REPLACE )?(?:TEMPORARY )?TABLE (?:IF NOT EXISTS )?((?:[\\w$]++|`[^`\\s]++`)(?:\\.(?:[\\w$]++|`[^`\\s]++`))?)(?: ?\\(| LIKE\\b)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern FILLED_BY_QUERY =
            Pattern.compile("CREATE (OR REPLACE )?(TEMPORARY )?TABLE\\b", Pattern.CASE_INSENSITIVE);

    private final String schema;
    private final String text;
    private final String opening;
    private final Kind kind;

    /** The schema is the session's default one. */
    LoggedStatement(String schema, String text) {
        this.schema = schema;
        this.text = text;
        opening = opening(text);
        // CREATE TABLE ... SELECT is logged as such only in statement format, where its query may call a function.
        kind = FILLED_BY_QUERY.matcher(opening).lookingAt() && holdsKeyword("SELECT")
                ? Kind.UNKNOWN
                : Stream.of(Kind.values())
                        .filter(each -> each.opening.matcher(opening).lookingAt())
                        .findFirst()
                        .orElseThrow();
    }

    Kind kind() {
        return kind;
    }

    /** An XA statement's id, which the server always spells alike. */
    String xid() {
        return opening.split(" ", -1)[2];
    }

    /** MySQL logs CREATE TABLE ... SELECT as a transaction that this statement opens. */
    boolean startsTransaction() {
        return text.endsWith(" START TRANSACTION");
    }

    boolean renames() {
        return holdsWord(text, "RENAME") || holdsWord(text, "CHANGE");
    }

    boolean mayName(TableName name) {
        if (WHOLE_DATABASE.matcher(opening).lookingAt()) {
            return holdsWord(text, name.schema());
        }
        // A new table's columns, foreign keys and model change no other table.
        Matcher created = NEW_TABLE.matcher(opening);
        String names = created.lookingAt() ? created.group(1) : text;
        return holdsWord(names, name.table())
                && (schema.equalsIgnoreCase(name.schema()) || holdsWord(names, name.schema()));
    }

    /** Only the first word: the rest may hold the application's data. */
    String why() {
        String verb = opening.replaceAll("[^A-Za-z].*", "").toUpperCase(Locale.ROOT);
        return kind == Kind.DEFINES || kind == Kind.EMPTIES
                ? "a statement (" + verb + ") names it"
                : "a write (" + verb + ") was logged as a statement, not as rows";
    }

    private boolean holdsKeyword(String keyword) {
        return holdsWord(text.replaceAll("'[^'\\\\\"`]*+'|`\\w++`", ""), keyword);
    }

    private static boolean holdsWord(String text, String word) {
        // A client in another character set spells such a name in bytes that are not UTF-8.
        if (!US_ASCII.newEncoder().canEncode(word) && !US_ASCII.newEncoder().canEncode(text)) {
            return true;
        }
        String spellings = Stream.of(word, word.replace("`", "``"), word.replace("\"", "\"\""))
                .map(Pattern::quote)
                .collect(joining("|"));
        // A digit may come before it, as the version of a comment that is run.
        return Pattern.compile("(?<![A-Za-z_$])(?:" + spellings + ")(?![\\w$])", Pattern.CASE_INSENSITIVE)
                .matcher(text)
                .find();
    }

    /** The statement's start, without comments and with single spaces. */
    private static String opening(String text) {
        StringBuilder words = new StringBuilder();
        Matcher gap = SPACE_OR_COMMENT.matcher(text);
        int at = 0;
        while (at < text.length() && words.length() < OPENING_CHARS) {
            if (gap.region(at, text.length()).lookingAt()) {
                at = gap.end();
                words.append(words.isEmpty() || words.charAt(words.length() - 1) == ' ' ? "" : " ");
            } else {
                words.append(text.charAt(at++));
            }
        }
        return words.toString().strip();
    }
}
