package dev.instep.contracts.target;

import static dev.instep.contracts.target.Samples.heartbeat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.spi.target.Mailbox;
import dev.instep.spi.target.Target;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Requests from other processes, and their answers. */
public interface MailboxCases extends Store {
    @Test
    default void aRequestIsPendingUntilItIsAnswered() {
        Target writer = writer();
        Mailbox client = open().mailbox();
        client.post("1", "verify é");
        client.post("2", "wait");
        assertThat(writer.mailbox().pending()).isEqualTo(Map.of("1", "verify é", "2", "wait"));
        assertThat(client.answerTo("1")).isEmpty();

        writer.mailbox().answer("1", "equal");

        assertThat(writer.mailbox().pending()).isEqualTo(Map.of("2", "wait"));
        assertThat(client.answerTo("1")).contains("equal");
        assertThat(open("other").mailbox().pending()).isEmpty();
        assertThat(heartbeat(writer)).isEmpty();
    }

    @Test
    default void aWithdrawalRemovesTheRequestAndItsAnswer() {
        Mailbox mailbox = open().mailbox();
        mailbox.post("open", "verify");
        mailbox.post("done", "verify");
        mailbox.answer("done", "equal");

        List.of("open", "done", "unknown").forEach(mailbox::withdraw);

        assertThat(mailbox.pending()).isEmpty();
        assertThat(mailbox.answerTo("done")).isEmpty();
    }
}
