package dev.instep.acceptance.soak;

import dev.instep.kit.FaultProxy;
import java.util.List;

/** What a network does to the links to one server. */
final class LinkFaults {
    private LinkFaults() {}

    /**
     * The faults of one proxy.
     *
     * @param request text in the request whose reply gets lost
     */
    static List<Fault> of(String server, FaultProxy link, String request) {
        return List.of(
                new Fault(server + " link: cut", random -> link.cut()),
                new Fault(server + " link: cut inside a message", random -> link.cutAfter(1 + random.nextInt(5000))),
                new Fault(server + " link: reply lost", random -> link.dropReplyTo(request)),
                Fault.held(server + " link: refused", link::refuse, link::resume),
                Fault.held(server + " link: stalled", link::stall, link::resume),
                Fault.held(server + " link: swallowed", link::swallow, link::resume));
    }
}
