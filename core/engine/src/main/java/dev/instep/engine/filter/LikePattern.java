package dev.instep.engine.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.RefusedException;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;

/** Matches UTF-8 by code point. It backs up only to the last {@code %}, so no pattern takes exponential time. */
final class LikePattern {
    private static final int ANY_RUN = 256;
    private static final int ANY_ONE = 257;

    /** Bytes to match, and the two wildcards. */
    private final int[] steps;

    LikePattern(String pattern, String escape) {
        int escapePoint = escape.isEmpty() ? -1 : escape.codePointAt(0);
        IntStream.Builder built = IntStream.builder();
        for (PrimitiveIterator.OfInt points = pattern.codePoints().iterator(); points.hasNext(); ) {
            int point = points.nextInt();
            if (point == escapePoint) {
                if (!points.hasNext()) {
                    throw new RefusedException(
                            "The LIKE pattern '" + pattern + "' ends in its escape character.",
                            "Write " + escape + escape + " to match that character.");
                }
                addBytes(built, points.nextInt());
            } else if (point == '%' || point == '_') {
                built.add(point == '%' ? ANY_RUN : ANY_ONE);
            } else {
                addBytes(built, point);
            }
        }
        steps = built.build().toArray();
    }

    private static void addBytes(IntStream.Builder built, int point) {
        for (byte part : Character.toString(point).getBytes(UTF_8)) {
            built.add(part);
        }
    }

    boolean matches(byte[] text, int start, int end) {
        int step = 0;
        int at = start;
        int stepAfterRun = -1;
        int runEnd = start;
        while (at < end) {
            boolean more = step < steps.length;
            if (more && steps[step] == ANY_RUN) {
                stepAfterRun = ++step;
                runEnd = at;
                if (step == steps.length) {
                    return true;
                }
            } else if (more && (steps[step] == ANY_ONE || steps[step] == text[at])) {
                at = steps[step++] == ANY_ONE ? nextPoint(text, at, end) : at + 1;
            } else if (stepAfterRun >= 0) {
                runEnd = nextPoint(text, runEnd, end);
                at = runEnd;
                step = stepAfterRun;
            } else {
                return false;
            }
        }
        while (step < steps.length && steps[step] == ANY_RUN) {
            step++;
        }
        return step == steps.length;
    }

    private static int nextPoint(byte[] text, int at, int end) {
        int next = at + 1;
        while (next < end && (text[next] & 0xC0) == 0x80) {
            next++;
        }
        return next;
    }
}
