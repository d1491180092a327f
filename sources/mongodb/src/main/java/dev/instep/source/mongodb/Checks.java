package dev.instep.source.mongodb;

import dev.instep.source.mongodb.log.Oplog;
import dev.instep.source.mongodb.server.Deployment;
import dev.instep.spi.Problem;
import dev.instep.spi.row.ByteSink;
import dev.instep.spi.row.Table;
import dev.instep.spi.row.ValueText;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/** What would keep collections from being followed, with the cures as statements for {@code mongosh}. */
final class Checks {
    private static final int SECONDS_A_DAY = 86_400;

    private Checks() {}

    static List<Problem> problems(Deployment deployment, Oplog oplog, List<Table> tables) {
        List<String> denied = tables.stream()
                .map(Table::name)
                .filter(name -> !oplog.mayWatch(name))
                .toList();
        if (!denied.isEmpty()) {
            return List.of(Problem.error(
                    "The account lacks the privilege changeStream on " + String.join(", ", denied) + ".",
                    grant(deployment, denied)));
        }
        if (tables.isEmpty() || oplog.spans(SECONDS_A_DAY)) {
            return List.of();
        }
        return List.of(Problem.warning(
                "The oplog holds less than a day of changes. After a longer stop, every view is reloaded.",
                "On each member run: db.adminCommand({replSetResizeOplog: 1, minRetentionHours: 24})"));
    }

    private static String grant(Deployment deployment, List<String> collections) {
        String role = quoted("instep_" + String.join("_", collections));
        String privileges = collections.stream()
                .map(name -> "{resource: {db: " + quoted(deployment.database()) + ", collection: " + quoted(name)
                        + "}, actions: [\"find\", \"changeStream\"]}")
                .collect(Collectors.joining(", "));
        return "In the account's database run: db.createRole({role: " + role + ", roles: [], privileges: ["
                + privileges + "]}); db.grantRolesToUser("
                + quoted(String.valueOf(deployment.endpoint().user())) + ", [" + role + "])";
    }

    private static String quoted(String text) {
        ByteSink out = new ByteSink();
        ValueText.writeJsonString(out, text);
        return new String(out.toBytes(), StandardCharsets.UTF_8);
    }
}
