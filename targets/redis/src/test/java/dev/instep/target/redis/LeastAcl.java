package dev.instep.target.redis;

import dev.instep.kit.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Makes the user that docs/redis.md describes, from that page's own text. */
final class LeastAcl {
    private LeastAcl() {}

    static void grant(RedisServer server, boolean cluster) {
        List<String> statements = statements("instep");
        for (String statement : cluster ? statements : statements.subList(0, 1)) {
            // The page's example views give way to those of the tests.
            String[] rules = statement.replace("~user:* ~order:*", "~[^i]*").split("\\s+");
            server.call(client -> client.aclSetUser("instep", rules));
        }
    }

    static void grantOnSentinel(RedisServer sentinel) {
        sentinel.call(client -> client.aclSetUser(
                "instep-watch", statements("instep-watch").get(0).split("\\s+")));
    }

    static String logIn(String url) {
        return url.replace("://", "://instep:PASSWORD@");
    }

    private static List<String> statements(String user) {
        try {
            String page = Files.readString(Path.of(System.getProperty("instep.root"), "docs", "redis.md"));
            String start = "redis-cli ACL SETUSER " + user + " ";
            return page.replace("\\\n", "")
                    .lines()
                    .filter(line -> line.startsWith(start))
                    .map(line -> line.substring(start.length()).replace("'", ""))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
