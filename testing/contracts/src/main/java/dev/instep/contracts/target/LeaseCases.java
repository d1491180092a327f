package dev.instep.contracts.target;

import static dev.instep.contracts.target.Samples.commit;
import static dev.instep.contracts.target.Samples.entries;
import static dev.instep.contracts.target.Samples.heartbeat;
import static dev.instep.contracts.target.Samples.save;
import static dev.instep.contracts.target.Samples.spaces;
import static dev.instep.contracts.target.Samples.walk;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.instep.kit.Wait;
import dev.instep.spi.Problem;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.target.Commit;
import dev.instep.spi.target.FencedException;
import dev.instep.spi.target.StoredState;
import dev.instep.spi.target.Target;
import dev.instep.spi.target.Writes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The state, the lease and the fence. */
public interface LeaseCases extends Store {
    @Test
    default void anEmptyStoreHasNoStateAndNoProblem() {
        Target target = open();

        assertThat(target.check()).noneMatch(Problem::fatal);
        assertThat(target.state().writer()).isNull();
        assertThat(target.state().fields()).isEmpty();
        assertThat(target.state().manifest()).isNull();
        assertThat(target.otherManifests()).isEmpty();
        assertThat(target.memoryShare()).isBetween(0.0, 1.0);
    }

    @Test
    default void aCommitChangesTheFieldsThatItNamesAndKeepsTheRest() {
        Target target = writer();
        // The last three are names that a target might want for itself.
        Map<String, String> fields =
                Map.of("position", "1", "empty", "", "writer", "é\r\n", "stamp", "x", "sequence", "y");

        assertThat(commit(target, new Commit(List.of(), fields, "owns"))).isEmpty();
        assertThat(save(target, "2", null)).isEmpty();

        Map<String, String> expected = new HashMap<>(fields);
        expected.put("position", "2");
        StoredState state = open().state();
        assertThat(state.fields()).isEqualTo(expected);
        assertThat(state.manifest()).isEqualTo("owns");
        assertThat(state.writer()).isEqualTo("first");
    }

    @Test
    default void aClaimGivesTheLastCommittedStateAndTakesTheLease() {
        save(writer(), "7", "owns");

        StoredState claimed = open().claim("second");

        assertThat(claimed.fields()).isEqualTo(Map.of("position", "7"));
        assertThat(claimed.manifest()).isEqualTo("owns");
        assertThat(open().state().writer()).isEqualTo("second");
    }

    @Test
    default void aFormerWriterWritesNothingEvenUnderTheSameName() {
        Target former = writer();
        save(former, "1", "owns");
        Target next = open();
        next.claim("first");

        assertThatThrownBy(() -> commit(former, everything("2"))).isInstanceOfAny(takeoverFailures());
        assertThatThrownBy(() -> commit(former, everything("3"))).isInstanceOfAny(takeoverFailures());

        assertThat(walk(next, spaces(shapes()))).isEmpty();
        assertThat(next.state().fields()).isEqualTo(Map.of("position", "1"));
        assertThat(next.state().manifest()).isEqualTo("owns");
        save(next, "4", null);
    }

    @Test
    default void stagedEntriesTakeEffectWithTheirCommitAndOnlyUnderTheFence() {
        Target former = writer();
        Target next = open();
        List<Writes> kept = everything("2").writes();
        List<Writes> removals = kept.stream()
                .map(writes -> new Writes(
                        writes.space(),
                        writes.entries().stream().map(entry -> entry.with(null)).toList()))
                .toList();

        former.send(new Commit(List.of(), Map.of("position", "1"), "owns"));
        former.stage(kept);
        former.confirm();
        assertThat(walk(next, spaces(shapes()))).isEmpty();
        former.send(new Commit(kept, Map.of("position", "2"), null));
        former.stage(removals);
        former.confirm();
        next.claim("second");
        assertThatThrownBy(() -> commit(former, new Commit(removals, Map.of("position", "3"), null)))
                .isInstanceOfAny(takeoverFailures());

        assertThat(next.state().fields()).isEqualTo(Map.of("position", "2"));
        kept.forEach(writes ->
                assertThat(next.values(writes.space(), writes.entries()).get()).doesNotContainNull());
    }

    @Test
    default void aFormerWriterStaysFencedAfterItsSuccessorReleases() {
        Target former = writer();
        Target next = open();
        next.claim("second");
        next.release();

        assertThatThrownBy(() -> heartbeat(former)).isInstanceOfAny(takeoverFailures());
    }

    @Test
    default void aFormerWriterCannotReleaseItsSuccessorsLease() {
        Target former = writer();
        Target next = open();
        next.claim("second");

        Throwable failure = catchThrowable(former::release);

        if (failure != null) {
            assertThat(commitsAtomically())
                    .as("release failed with %s", failure)
                    .isFalse();
        }
        assertThat(next.state().writer()).isEqualTo("second");
        heartbeat(next);
    }

    @Test
    default void readsAndMailDoNotOpenTheFence() {
        Target former = writer();
        former.state();
        former.check();
        former.mailbox().post("1", "verify");
        former.mailbox().answer("1", "equal");
        walk(former, spaces(shapes()));
        heartbeat(former);
        former.state();
        former.mailbox().withdraw("1");

        open().claim("second");

        assertThatThrownBy(() -> heartbeat(former)).isInstanceOfAny(takeoverFailures());
    }

    @Test
    default void f57AFlushFencesAnEmptyCommit() {
        Target target = writer();
        save(target, "1", "owns");

        flush();

        assertThatThrownBy(() -> heartbeat(target)).isInstanceOf(FencedException.class);
        assertThat(open().state().writer()).isNull();
    }

    @Test
    default void f57AfterAFlushNothingIsWrittenUntilTheNextClaim() {
        Target target = writer();
        commit(target, everything("1"));

        flush();

        assertThatThrownBy(() -> commit(target, everything("2"))).isInstanceOf(FencedException.class);
        Target next = open();
        assertThat(walk(next, spaces(shapes()))).isEmpty();
        assertThat(next.claim("second").fields()).isEmpty();
        assertThat(commit(next, everything("3"))).isEmpty();
    }

    @Test
    default void aReleaseKeepsTheStateAndHandsOverWithoutDamage() {
        Target former = writer();
        commit(former, everything("1"));

        former.release();

        Target next = open();
        assertThat(next.state().writer()).isNull();
        assertThat(next.claim("second").fields()).isEqualTo(Map.of("position", "1"));
        assertThat(heartbeat(next)).isEmpty();
    }

    @Test
    default void aTakeoverReportsDamageOnlyWhereCommitsAreNotAtomic() {
        commit(writer(), everything("1"));
        Target next = open();
        next.claim("second");

        assertThat(heartbeat(next).isEmpty()).isEqualTo(commitsAtomically());
        assertThat(heartbeat(next)).isEmpty();
    }

    @Test
    default void theLeaseAgesByTheStoresClockUntilItIsRenewed() {
        long beforeClaim = open().clockMs();
        Target target = writer();
        Target observer = open();

        letTimePass(observer, 300);
        long age = observer.state().ageMs();
        assertThat(age).isBetween(300L, observer.clockMs() - beforeClaim + 1);

        long beforeRenewal = observer.clockMs();
        heartbeat(target);
        long renewedAge = observer.state().ageMs();
        // A target may estimate the store's time for a commit.
        assertThat(renewedAge).isBetween(0L, observer.clockMs() - beforeRenewal + 50);
    }

    @Test
    default void pipelinesHaveTheirOwnLeasesAndSeeEachOthersManifests() {
        Target shop = writer();
        Target other = open("shop-2.b_c");
        other.claim("second");

        save(shop, "1", "shop's");
        save(other, "2", "other's");

        assertThat(shop.otherManifests()).isEqualTo(Map.of("shop-2.b_c", "other's"));
        assertThat(other.otherManifests()).isEqualTo(Map.of("shop", "shop's"));
        assertThat(shop.state().fields()).isEqualTo(Map.of("position", "1"));
    }

    @Test
    default void eraseLeavesNothingOfThePipeline() {
        Target target = writer();
        save(target, "1", "owns");
        target.mailbox().post("open", "verify");
        target.mailbox().post("done", "verify");
        target.mailbox().answer("done", "equal");

        target.erase();

        Target later = open();
        assertThat(later.state().writer()).isNull();
        assertThat(later.state().fields()).isEmpty();
        assertThat(later.state().manifest()).isNull();
        assertThat(later.mailbox().pending()).isEmpty();
        assertThat(later.mailbox().answerTo("done")).isEmpty();
        assertThat(open("other").otherManifests()).isEmpty();
    }

    /** Waits for the store's clock. A store with a simulated clock overrides this to advance it. */
    default void letTimePass(Target target, long ms) {
        long end = target.clockMs() + ms;
        Wait.until("the store's clock", () -> target.clockMs() > end);
    }

    private Class<?>[] takeoverFailures() {
        return commitsAtomically()
                ? new Class<?>[] {FencedException.class}
                : new Class<?>[] {FencedException.class, UnavailableException.class};
    }

    private Commit everything(String position) {
        List<Writes> writes = spaces(shapes()).stream()
                .map(space -> new Writes(space, entries(space, 9, 1)))
                .toList();
        return new Commit(writes, Map.of("position", position), "owns " + position);
    }
}
