package dev.instep.engine.share;

import dev.instep.engine.status.Chronicle;
import dev.instep.engine.status.PipelineStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The whole pipeline's status during a round, from its members' reports. */
final class Tally {
    private static final String RUNS = "sharing_runs";

    private final PipelineStatus atStart;
    private final Chronicle chronicle;
    private final List<String> partitions;
    private final long leaseMs;
    private final Map<String, Long> attendedAtMs = new TreeMap<>();
    private long changes;
    private long unattendedMs;

    /** Starts at a time of the target's clock, from the last status of the lease holder's own session. */
    Tally(PipelineStatus atStart, Chronicle chronicle, List<String> partitions, long leaseMs, long nowMs) {
        this.atStart = atStart;
        this.chronicle = chronicle;
        this.partitions = partitions;
        this.leaseMs = leaseMs;
        partitions.forEach(partition -> attendedAtMs.put(partition, nowMs));
    }

    PipelineStatus count(Reports reports, String position, long nowMs) {
        Map<String, Reports.Seat> seats = reports.seats(nowMs, leaseMs);
        seats.values().forEach(seat -> seat.partitions().forEach(each -> attendedAtMs.put(each, nowMs)));
        unattendedMs = nowMs - Collections.min(attendedAtMs.values());
        Map<String, PipelineStatus> all = reports.statuses();
        changes = all.values().stream().mapToLong(PipelineStatus::changes).sum();
        all.keySet().retainAll(seats.keySet());
        Collection<PipelineStatus> live = all.values();
        List<String> details = new ArrayList<>(live.stream()
                .map(PipelineStatus::detail)
                .filter(Objects::nonNull)
                .distinct()
                .toList());
        if (unattendedMs >= leaseMs) {
            List<String> idle = partitions.stream()
                    .filter(each -> attendedAtMs.getOrDefault(each, nowMs) < nowMs)
                    .toList();
            details.add("Waiting for a run to take over the partitions " + idle + ".");
        }
        Map<String, Long> gauges = new TreeMap<>(Map.of(RUNS, (long) seats.size()));
        live.forEach(member -> member.gauges().forEach((name, value) -> gauges.merge(name, value, Long::sum)));
        boolean failing = live.stream().anyMatch(member -> member.state() == PipelineStatus.State.FAILING);
        return new PipelineStatus(
                atStart.name(),
                failing ? PipelineStatus.State.FAILING : PipelineStatus.State.FOLLOWING,
                details.isEmpty() ? null : String.join(" ", details),
                atStart.writer(),
                position,
                live.stream().mapToLong(PipelineStatus::lagMs).reduce(unattendedMs, Math::max),
                atStart.changes() + changes,
                live.stream().mapToLong(PipelineStatus::changesPerSecond).sum(),
                atStart.repaired(),
                Math.max(atStart.auditedAtMs(), chronicle.auditedAtMs()),
                atStart.views().stream().map(view -> worst(view, live)).toList(),
                List.of(),
                gauges,
                chronicle.history());
    }

    /** Each member that knows of rows set aside counts those of all. */
    private static PipelineStatus.ViewStatus worst(PipelineStatus.ViewStatus view, Collection<PipelineStatus> live) {
        return live.stream()
                .flatMap(member -> member.views().stream())
                .filter(theirs -> theirs.name().equals(view.name()))
                .max(Comparator.comparingLong(PipelineStatus.ViewStatus::setAside))
                .orElse(view);
    }

    /** The rows that the members have applied. */
    long changes() {
        return changes;
    }

    /** The longest that a partition has now been without a writer. */
    long unattendedMs() {
        return unattendedMs;
    }
}
