package dev.instep.app.file;

import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills in {@code ${NAME}}. It works on values that YAML has already parsed, so no value can become structure. */
public record Variables(Map<String, String> environment) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*)})?");
    private static final Pattern IN_OPTION_VALUE = Pattern.compile("[?&][\\w.-]+=[^&@]*$");

    public String inText(String text) {
        return expand(text, false);
    }

    /** A value that stands in the user, the password or an option's value is escaped; elsewhere it is URL text. */
    public String inUrl(String url) {
        return expand(url, true);
    }

    private String expand(String text, boolean url) {
        List<Problem> problems = new ArrayList<>();
        StringBuilder result = new StringBuilder();
        Matcher reference = REFERENCE.matcher(text);
        int done = 0;
        while (reference.find()) {
            result.append(text, done, reference.start());
            done = reference.end();
            String value = reference.group().startsWith("$$") ? "${" : value(reference.group(1), problems);
            boolean inCredentials = result.indexOf("://") >= 0 && text.indexOf('@', done) >= 0;
            boolean escaped =
                    url && (inCredentials || IN_OPTION_VALUE.matcher(result).find());
            result.append(escaped ? Urls.escape(value) : value);
        }
        RefusedException.throwIfFatal(problems);
        return result.append(text, done, text.length()).toString();
    }

    private String value(@Nullable String name, List<Problem> problems) {
        if (name == null) {
            problems.add(Problem.error(
                    "A '${' is not followed by a variable's name and '}'.",
                    "Write ${NAME}, which takes no default, or $${ for a literal '${'."));
            return "";
        }
        String value = environment.get(name);
        if (value == null) {
            problems.add(Problem.error(
                    "The environment variable " + name + " is not set.", "Set it: export " + name + "=..."));
            return "";
        }
        if (value.indexOf('\uFFFD') >= 0) {
            problems.add(Problem.error(
                    "The environment variable " + name + " holds bytes that are not text in this locale.",
                    "Give it in UTF-8, and set LC_ALL=C.UTF-8."));
        }
        return value;
    }
}
