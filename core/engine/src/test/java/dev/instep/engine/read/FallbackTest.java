package dev.instep.engine.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.spec.ViewKind;
import dev.instep.engine.spec.ViewSpec;
import dev.instep.engine.support.Beacon;
import dev.instep.spi.Endpoint;
import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.row.Column;
import dev.instep.spi.row.ColumnType;
import dev.instep.spi.row.Table;
import dev.instep.spi.source.Source;
import dev.instep.spi.target.TargetReader;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The bounds on reads of the source, with a target that is down and a source that answers when it is let. */
class FallbackTest {
    private static final Table TABLE = new Table(
            "item",
            List.of(new Column("id", ColumnType.INTEGER, false, "int")),
            List.of(0),
            List.of(),
            List.of(),
            Table.NO_DOCUMENT);

    private final CountDownLatch let = new CountDownLatch(1);
    private final AtomicInteger queries = new AtomicInteger();
    private final Reads reads = reads();

    @Test
    void identicalRequestsShareAQuery() {
        learnThatTheTargetIsDown();
        List<CompletableFuture<Result>> results =
                Stream.generate(() -> read(7)).limit(2000).toList();
        let.countDown();

        assertThat(results)
                .allSatisfy(
                        result -> assertThat(result.join().data()).asString().isEqualTo("{\"id\":7}"));
        assertThat(queries).hasValue(1);

        read(7).join();
        assertThat(queries).hasValue(2);
    }

    @Test
    void aFloodIsTurnedAwayAndASilentSourceTimesOut() {
        learnThatTheTargetIsDown();
        List<CompletableFuture<Result>> results =
                IntStream.range(0, 5000).mapToObj(this::read).toList();

        assertThatThrownBy(results.get(0)::join).hasMessageContaining("The source has not answered for 5 s");
        assertThat(results.stream()
                        .map(result -> result.handle((value, thrown) -> String.valueOf(thrown))
                                .join()))
                .anyMatch(failure -> failure.contains("at its limit"));
        assertThat(queries).hasValueLessThanOrEqualTo(4);
        let.countDown();
    }

    private void learnThatTheTargetIsDown() {
        assertThatThrownBy(reads.await(null, Duration.ZERO)::join).hasMessageContaining("has not caught up");
    }

    private CompletableFuture<Result> read(int id) {
        return reads.read(
                new Query("item", List.of(Integer.toString(id).getBytes(UTF_8)), false, null, null, null, null, null));
    }

    private Reads reads() {
        Endpoint nowhere = Endpoint.parse("none://nowhere/db", Path.of(""));
        ViewSpec view = new ViewSpec("item", "item", ViewKind.JSON, "item:{id}", null, null, List.of(), null, false);
        Source source = (Source) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Source.class},
                (self, method, arguments) -> switch (method.getName()) {
                    case "describe" -> TABLE;
                    case "readAtMost" -> {
                        queries.incrementAndGet();
                        let.await();
                        yield Optional.of(arguments[2]);
                    }
                    default -> throw new RefusedException("It has no log.", "");
                });
        Supplier<TargetReader> down = () -> {
            throw new UnavailableException("It is down.");
        };
        PipelineSpec spec = new PipelineSpec("test", nowhere, nowhere, 0, 0, 1, List.of(view));
        return new Reads(List.of(new PipelineReads(spec, () -> source, down, new Beacon())));
    }
}
