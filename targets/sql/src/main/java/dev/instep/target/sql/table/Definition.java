package dev.instep.target.sql.table;

import static java.util.stream.Collectors.joining;

import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import dev.instep.target.sql.server.Database;
import dev.instep.target.sql.server.Existing;
import dev.instep.target.sql.server.Existing.Attribute;
import dev.instep.target.sql.server.Existing.Dependent;
import dev.instep.target.sql.server.Existing.Unique;
import dev.instep.target.sql.server.MySql;
import dev.instep.target.sql.server.Postgres;
import dev.instep.target.sql.state.Lease;
import dev.instep.target.sql.state.WrittenColumns;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a view's table, or brings it into line: adds columns, changes those that could not hold the source's values,
 * and drops those that Instep made and the view no longer has. Other columns and indexes are left alone.
 */
public record Definition(Database database, Layout layout) {
    /** Every problem, and a warning of what will be changed in a column that is not Instep's. */
    public List<Problem> check(WrittenColumns written) {
        List<Problem> problems = new ArrayList<>(checkNames());
        Existing existing = problems.isEmpty() ? database.find(layout.name()).orElse(null) : null;
        if (existing == null) {
            return problems;
        }
        if (existing.obstacle() != null) {
            return List.of(
                    error("the table " + existing.obstacle() + ".", "Change that, or give the view another name."));
        }
        if (!isKeyedByInstep(existing) && !hasKey(existing)) {
            problems.add(error(
                    "the table has no primary or unique key on " + keyNames() + ".",
                    "Run: ALTER TABLE " + table() + " ADD UNIQUE (" + database.list(keyNames()) + ");"));
        }
        for (Unique other : existing.keys()) {
            if (!(other.primary() && isKeyedByInstep(existing)) && isInTheWay(other, existing)) {
                problems.add(error(
                        "the table's unique key " + other.name() + " could make one row replace or block another.",
                        "Make it a plain index."));
            }
        }
        existing.dependents().stream()
                .filter(Dependent::cascades)
                .forEach(key -> problems.add(error(
                        key.what()
                                + " would delete or change your rows whenever a row leaves the view, even for a moment.",
                        "Drop that key, or let it refer to the source's table.")));
        for (String name : written.of(layout.name())) {
            column(existing, name)
                    .filter(column -> !column.own() && !isWritten(name))
                    .ifPresent(column -> problems.add(error(
                            "the column '" + name + "' has left the view, so its values would go stale.",
                            "Drop or rename it in the table " + layout.name() + ". To keep it as your own, run: "
                                    + written.forgetting(layout.name(), name) + ";")));
        }
        for (Layout.Part part : layout.parts()) {
            column(existing, part.name())
                    .filter(column -> !column.own() && !serves(column, part))
                    .ifPresent(column -> problems.add(Problem.warning(
                            subject() + "the column '" + column.name() + "' is " + column.type()
                                    + (column.nullable() ? "" : " NOT NULL")
                                    + ", which cannot hold the source's values exactly.",
                            "A run changes it to " + part.form().type() + ".")));
        }
        return problems;
    }

    private List<Problem> checkNames() {
        List<String> names = Layout.names(layout.parts());
        List<Problem> problems = new ArrayList<>();
        Stream.concat(Stream.of(layout.name()), names.stream())
                .filter(name -> !database.isShortEnough(name))
                .forEach(name -> problems.add(
                        error("the name '" + name + "' is too long for the target.", "Choose a shorter one.")));
        names.stream()
                .filter(name -> names.stream()
                                .filter(other -> database.sameColumn(name, other))
                                .count()
                        > 1)
                .findFirst()
                .ifPresent(name -> problems.add(error(
                        "the table would have two columns named '" + name + "'.",
                        "Rename one in 'columns', or choose another key.")));
        return problems;
    }

    /** Makes or alters the table, and notes which of its columns are written. */
    public void apply(Lease lease, WrittenColumns written) {
        Existing existing = database.find(layout.name()).orElse(null);
        List<String> statements = existing == null ? creation() : alteration(existing);
        if (!statements.isEmpty()) {
            if (existing != null) {
                lease.doubt(layout.name(), "its table was altered");
            }
            if (!define(existing, statements)) {
                // The source has all that the old rows hold.
                lease.defineAfresh(layout.name(), statements, error -> refusal(error, statements));
            }
        }
        written.store(lease, layout.name(), Layout.names(layout.parts()));
    }

    /** False if the old rows do not convert, and deleting them would cost the application nothing. */
    private boolean define(@Nullable Existing existing, List<String> statements) {
        return database.usePatiently(connection -> {
            try {
                database.define(connection, statements);
                return true;
            } catch (SQLException e) {
                if (existing == null || !database.isBadData(e) || !holdsOnlyTheView(existing)) {
                    throw refusal(e, statements);
                }
                if (!existing.dependents().isEmpty()) {
                    throw new RefusedException(
                            subject() + "its old rows do not convert, and are not deleted because of "
                                    + existing.dependents().get(0).what() + ": " + database.reason(e),
                            "Drop that, or mend or delete the rows yourself, so that this can run: " + statements.get(0)
                                    + ";");
                }
                return false;
            }
        });
    }

    private RuntimeException refusal(SQLException error, List<String> statements) {
        return database.isBadDefinition(error)
                ? new RefusedException(
                        subject() + "its table cannot be made to fit: " + database.reason(error),
                        "Remove what is in the way, or adapt and run: " + statements.get(0) + ";")
                : database.failure(error);
    }

    private List<String> creation() {
        String columns = layout.parts().stream().map(this::declareOwn).collect(joining(", "));
        List<String> statements = new ArrayList<>(List.of("CREATE TABLE IF NOT EXISTS " + table() + " (" + columns
                + ", PRIMARY KEY (" + database.list(keyNames()) + "))"
                + (isPostgres() ? "" : " ENGINE = InnoDB ROW_FORMAT = DYNAMIC")));
        statements.addAll(comments(layout.parts()));
        return statements;
    }

    private List<String> alteration(Existing existing) {
        List<String> clauses = new ArrayList<>();
        Optional<Unique> oldKey = primary(existing)
                .filter(primary -> isKeyedByInstep(existing) && !isSame(primary.columns(), keyNames()));
        oldKey.ifPresent(primary ->
                clauses.add(isPostgres() ? "DROP CONSTRAINT " + database.quote(primary.name()) : "DROP PRIMARY KEY"));
        List<Layout.Part> added = new ArrayList<>();
        for (Layout.Part part : layout.parts()) {
            Attribute column = column(existing, part.name()).orElse(null);
            if (column == null) {
                added.add(part);
                clauses.add("ADD COLUMN " + declareOwn(part));
            } else if (!serves(column, part)) {
                clauses.addAll(change(column, part));
            }
        }
        existing.columns().stream()
                .filter(column -> column.own() && !isWritten(column.name()))
                .forEach(column -> clauses.add("DROP COLUMN " + database.quote(column.name())));
        oldKey.ifPresent(primary -> clauses.add("ADD PRIMARY KEY (" + database.list(keyNames()) + ")"));
        if (clauses.isEmpty()) {
            return List.of();
        }
        List<String> statements = new ArrayList<>(List.of("ALTER TABLE " + table() + " " + String.join(", ", clauses)));
        statements.addAll(comments(added));
        return statements;
    }

    private List<String> change(Attribute column, Layout.Part part) {
        if (database instanceof MySql mySql) {
            return List.of("MODIFY " + declare(part) + mySql.attributes(layout.name(), column.name()));
        }
        String name = database.quote(column.name());
        String type = part.form().type();
        List<String> clauses = new ArrayList<>();
        if (!layout.types().serves(column, part.form(), part.inKey())) {
            // Text casts to every type. A type that only grows needs no cast, which spares the table a rewrite.
            boolean grows = column.type().replaceAll("\\(.*\\)", "").equals(type.replaceAll("\\(.*\\)", ""));
            clauses.add("ALTER " + name + " TYPE " + type + (grows ? "" : " USING " + name + "::text::" + type));
        }
        clauses.add("ALTER " + name + (part.inKey() ? " SET" : " DROP") + " NOT NULL");
        return clauses;
    }

    /** Other columns take nulls, so that one can be added at once, and a source's change of mind needs nothing. */
    private String declare(Layout.Part part) {
        return database.quote(part.name()) + " " + part.form().type() + (part.inKey() ? " NOT NULL" : " NULL");
    }

    private String declareOwn(Layout.Part part) {
        return declare(part) + (isPostgres() ? "" : " COMMENT " + database.text(Database.OWN_COLUMN));
    }

    private List<String> comments(List<Layout.Part> parts) {
        return parts.stream()
                .filter(part -> isPostgres())
                .map(part -> "COMMENT ON COLUMN " + table() + "." + database.quote(part.name()) + " IS "
                        + database.text(Database.OWN_COLUMN))
                .toList();
    }

    private boolean serves(Attribute column, Layout.Part part) {
        boolean mayBeNull = !part.inKey()
                && part.source() != Layout.COUNT
                && layout.outlet().table().columns().get(part.source()).nullable();
        boolean nullsFit = part.inKey() ? !column.nullable() : column.nullable() || !mayBeNull;
        return nullsFit && layout.types().serves(column, part.form(), part.inKey());
    }

    /** Whether the view's key finds one row at most. */
    boolean hasKey(Existing existing) {
        return existing.keys().stream().anyMatch(this::isViewsKey);
    }

    private boolean isViewsKey(Unique key) {
        return key.columns().size() == keyNames().size() && containsAll(key.columns(), keyNames());
    }

    /** A key of columns that the database fills is no obstacle if one of them is new each time, as a serial number is. */
    private boolean isInTheWay(Unique key, Existing existing) {
        return !containsAll(key.columns(), keyNames())
                && (key.columns().stream().anyMatch(name -> name.isEmpty() || isWritten(name))
                        || key.columns().stream()
                                .allMatch(name -> column(existing, name)
                                        .filter(Attribute::repeats)
                                        .isPresent()));
    }

    private boolean isKeyedByInstep(Existing existing) {
        return primary(existing)
                .filter(key -> key.columns().stream()
                        .allMatch(name ->
                                column(existing, name).filter(Attribute::own).isPresent()))
                .isPresent();
    }

    private boolean holdsOnlyTheView(Existing existing) {
        return existing.columns().stream().allMatch(column -> column.own() || isWritten(column.name()));
    }

    private static Optional<Unique> primary(Existing existing) {
        return existing.keys().stream().filter(Unique::primary).findFirst();
    }

    private Optional<Attribute> column(Existing existing, String name) {
        return existing.columns().stream()
                .filter(column -> database.sameColumn(column.name(), name))
                .findFirst();
    }

    private boolean isWritten(String column) {
        return containsAll(Layout.names(layout.parts()), List.of(column));
    }

    private boolean containsAll(List<String> names, List<String> wanted) {
        return wanted.stream().allMatch(each -> names.stream().anyMatch(name -> database.sameColumn(name, each)));
    }

    private boolean isSame(List<String> one, List<String> other) {
        return one.size() == other.size()
                && IntStream.range(0, one.size()).allMatch(i -> database.sameColumn(one.get(i), other.get(i)));
    }

    private List<String> keyNames() {
        return Layout.names(layout.key());
    }

    private String table() {
        return database.table(layout.name());
    }

    private boolean isPostgres() {
        return database instanceof Postgres;
    }

    private String subject() {
        return "View '" + layout.name() + "': ";
    }

    private Problem error(String cause, String cure) {
        return Problem.error(subject() + cause, cure);
    }
}
