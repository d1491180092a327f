package dev.instep.engine.key;

import dev.instep.spi.RefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed {@code key}: literal text around placeholders.
 *
 * @param literals the text before each placeholder and after the last
 * @param placeholders the columns' names
 */
public record KeyTemplate(List<String> literals, List<String> placeholders) {
    private static final String RESERVED = "instep:";
    private static final Pattern TOKEN = Pattern.compile("\\{\\{|}}|\\{([^{}]+)}|[^{}]+");

    /** Reads a template, or refuses one whose keys could be mistaken for others. */
    public static KeyTemplate parse(String text) {
        List<String> literals = new ArrayList<>();
        List<String> placeholders = new ArrayList<>();
        StringBuilder literal = new StringBuilder();
        Matcher token = TOKEN.matcher(text);
        for (int at = 0; at < text.length(); at = token.end()) {
            if (!token.region(at, text.length()).lookingAt()) {
                throw refused(
                        text,
                        "has a brace that is unmatched or holds no column",
                        "Write a column as {name}, and a literal brace as {{ or }}.");
            }
            if (token.group(1) != null) {
                literals.add(literal.toString());
                literal.setLength(0);
                placeholders.add(token.group(1).strip());
            } else {
                literal.append(
                        token.group().matches("\\{\\{|}}") ? token.group().substring(1) : token.group());
            }
        }
        literals.add(literal.toString());
        if (literals.get(0).isEmpty()) {
            throw refused(
                    text,
                    "does not start with literal text, so it would own other keys too",
                    "Start it with a prefix, as in \"user:{id}\".");
        }
        if (literals.get(0).startsWith(RESERVED)) {
            throw refused(
                    text, "starts with '" + RESERVED + "', where Instep keeps its own state", "Choose another prefix.");
        }
        for (int i = 1; i < placeholders.size(); i++) {
            if (!literals.get(i).contains(":")) {
                throw refused(
                        text,
                        "has no ':' between two placeholders, so two rows could give one key",
                        "Put a ':' after {" + placeholders.get(i - 1) + "}.");
            }
        }
        return new KeyTemplate(List.copyOf(literals), List.copyOf(placeholders));
    }

    private static RefusedException refused(String text, String cause, String cure) {
        return new RefusedException("The key \"" + text + "\" " + cause + ".", cure);
    }
}
