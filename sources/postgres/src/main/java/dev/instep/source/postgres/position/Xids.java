package dev.instep.source.postgres.position;

import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable list of 32-bit transaction ids, to which adding costs one small object. */
public final class Xids {
    public static final Xids NONE = new Xids(0, null);

    private final int last;
    private final @Nullable Xids earlier;

    private Xids(int last, @Nullable Xids earlier) {
        this.last = last;
        this.earlier = earlier;
    }

    public Xids plus(int xid) {
        return new Xids(xid, this);
    }

    public Xids plus(Xids others) {
        return others.stream().boxed().reduce(this, Xids::plus, Xids::plus);
    }

    public boolean isEmpty() {
        return earlier == null;
    }

    public Xids keeping(IntPredicate wanted) {
        Xids kept = NONE;
        for (Xids node = this; node.earlier != null; node = node.earlier) {
            kept = wanted.test(node.last) ? kept.plus(node.last) : kept;
        }
        return kept;
    }

    IntStream stream() {
        IntStream.Builder all = IntStream.builder();
        for (Xids node = this; node.earlier != null; node = node.earlier) {
            all.add(node.last);
        }
        return all.build();
    }

    /** In order, each as its distance from the one before, which keeps a busy server's list short. */
    String text() {
        StringJoiner text = new StringJoiner(",");
        int before = 0;
        for (int xid : stream().sorted().toArray()) {
            text.add(Integer.toUnsignedString(xid - before));
            before = xid;
        }
        return text.toString();
    }

    static Xids parse(String text) {
        Xids xids = NONE;
        for (String distance : text.split(",", -1)) {
            xids = distance.isEmpty() ? xids : xids.plus(xids.last + Integer.parseUnsignedInt(distance));
        }
        return xids;
    }
}
