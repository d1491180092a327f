package dev.instep.client;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One key of a {@code set} or {@code zset} view, and how to page through it. Immutable. */
public final class Members {
    private final Transport transport;
    private final Address address;

    Members(Transport transport, Address address) {
        this.transport = transport;
        this.address = address;
    }

    /** The most members in a page, up to 1,000. The default is 100. */
    public Members limit(int limit) {
        return new Members(transport, address.with("limit", limit));
    }

    /** Highest score first. */
    public Members descending() {
        return new Members(transport, address.with("order", "desc"));
    }

    /** Goes on from a page's {@link Page#next()}; null starts at the beginning. */
    public Members after(@Nullable String cursor) {
        return new Members(transport, address.with("cursor", cursor));
    }

    public <T> Page<T> page(Class<T> memberType) {
        return transport.page(address, memberType);
    }

    /** A page of each member's row in another view; null where it has none. */
    public <T> Page<@Nullable T> expand(String view, Class<T> rowType) {
        return transport.page(address.with("expand", view), rowType);
    }

    /** Every member, a page at a time as the stream is read. A member of a large set may come twice. */
    public <T> Stream<T> stream(Class<T> memberType) {
        return Stream.iterate(
                        Optional.of(page(memberType)),
                        Optional::isPresent,
                        page -> page.map(Page::next).map(cursor -> after(cursor).page(memberType)))
                .flatMap(page -> page.orElseThrow().data().stream());
    }

    public long size() {
        return limit(1).after(null).page(Object.class).total();
    }

    public boolean has(Object member) {
        Address whole = address.with("limit", null).with("order", null).with("cursor", null);
        return transport.value(whole.with("has", member), Boolean.class);
    }
}
