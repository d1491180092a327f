package dev.instep.examples.follow;

import dev.instep.client.Instep;
import dev.instep.client.Page;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Who follows whom. A write is one SQL statement: there is no cache to update, and no event to publish. */
public record Follows(DataSource database, Instep instep) {
    private static final int PAGE = 20;

    /** A row of the view {@code user}. */
    public record User(long id, String name, @Nullable String city) {}

    /** The numbers on a profile. */
    public record Counts(long followings, long followers) {}

    public void follow(long follower, long followee) throws SQLException {
        write(
                "INSERT INTO following (follower_id, followee_id) VALUES (?, ?) ON DUPLICATE KEY UPDATE followee_id = followee_id",
                follower,
                followee);
    }

    public void unfollow(long follower, long followee) throws SQLException {
        write("DELETE FROM following WHERE follower_id = ? AND followee_id = ?", follower, followee);
    }

    public Page<@Nullable User> followings(long user, @Nullable String cursor) {
        return instep.members("followings", user).limit(PAGE).after(cursor).expand("user", User.class);
    }

    public Page<@Nullable User> followers(long user, @Nullable String cursor) {
        return instep.members("followers", user).limit(PAGE).after(cursor).expand("user", User.class);
    }

    public Counts counts(long user) {
        return new Counts(instep.members("followings", user).size(), instep.count("fans", user));
    }

    private void write(String sql, long follower, long followee) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setLong(1, follower);
            statement.setLong(2, followee);
            statement.executeUpdate();
        }
    }
}
