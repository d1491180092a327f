package dev.instep.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request's path and parameters, encoded. */
record Address(String path, Map<String, String> parameters) {
    static Address of(Object... segments) {
        return new Address(
                Stream.of(segments).map(segment -> "/" + encode(segment)).collect(Collectors.joining()), Map.of());
    }

    /** With this parameter in place of any earlier value; null removes it. */
    Address with(String name, @Nullable Object value) {
        Map<String, String> changed = new TreeMap<>(parameters);
        changed.compute(name, (unused, earlier) -> value == null ? null : encode(value));
        return new Address(path, changed);
    }

    @Override
    public String toString() {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        parameters.forEach((name, value) -> query.add(name + "=" + value));
        return path + query;
    }

    private static String encode(Object value) {
        String encoded = URLEncoder.encode(text(value), UTF_8).replace("+", "%20");
        // A proxy would resolve these as steps of the path.
        return encoded.equals(".") || encoded.equals("..") ? encoded.replace(".", "%2E") : encoded;
    }

    /** A value as Instep writes it in a key. */
    private static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof Double || value instanceof Float) {
            return floatText(value.toString());
        }
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return text(LocalDateTime.ofInstant(Instant.from((Temporal) value), ZoneOffset.UTC)) + "Z";
        }
        return value.toString();
    }

    private static String floatText(String digits) {
        if (!digits.contains("E")) {
            return digits.replaceFirst("\\.0$", "");
        }
        BigDecimal exact = new BigDecimal(digits).stripTrailingZeros();
        int exponent = exact.precision() - exact.scale() - 1;
        return exponent >= -6 && exponent < 21
                ? exact.toPlainString()
                : exact.toString().replace('E', 'e');
    }
}
