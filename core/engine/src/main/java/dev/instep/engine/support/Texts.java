package dev.instep.engine.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Text for people, and short names for long definitions. */
public final class Texts {
    private static final int MAX_SHOWN = 120;
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Texts() {}

    /** Users' data, cut short and with nothing that a terminal or a log would act on. */
    public static String printable(byte[] data) {
        String text = new String(data, 0, Math.min(data.length, MAX_SHOWN), UTF_8);
        return printable(text) + (data.length > MAX_SHOWN ? "..." : "");
    }

    /** A text that may hold users' data, with nothing that a terminal or a log would act on. */
    public static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(
                        control -> String.format("\\\\u%04x", control.group().codePointAt(0)));
    }

    /** The candidate that is spelled most like the word. */
    public static Optional<String> nearest(String word, Collection<String> candidates) {
        String lower = word.toLowerCase(Locale.ROOT);
        return candidates.stream()
                .min(Comparator.comparing(
                        each -> LevenshteinDistance.getDefaultInstance().apply(lower, each.toLowerCase(Locale.ROOT))));
    }

    /** Eight characters that stand for the parts' JSON. They are stored, so records' fields are part of the format. */
    public static String digest(@Nullable Object... parts) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256")
                    .digest(Json.write(Arrays.asList(parts)).getBytes(UTF_8));
            return Base64.getEncoder()
                    .encodeToString(Arrays.copyOf(hash, 6))
                    .replace('+', '0')
                    .replace('/', '1');
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
