package dev.instep.target.redis.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a reply as the type that its command gives. Each method throws if the reply is an error. */
public final class Replies {
    private Replies() {}

    public static @Nullable Object check(@Nullable Object reply) {
        if (reply instanceof ErrorReply error) {
            throw error.toException();
        }
        return reply;
    }

    public static long number(@Nullable Object reply) {
        return (Long) Objects.requireNonNull(check(reply));
    }

    public static byte @Nullable [] bytesOrNull(@Nullable Object reply) {
        return (byte[]) check(reply);
    }

    public static byte[] bytes(@Nullable Object reply) {
        return Objects.requireNonNull(bytesOrNull(reply));
    }

    public static @Nullable String textOrNull(@Nullable Object reply) {
        return reply == null ? null : text(reply);
    }

    public static String text(@Nullable Object reply) {
        return new String(bytes(reply), UTF_8);
    }

    public static List<?> list(@Nullable Object reply) {
        return (List<?>) Objects.requireNonNull(check(reply));
    }

    /** A list of name, value, name, value. */
    public static Map<String, String> map(@Nullable Object reply) {
        List<?> items = list(reply);
        Map<String, String> map = new HashMap<>();
        for (int at = 0; at < items.size(); at += 2) {
            map.put(text(items.get(at)), text(items.get(at + 1)));
        }
        return map;
    }

    /** The {@code name:value} lines of INFO. */
    public static Map<String, String> info(@Nullable Object reply) {
        Map<String, String> info = new HashMap<>();
        text(reply).lines().forEach(line -> {
            int colon = line.indexOf(':');
            if (colon > 0) {
                info.put(line.substring(0, colon), line.substring(colon + 1));
            }
        });
        return info;
    }
}
