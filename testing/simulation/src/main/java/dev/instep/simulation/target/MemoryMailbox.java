package dev.instep.simulation.target;

import dev.instep.spi.target.Mailbox;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A pipeline's requests and answers. */
record MemoryMailbox(Server server, String pipeline, Runnable call) implements Mailbox {
    private Map<String, String> box(String name) {
        return server.mail.computeIfAbsent(pipeline + " " + name, unused -> new TreeMap<>());
    }

    @Override
    public void post(String id, String request) {
        call.run();
        box("requests").put(id, request);
    }

    @Override
    public Map<String, String> pending() {
        call.run();
        return new TreeMap<>(box("requests"));
    }

    @Override
    public void answer(String id, String answer) {
        withdraw(id);
        box("answers").put(id, answer);
    }

    @Override
    public Optional<String> answerTo(String id) {
        call.run();
        return Optional.ofNullable(box("answers").get(id));
    }

    @Override
    public void withdraw(String id) {
        call.run();
        box("requests").remove(id);
        box("answers").remove(id);
    }

    void clear() {
        box("requests").clear();
        box("answers").clear();
    }
}
