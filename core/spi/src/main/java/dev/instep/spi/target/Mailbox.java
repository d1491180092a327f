package dev.instep.spi.target;

import java.util.Map;
import java.util.Optional;

/** Carries requests from other processes to the writer, and its answers back. Nothing here touches the lease. */
public interface Mailbox {
    void post(String id, String request);

    /** The requests that are neither answered nor withdrawn, by id. */
    Map<String, String> pending();

    /** Replaces a request with its answer, which is kept for some minutes. */
    void answer(String id, String answer);

    Optional<String> answerTo(String id);

    /** Removes the request and its answer. */
    void withdraw(String id);
}
