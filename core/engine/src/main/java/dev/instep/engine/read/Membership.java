package dev.instep.engine.read;

import static java.util.Objects.requireNonNull;

import dev.instep.engine.state.Outline;
import dev.instep.spi.target.Entry;
import dev.instep.spi.target.Found;
import dev.instep.spi.target.Lookup;
import java.util.List;

/** Whether a set or ranking has one member. */
final class Membership implements Question<Boolean> {
    private final ReadableView view;
    private final Address address;
    private final byte[] member;

    Membership(ReadableView view, Address address, byte[] member) {
        this.view = view;
        this.address = address;
        this.member = member;
    }

    @Override
    public List<Address> addresses() {
        return List.of(address);
    }

    @Override
    public byte[] member() {
        return member;
    }

    @Override
    public void check(Outline outline) {
        view.check(outline, address);
        view.check(requireNonNull(view.spec().member()), requireNonNull(outline.member()), member);
    }

    @Override
    public List<Lookup> lookups() {
        return List.of(new Lookup.Member(view.kind().shape(), address.key(), member));
    }

    @Override
    public Boolean fromTarget(Outline outline, List<Found> found) {
        return found.get(0).value() != null;
    }

    @Override
    public Boolean fromSource(Outline outline, List<Entry> entries) {
        return entries.contains(new Entry(address.key(), member, null));
    }
}
