package dev.instep.app.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.instep.engine.read.ReadException;
import dev.instep.engine.support.Texts;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A GET request, still percent-encoded. Decoding refuses what is malformed with a {@link ReadException}.
 *
 * @param query what follows the question mark; empty if there is none
 */
public record Request(String path, String query) {
    static Request of(String target) {
        int mark = target.indexOf('?');
        return mark < 0 ? new Request(target, "") : new Request(target.substring(0, mark), target.substring(mark + 1));
    }

    /** The bytes of each segment of the path after a prefix. */
    public List<byte[]> segmentsAfter(String prefix) {
        List<byte[]> segments = new ArrayList<>(3);
        for (String segment : path.substring(prefix.length()).split("/", -1)) {
            // Only in a query does a plus stand for a space.
            segments.add(decode(segment.replace("+", "%2B")));
        }
        return segments;
    }

    /** The query's parameters. A misspelt {@code fresh} must not pass for its absence, so others are refused. */
    public Map<String, byte[]> parameters(List<String> known) {
        if (query.isEmpty()) {
            return Map.of();
        }
        Map<String, byte[]> parameters = new HashMap<>();
        for (String pair : query.split("&", -1)) {
            if (pair.isEmpty()) {
                continue;
            }
            String[] parts = pair.split("=", 2);
            String name = Texts.printable(decode(parts[0]));
            if (!known.contains(name)) {
                throw ReadException.bad(
                        "There is no parameter '" + name + "'. The parameters are " + String.join(", ", known) + ".");
            }
            if (parts.length < 2) {
                throw ReadException.bad("'" + name + "' has no value. Write " + name + "=VALUE.");
            }
            if (parameters.put(name, decode(parts[1])) != null) {
                throw ReadException.bad("'" + name + "' is given twice. Give it once.");
            }
        }
        return parameters;
    }

    private static byte[] decode(String text) {
        try {
            return QueryStringDecoder.decodeComponent(text, ISO_8859_1).getBytes(ISO_8859_1);
        } catch (IllegalArgumentException e) {
            throw ReadException.bad("'" + Texts.printable(text.getBytes(ISO_8859_1))
                    + "' has a '%' that starts no escape. Write a percent sign as %25.");
        }
    }
}
