package dev.instep.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The URL of a source or target. {@link java.net.URI} cannot hold several hosts, which Sentinel, Cluster and MongoDB
 * addresses have.
 *
 * @param path what follows the hosts, without its slash
 * @param folder what relative paths in the options are relative to
 */
public record Endpoint(
        String scheme,
        @Nullable String user,
        @Nullable String password,
        List<Host> hosts,
        String path,
        Map<String, String> options,
        Path folder) {

    // The password runs to the last '@', so that it may hold any character unescaped.
    private static final Pattern URL = Pattern.compile(
            "(?<scheme>[A-Za-z][A-Za-z0-9+-]*)://(?:(?<user>[^:/?]*)(?::(?<password>.*))?@)?"
                    + "(?<hosts>[^/?@]+)(?:/(?<path>[^?@]*))?(?:\\?(?<options>[^@]*))?",
            Pattern.DOTALL);
    private static final Pattern OPTIONS_IN_PASSWORD = Pattern.compile("\\?[\\w.]+=");
    private static final Pattern HOST = Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([\\w.-]+))(?::([0-9]{1,5}))?");

    /** One server. The port is 0 where the URL gives none. */
    public record Host(String name, int port) {
        public int portOr(int usual) {
            return port == 0 ? usual : port;
        }

        @Override
        public String toString() {
            return (name.contains(":") ? "[" + name + "]" : name) + (port == 0 ? "" : ":" + port);
        }
    }

    /** Reads a URL, or refuses it without repeating any of it: a malformed one may hold a password anywhere. */
    public static Endpoint parse(String url, Path folder) {
        if (url.regionMatches(true, 0, "jdbc:", 0, 5)) {
            throw new RefusedException("The URL starts with 'jdbc:'.", "Remove that prefix.");
        }
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            throw malformed("The URL cannot be read.");
        }
        String user = parts.group("user");
        String password = parts.group("password");
        if (password != null && OPTIONS_IN_PASSWORD.matcher(password).find()) {
            throw new RefusedException(
                    "The URL has an '@' after what looks like its options, so its host cannot be told.",
                    "In a password or an option, write '@' as %40 and '?' as %3F.");
        }
        return new Endpoint(
                parts.group("scheme").toLowerCase(Locale.ROOT),
                user == null || user.isEmpty() ? null : decode(user),
                password == null ? null : decode(password),
                Stream.of(parts.group("hosts").split(",", -1))
                        .map(Endpoint::host)
                        .toList(),
                decode(Objects.requireNonNullElse(parts.group("path"), "")),
                options(Objects.requireNonNullElse(parts.group("options"), "")),
                folder);
    }

    /** The file that an option names, if the option is set. */
    public Optional<Path> file(String option) {
        return Optional.ofNullable(options.get(option)).map(folder::resolve);
    }

    /** The address without its password and options, which is safe to print. A lone user may be a password. */
    @Override
    public String toString() {
        return scheme + "://" + (user == null || password == null ? "" : user + "@")
                + hosts.stream().map(Host::toString).collect(Collectors.joining(","))
                + (path.isEmpty() ? "" : "/" + path);
    }

    private static Host host(String text) {
        Matcher host = HOST.matcher(text);
        if (!host.matches()) {
            throw malformed("The URL's host or port cannot be read.");
        }
        int port = host.group(3) == null ? 0 : Integer.parseInt(host.group(3));
        if (port > 65_535 || (port == 0 && host.group(3) != null)) {
            throw malformed("The URL's port is not between 1 and 65535.");
        }
        return new Host(Objects.requireNonNullElse(host.group(1), host.group(2)), port);
    }

    private static Map<String, String> options(String query) {
        Map<String, String> options = new LinkedHashMap<>();
        for (String option : query.split("&", -1)) {
            int equals = option.indexOf('=');
            if (equals > 0) {
                options.put(decode(option.substring(0, equals)), decode(option.substring(equals + 1)));
            } else if (!option.isEmpty()) {
                throw malformed("An option of the URL is not of the form name=value.");
            }
        }
        return Collections.unmodifiableMap(options);
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new RefusedException("The URL has a '%' that starts no escape.", "Write a percent sign as %25.");
        }
    }

    private static RefusedException malformed(String cause) {
        return new RefusedException(cause, "Write it as scheme://user:password@host:port/database?option=value.");
    }
}
