package dev.instep.source.postgres.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.source.jdbc.ConnectionPool;
import dev.instep.source.jdbc.Sql;
import dev.instep.source.postgres.position.Lsn;
import dev.instep.source.postgres.position.Wal;
import dev.instep.source.postgres.position.WalPosition;
import dev.instep.source.postgres.server.Failures;
import dev.instep.source.postgres.server.Server;
import dev.instep.spi.UnavailableException;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * The pipeline's replication slot. Thread-safe.
 *
 * <p>Invariant: the slot is told only of positions that the target has stored. Asked for an earlier place than it was
 * told of, the server skips forward without a word, so a slot that is ahead of the target means a lost log. That also
 * catches a slot that was made anew, or moved on by another pipeline of the same name.
 */
public final class Slot {
    /** The server drops a reader that is silent for this long, which frees the slot of a paused or dead process. */
    public static final int READER_TIMEOUT_MS = 5000;

    /** A reader that outlasts this is alive. */
    public static final int FREE_WITHIN_MS = READER_TIMEOUT_MS + 3000;

    private static final int NAME_CHARS = 40;
    private static final long POLL_MS = 50;
    private static final long MOST_BYTES_TO_SKIP = 64 << 20;
    private static final String STATE = """
            SELECT plugin = 'pgoutput' AND database = current_database() AND NOT two_phase, active_pid,
                   wal_status = 'lost' OR restart_lsn IS NULL OR to_jsonb(s) ->> 'invalidation_reason' IS NOT NULL,
                   coalesce(confirmed_flush_lsn, 'FFFFFFF/0'),
                   coalesce(pg_current_wal_lsn() - restart_lsn, 0)::bigint, safe_wal_size,
                   EXISTS (SELECT FROM pg_publication WHERE pubname = slot_name)
            FROM pg_replication_slots s WHERE slot_name = ?::name""";

    private final Server server;
    private final Wal wal;
    private final String name;
    private volatile long stored;

    private record State(
            boolean fits,
            String holder,
            boolean invalidated,
            long confirmed,
            long heldBytes,
            String spareBytes,
            boolean published) {}

    public Slot(Server server, Wal wal, String name) {
        this.server = server;
        this.wal = wal;
        this.name = name;
    }

    /** Slots are named across the server, in few characters; the digest keeps apart what reads alike in those. */
    public static String nameFor(String pipeline, String database) {
        String readable = pipeline.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        UUID digest = UUID.nameUUIDFromBytes((database + '\0' + pipeline).getBytes(UTF_8));
        return "instep_" + readable.substring(0, Math.min(readable.length(), NAME_CHARS)) + "_"
                + HexFormat.of().toHexDigits(digest.getLeastSignificantBits(), 12);
    }

    public String name() {
        return name;
    }

    public boolean exists() {
        return state().isPresent();
    }

    public void confirm(WalPosition position) {
        stored = position.log().equals(server.facts().log()) ? position.lsn() : 0;
    }

    /** The last place that the target has stored; 0, which the server passes over, if there is none. */
    public long stored() {
        return stored;
    }

    public Optional<String> whyLost(WalPosition position) {
        if (!position.log().equals(server.facts().log())) {
            return Optional.of("the server is another system, or on another timeline, after a failover or a restore");
        }
        State state = state().orElse(null);
        String slot = "the replication slot " + name;
        if (state == null || !state.fits()) {
            return Optional.of(slot + " is gone");
        }
        if (state.invalidated()) {
            return Optional.of(slot + " was invalidated, as when it holds more than max_slot_wal_keep_size");
        }
        if (state.confirmed() > position.lsn()) {
            return Optional.of(slot + " is past the target's position " + Lsn.text(position.lsn())
                    + ": the target went back, the slot was made anew, or another pipeline of this name has read it");
        }
        if (!state.published()) {
            return Optional.of("the publication " + name + " is gone");
        }
        return wal.now().inserted() < position.lsn()
                ? Optional.of("the server's log ends before the target's position, as after a restore")
                : Optional.empty();
    }

    /**
     * Leaves a slot that leads on from the log's end. Making one waits for every open transaction, so a sound one that
     * is close behind is kept.
     *
     * @param publicationIsNew a slot cannot decode what was written before its publication existed
     */
    public void renew(boolean publicationIsNew) {
        stored = 0;
        if (!publicationIsNew
                && state().filter(state -> state.fits() && !state.invalidated())
                        .filter(state -> state.heldBytes() < MOST_BYTES_TO_SKIP)
                        .isPresent()) {
            return;
        }
        drop();
        server.pool().use(server.address().queryTimeoutMs() + ConnectionPool.USUAL_TIMEOUT_MS, connection -> {
            try {
                return Sql.value(connection, "SELECT pg_create_logical_replication_slot(?::name, 'pgoutput')", name);
            } catch (SQLException e) {
                if (Failures.CANCELLED.equals(e.getSQLState())) {
                    throw new UnavailableException(
                            "The replication slot " + name + " cannot be made until the server's open and prepared"
                                    + " transactions end; see pg_stat_activity and pg_prepared_xacts.",
                            e);
                }
                throw e;
            }
        });
    }

    /** Waits for a former reader to be dropped. A live one is left alone: it may be another pipeline's. */
    public void awaitFree() {
        long start = System.nanoTime();
        while (state().filter(state -> !state.holder().isEmpty()).isPresent()) {
            if (System.nanoTime() - start > TimeUnit.MILLISECONDS.toNanos(FREE_WITHIN_MS)) {
                throw inUse();
            }
            Wal.pause(POLL_MS);
        }
    }

    public UnavailableException inUse() {
        return new UnavailableException("The replication slot " + name + " is in use by a live process (server pid "
                + state().map(State::holder).orElse("") + "). If that is another pipeline of the same name on this"
                + " database, give one of them another 'name'.");
    }

    /** Whether the slot's sender is at work, as on a huge transaction, and not waiting for the log or its reader. */
    public boolean isSenderBusy() {
        return !server.rows(
                        "SELECT FROM pg_replication_slots JOIN pg_stat_activity ON pid = active_pid"
                                + " WHERE slot_name = ?::name AND usename = current_user"
                                + " AND coalesce(wait_event_type, '') NOT IN ('Client', 'Activity')",
                        name)
                .isEmpty();
    }

    public void drop() {
        awaitFree();
        server.rows(
                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?::name", name);
    }

    public Map<String, Long> gauges() {
        Map<String, Long> gauges = new LinkedHashMap<>();
        state().ifPresent(state -> {
            gauges.put("wal_held_bytes", Math.max(0, state.heldBytes()));
            if (!state.spareBytes().isEmpty()) {
                gauges.put("wal_spare_bytes", Long.valueOf(state.spareBytes()));
            }
        });
        return gauges;
    }

    private Optional<State> state() {
        return server.rows(STATE, name).stream()
                .findFirst()
                .map(row -> new State(
                        Server.isTrue(row.get(0)),
                        row.get(1),
                        Server.isTrue(row.get(2)),
                        Lsn.parse(row.get(3)),
                        Long.parseLong(row.get(4)),
                        row.get(5),
                        Server.isTrue(row.get(6))));
    }
}
