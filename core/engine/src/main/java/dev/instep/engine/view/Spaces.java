package dev.instep.engine.view;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.instep.engine.key.RowId;
import dev.instep.engine.spec.ViewKind;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Shape;
import dev.instep.spi.target.Space;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a view lives in the target. A view uses only those that it needs.
 *
 * @param visible what readers see; null for an index of references
 * @param ledger row to the places that it gives
 * @param givers place to the rows that give it, with their scores or amounts
 * @param aside what the view cannot hold, with the reason
 */
public record Spaces(@Nullable Space visible, Space ledger, Space givers, Space aside) {
    /** The key in {@link #aside} whose members are rows. */
    public static final byte[] UNFIT_ROWS = "rows".getBytes(US_ASCII);

    /** The key in {@link #aside} whose members are places that several rows give. */
    public static final byte[] CONTESTED_KEYS = "keys".getBytes(US_ASCII);

    public static final List<byte[]> ASIDE_KEYS = List.of(UNFIT_ROWS, CONTESTED_KEYS);

    private static final int ROWS_TO_A_BUCKET = 64;
    private static final int NUMBERS_TO_A_BUCKET = 8;
    private static final int SPREAD = 162_013;
    /** A prime, since ids such as Snowflake's differ mostly in their high bits. */
    private static final int NUMBERED_BUCKETS = 262_139;

    private static final int HASHED_BUCKETS = 1 << 16;

    /** The spaces that go with a view when it is removed. A table, topic or collection stays. */
    public static Spaces of(Footprint view) {
        ViewKind kind = view.kind();
        return of(view, kind == null || kind.isOutlet() ? null : new Space(view.id(), kind.shape(), view.pattern()));
    }

    static Spaces of(Footprint view, @Nullable Space visible) {
        Shape givers =
                view.kind() == ViewKind.ZSET ? Shape.RANKING : view.kind() == ViewKind.SUM ? Shape.MAP : Shape.SET;
        return new Spaces(
                visible,
                new Space(view.id() + ".l", Shape.MAP, null),
                new Space(view.id() + ".g", givers, null),
                new Space(view.id() + ".a", Shape.MAP, null));
    }

    /** Those that the source's rows decide, as they do not a stream's entries. */
    public List<Space> comparable() {
        return all().stream().filter(space -> space.shape() != Shape.STREAM).toList();
    }

    public List<Space> all() {
        return visible == null ? List.of(ledger, givers, aside) : List.of(visible, ledger, givers, aside);
    }

    /**
     * A row's place in the ledger. Small maps are stored compactly, so rows are spread over many; neighbouring numbers
     * share one, so that a load writes few.
     */
    public static Entry ledgerPlace(RowId row) {
        long number = 0;
        for (byte digit : row.bytes()) {
            number = number < 0 || digit < '0' || digit > '9' ? -1 : number * 10 + digit - '0';
        }
        long bucket = number >= 0
                ? number / ROWS_TO_A_BUCKET % NUMBERED_BUCKETS
                : Math.floorMod(Arrays.hashCode(row.bytes()), HASHED_BUCKETS);
        return new Entry(Long.toString(bucket).getBytes(US_ASCII), row.bytes(), null);
    }

    /** As {@link #ledgerPlace}, in a tracker. Rows that are numbered under their parent's number are written together. */
    public static Entry markPlace(RowId row) {
        long bucket = 0;
        long number = 0;
        int parts = 1;
        for (byte each : row.bytes()) {
            if (each == ':') {
                bucket += number / NUMBERS_TO_A_BUCKET * parts;
                number = 0;
                parts *= SPREAD;
            } else if (each >= '0' && each <= '9') {
                number = number * 10 + each - '0';
            } else {
                return ledgerPlace(row);
            }
        }
        if (parts == 1) {
            return ledgerPlace(row);
        }
        bucket = Math.floorMod(bucket + number / NUMBERS_TO_A_BUCKET * parts, NUMBERED_BUCKETS);
        return new Entry(Long.toString(bucket).getBytes(US_ASCII), row.bytes(), null);
    }
}
