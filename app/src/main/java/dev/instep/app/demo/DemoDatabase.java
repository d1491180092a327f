package dev.instep.app.demo;

import dev.instep.app.file.Urls;
import dev.instep.spi.RefusedException;
import java.util.Locale;
import java.util.function.Supplier;

/** A running database with the network's {@code users}, {@code following} and {@code posts}. Thread-safe. */
public interface DemoDatabase extends AutoCloseable {
    /** Users have the ids from 1 to this. The crowd leaves the first two, Ada and Grace, alone. */
    int USERS = 1000;

    /** What starts the database of this name. */
    static Supplier<DemoDatabase> named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "mysql" -> MySqlNetwork::new;
            case "mongodb" -> MongoNetwork::new;
            case "postgres" -> PostgresNetwork::new;
            default ->
                throw new RefusedException(
                        "--source is '" + Urls.withoutSecrets(name) + "'.", "Use mysql, mongodb or postgres.");
        };
    }

    /** The server's name and version. */
    String product();

    /** The URL for Instep, which needs no password. */
    String url();

    /** What the key of {@code users} and {@code posts} is called. */
    default String idColumn() {
        return "id";
    }

    /** A follow in the database's own language. */
    String followStatement(int follower, int followee);

    /** A shell command that runs the statement. */
    String shellCommand(String statement);

    /** Does nothing if the follow exists. */
    void follow(int follower, int followee);

    void unfollow(int follower, int followee);

    /** Writes or rewrites a post. */
    void post(int id, int author);

    void move(int user, String city);

    @Override
    void close();
}
