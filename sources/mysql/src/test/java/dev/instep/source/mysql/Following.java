package dev.instep.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.contracts.source.Recording;
import dev.instep.contracts.source.Recording.Change;
import dev.instep.contracts.source.Recording.LayoutChanged;
import dev.instep.contracts.source.Recording.Report;
import dev.instep.contracts.source.Recording.TableChanged;
import dev.instep.kit.MySqlDatabase;
import dev.instep.kit.MySqlServer;
import dev.instep.spi.row.Row;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Chunk;
import dev.instep.spi.source.Position;
import dev.instep.spi.source.Source;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** A new database whose table {@code item} is being followed. */
final class Following implements AutoCloseable {
    static final String ITEM = "CREATE TABLE item (id INT PRIMARY KEY, qty INT, note TEXT)";

    final MySqlDatabase database;
    final Source source;
    final Table table;
    final Position start;
    Recording log;

    Following(MySqlServer server, String... schema) {
        database = server.createDatabase();
        database.execute(schema);
        source = Setup.open(database.url());
        table = source.describe("item", List.of());
        start = source.prepare(List.of(table), null);
        log = Recording.start(source, start, Recording.subscription(table));
    }

    /** Runs the statements in one session, and gives what the reader reports up to the log's end. */
    List<Report> reports(String... statements) {
        database.execute(statements);
        return log.until(source.end());
    }

    /** The same, in short: {@code "1 > 2,5,?"} is an update of key 1, whose last cell is absent. */
    List<String> after(String... statements) {
        return told(reports(statements));
    }

    /** Starts a new reader where the last one was. */
    void restart() {
        log.close();
        log = Recording.start(source, source.position(log.position().text()), Recording.subscription(table));
    }

    List<Row> scan(int limit) {
        source.awaitVisible(source.end());
        List<Row> rows = new ArrayList<>();
        String cursor = null;
        do {
            Chunk chunk = source.scan(Recording.whole(table), cursor, limit);
            rows.addAll(chunk.rows());
            assertThat(rows).as("a scan that goes round in circles").hasSizeLessThan(100_000);
            cursor = chunk.next();
        } while (cursor != null);
        return rows;
    }

    static List<String> told(List<Report> reports) {
        return reports.stream().map(Following::told).toList();
    }

    private static String told(Report report) {
        if (report instanceof Change change) {
            return (change.before() == null ? "" : change.before().text(0) + " > ")
                    + (change.after() == null ? "gone" : cells(change.after()));
        }
        return report instanceof TableChanged
                ? "table changed"
                : report instanceof LayoutChanged ? "layout changed" : "";
    }

    static String cells(Row row) {
        return IntStream.range(0, row.columnCount())
                .mapToObj(column -> cell(row, column))
                .collect(joining(","));
    }

    static String cell(Row row, int column) {
        return switch (row.kind(column)) {
            case ABSENT -> "?";
            case NULL -> "NULL";
            case BINARY -> "0x" + HexFormat.of().formatHex(row.bytes(), row.start(column), row.end(column));
            default -> new String(row.bytes(), row.start(column), row.end(column) - row.start(column), UTF_8);
        };
    }

    @Override
    public void close() {
        log.close();
        source.close();
        if (database.server().isRunning()) {
            database.close();
        }
    }
}
