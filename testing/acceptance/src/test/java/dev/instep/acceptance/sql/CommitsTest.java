package dev.instep.acceptance.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.kit.FaultProxy;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.Ports;
import dev.instep.kit.Wait;
import dev.instep.spi.Endpoint;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.Target;
import dev.instep.target.sql.SqlProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills, standbys and idleness, with the usual periods. These tests mostly wait, so they run side by side. */
@Execution(ExecutionMode.CONCURRENT)
class CommitsTest {
    @ParameterizedTest
    @EnumSource
    void countsStayExactThroughAKillAndAWriterThatHangs(Db.Kind kind) throws Exception {
        try (Db db = Follows.crowdedOn(kind);
                Pipe pipe = Pipe.withUsualPeriods(Pipe.yaml(db.url(), db.url(), Follows.VIEWS));
                AutoCloseable writes = Follows.churn(db);
                InstepProcess first = run(pipe)) {
            first.awaitLine("writing");
            try (InstepProcess second = run(pipe)) {
                second.awaitLine("Standing by");
                assertThat(pipe.controls().status().writer())
                        .contains("-" + first.handle().pid() + "-");
                first.kill();
                second.awaitLine("writing");
                awaitCommits(db, 20);

                // PostgreSQL's slot stays with a reader that hangs, so there the writer is killed too.
                if (db.isPostgres()) {
                    second.kill();
                } else {
                    second.pause();
                }
                pipe.start();
                if (!db.isPostgres()) {
                    second.resume();
                    second.awaitLine("Standing by for " + pipe.status().writer());
                }
                writes.close();
                pipe.await();
            }
            Follows.assertEqual(db, db);
            assertThat(pipe.status().repaired()).isZero();
            pipe.assertVerified();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRES"})
    void itsOwnCommitsDoNotKeepAnIdlePipelineBusy(Db.Kind kind) {
        try (Db db = Follows.on(kind);
                Pipe pipe = Pipe.withUsualPeriods(Pipe.yaml(db.url(), db.url(), Follows.VIEWS))
                        .start()) {
            long startMs = System.currentTimeMillis();
            long before = commits(db);

            awaitCommits(db, 4);

            // A busy machine only makes them fewer.
            long commits = commits(db) - before;
            assertThat(commits).isLessThanOrEqualTo((System.currentTimeMillis() - startMs) / 1000 + 2);
            assertThat(pipe.status().changes()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRES"})
    void aWriterThatHangsInsideACommitDoesNotLockItsSuccessorOut(Db.Kind kind) {
        try (Db db = Db.on(kind);
                FaultProxy proxy = FaultProxy.to(db.port());
                Target hung = open(db.urls().apply(proxy.port()));
                Target next = open(db.url())) {
            hung.claim("first");
            proxy.holdReplyWith(Long.toString(commits(db)));
            hung.send(new Commit(List.of(), Map.of("position", "1"), null));
            Wait.until("the lease's row to be locked", proxy::isHoldingReply);

            assertThat(next.claim("second").fields()).isEmpty();

            proxy.resume();
            assertThatThrownBy(hung::confirm).isInstanceOf(UnavailableException.class);
            assertThat(next.state().fields()).isEmpty();
        }
    }

    private static Target open(String url) {
        return new SqlProvider().open(Endpoint.parse(url, Path.of("")), "instep");
    }

    private static InstepProcess run(Pipe pipe) {
        return InstepProcess.start("run", pipe.file().toString(), "--listen", Ports.HOST + ":" + Ports.free());
    }

    /** Each commit adds one to the fence. */
    private static long commits(Db db) {
        return Long.parseLong(db.value("SELECT fence FROM instep_lease"));
    }

    private static void awaitCommits(Db db, int more) {
        long goal = commits(db) + more;
        Awaitility.await().atMost(Wait.LIMIT).until(() -> commits(db) >= goal);
    }
}
