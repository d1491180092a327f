package dev.instep.app.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.regex.Pattern;

/** The parts of URLs as a file spells them. */
public final class Urls {
    private static final Pattern PASSWORD = Pattern.compile("(:/+[^:/\\s]*):.*@", Pattern.DOTALL);
    private static final Pattern OPTIONS = Pattern.compile("(:/[^?\\s]*)\\?[^\\s']*");

    private Urls() {}

    /** Text that a URL gives back unchanged, wherever in it the text stands. */
    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** A message that repeats what someone typed, without the password and options of any URL in it. */
    public static String withoutSecrets(String message) {
        return OPTIONS.matcher(PASSWORD.matcher(message).replaceAll("$1:***@")).replaceAll("$1");
    }
}
