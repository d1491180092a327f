package dev.instep.engine.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.engine.read.Inspection.Line;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lays two holdings out for people. Null is a side that could not be read. */
record SideBySide(
        Holding.Ask ask, @Nullable Holding target, @Nullable Holding source) {
    private static final int SHOWN_MEMBERS = 25;
    private static final int SHOWN_FIELDS = 500;
    private static final int SHOWN_BYTES = 2000;

    /** Shorter first, which is the order of whole numbers. */
    private static final Comparator<Line> MEMBERS = Comparator.comparing((Line line) -> !line.differs())
            .thenComparingInt(line -> line.name().length())
            .thenComparing(Line::name);

    Inspection inspection(Inspection.Verdict verdict, String explanation) {
        // A member that is not in the target's sample may well be in its key.
        Set<String> names = new LinkedHashSet<>(
                target != null && target.isSample() ? Set.of() : cells(source).keySet());
        names.addAll(cells(target).keySet());
        List<Line> lines = names.stream().map(this::line).toList();
        List<Line> shown = hasMembers()
                ? lines.stream().sorted(MEMBERS).limit(SHOWN_MEMBERS).toList()
                : lines.stream().limit(SHOWN_FIELDS).toList();
        return new Inspection(
                new String(ask.address().key(), UTF_8),
                verdict,
                explanation,
                summary(target),
                summary(source),
                shown,
                lines.size() - shown.size());
    }

    private Line line(String name) {
        String held = cells(target).get(name);
        String given = cells(source).get(name);
        return new Line(
                readable(name),
                held == null ? null : readable(held),
                given == null ? null : readable(given),
                target != null && source != null && !Objects.equals(held, given));
    }

    private String summary(@Nullable Holding side) {
        if (side == null) {
            return "not read";
        }
        if (side.size() <= 0) {
            return side.size() == 0 ? "absent" : "not of the view's shape";
        }
        return hasMembers() ? side.size() + (side.size() == 1 ? " member" : " members") : "present";
    }

    private boolean hasMembers() {
        return ask.view().kind().shape().hasMembers();
    }

    private static Map<String, String> cells(@Nullable Holding side) {
        return side == null ? Map.of() : side.cells();
    }

    private static String readable(String bytes) {
        String start = bytes.substring(0, Math.min(bytes.length(), SHOWN_BYTES));
        return new String(start.getBytes(ISO_8859_1), UTF_8)
                + (start.length() < bytes.length() ? "... (" + bytes.length() + " bytes)" : "");
    }
}
