package dev.instep.app.metrics;

import dev.instep.app.http.Reply;
import dev.instep.app.http.RequestObserver;
import dev.instep.app.run.Fleet;
import dev.instep.engine.status.PipelineStatus;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** {@code /metrics}. The pipelines keep no meters: a scrape reads their status. Thread-safe. */
public final class Metrics implements RequestObserver {
    private final Fleet fleet;
    private final Histogram latency = Histogram.builder()
            .name(Families.PREFIX + "api_request_seconds")
            .help("The time from a request of the read API to its answer.")
            .labelNames("route", "status")
            .classicOnly()
            .classicUpperBounds(0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
            .withoutExemplars()
            .build();

    public Metrics(Fleet fleet) {
        this.fleet = fleet;
    }

    @Override
    public void answered(String route, int status, long nanos) {
        if (route.startsWith("/v1/")) {
            latency.labelValues(route, Integer.toString(status)).observe(nanos / 1e9);
        }
    }

    public Reply scrape() {
        Families families = new Families();
        List<PipelineStatus> statuses = fleet.statuses();
        for (int i = 0; i < statuses.size(); i++) {
            new PipelineMetrics(statuses.get(i), fleet.specs().get(i).auditRate() > 0, families).write();
        }
        MetricSnapshots all = new MetricSnapshots(Stream.concat(families.snapshots(), Stream.of(latency.collect()))
                .toList());
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, all, EscapingScheme.UNDERSCORE_ESCAPING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Reply.ok(PrometheusTextFormatWriter.CONTENT_TYPE, text.toByteArray());
    }
}
