package dev.instep.engine.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.instep.engine.agenda.Agenda;
import dev.instep.engine.batch.StreamEntries;
import dev.instep.engine.state.Due;
import dev.instep.engine.state.Journal;
import dev.instep.engine.view.View;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Page;
import dev.instep.spi.target.Space;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Walk;
import dev.instep.spi.target.Writes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Appends a marker to every key of the streams that have missed changes. The log waits meanwhile, so it stands in its place. */
final class Gaps {
    private static final int PAGE = 2000;

    private final Agenda agenda;
    private final Journal journal;
    private final Supplier<BooleanSupplier> catchUp;
    private @Nullable BooleanSupplier caughtUp;
    private List<View> marking = List.of();
    private List<Space> adopted = List.of();
    private @Nullable Walk walk;

    Gaps(Agenda agenda, Journal journal, Supplier<BooleanSupplier> catchUp) {
        this.agenda = agenda;
        this.journal = journal;
        this.catchUp = catchUp;
    }

    /** Marks one more page of keys, and tells whether there was any to mark. */
    boolean step() {
        ripen();
        if (walk == null && agenda.gaps().isEmpty()) {
            return false;
        }
        Target target = journal.target();
        if (walk == null) {
            marking = List.copyOf(agenda.gaps());
            adopted = marking.stream()
                    .filter(view -> agenda.needs(view).filter(Due::takesOver).isPresent())
                    .map(Gaps::space)
                    .toList();
            List<Space> many = marking.stream()
                    .filter(view -> !hasOneKey(view))
                    .map(Gaps::space)
                    .toList();
            walk = many.isEmpty() ? limit -> new Page(Map.of(), true) : target.walk(many);
        }
        Page page = walk.next(PAGE);
        List<Writes> markers = new ArrayList<>();
        page.entries()
                .forEach((space, found) ->
                        markers.add(markers(space, found.stream().distinct().toList())));
        if (page.last()) {
            marking.stream()
                    .filter(Gaps::hasOneKey)
                    .forEach(view -> markers.add(markers(
                            space(view),
                            List.of(new Entry(
                                    view.footprint().literals().get(0).getBytes(UTF_8), Entry.EMPTY, null)))));
            agenda.gapsMarked(marking);
            walk = null;
        }
        markers.removeIf(writes -> writes.entries().isEmpty());
        if (page.last() || !markers.isEmpty()) {
            journal.commit(markers);
        }
        return true;
    }

    /** Goes by positions, since the source's clock may be far from this one. */
    private void ripen() {
        if (caughtUp == null && !agenda.gapsAwaitingLog().isEmpty()) {
            caughtUp = catchUp.get();
        }
        if (caughtUp != null && caughtUp.getAsBoolean()) {
            caughtUp = null;
            agenda.caughtUp();
        }
    }

    private Writes markers(Space space, List<Entry> keys) {
        boolean takesOver = adopted.contains(space);
        byte[] gap = StreamEntries.gap();
        return new Writes(
                space,
                (takesOver ? withoutOtherTypes(space, keys) : keys)
                        .stream().map(key -> key.with(gap)).toList(),
                List.of(),
                takesOver);
    }

    /** A key of another type is foreign, and keeps its lifetime. */
    private List<Entry> withoutOtherTypes(Space space, List<Entry> keys) {
        List<byte @Nullable []> held = journal.target().values(space, keys).get();
        return IntStream.range(0, keys.size())
                .filter(i -> !Entry.isOtherType(held.get(i)))
                .mapToObj(keys::get)
                .toList();
    }

    private static boolean hasOneKey(View view) {
        return view.footprint().placeholders().isEmpty();
    }

    private static Space space(View view) {
        return requireNonNull(view.spaces().visible());
    }
}
