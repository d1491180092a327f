package dev.instep.simulation;

import dev.instep.engine.Links;
import dev.instep.engine.pipeline.Pipeline;
import dev.instep.engine.spec.PipelineSpec;
import dev.instep.engine.support.Edges;
import dev.instep.simulation.chance.BrokenPromise;
import dev.instep.simulation.chance.Dice;
import dev.instep.simulation.source.LogPump;
import dev.instep.simulation.source.MemorySource;
import dev.instep.simulation.source.Sighting;
import dev.instep.simulation.target.MemoryTarget;
import dev.instep.spi.UnavailableException;
import dev.instep.spi.source.LogReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One {@code instep run}: the real {@link Pipeline}, with its three threads taken over by the simulation. Threads overlap
 * by nesting: while one is inside a call of a server, the simulation may run any other.
 */
final class Node implements Edges {
    private final String name;
    private final World world;
    private final Pipeline pipeline;
    private final Deque<Task<?>> tasks = new ArrayDeque<>();
    private Reading reading;
    private long dueAtMs;
    private boolean woken;
    private boolean stepping;
    private boolean scanning;
    private boolean onEngineThread;
    private boolean frozen;
    private boolean dead;
    private RuntimeException told;

    private record Reading(LogPump pump, BoundedSink sink, Consumer<Throwable> failed) {}

    /** Unwinds a dead process's thread. No code of the engine's catches it. */
    private static final class Killed extends Error {
        Killed() {
            super(null, null, false, false);
        }
    }

    /** A read in the background. It runs at one moment, and the engine hears of it at a later one. */
    private static final class Task<T> {
        final CompletableFuture<T> future = new CompletableFuture<>();
        final Supplier<T> read;
        Runnable finish;

        Task(Supplier<T> read) {
            this.read = read;
        }

        void run() {
            try {
                T result = read.get();
                finish = () -> future.complete(result);
            } catch (RuntimeException e) {
                finish = () -> future.completeExceptionally(e);
            }
        }
    }

    Node(String name, World world) {
        this.name = name;
        this.world = world;
        boolean mayReadAhead = world.scenario.mayReadAhead(world.views());
        Consumer<Sighting> sightings = sighting -> {
            if (onEngineThread && mayReadAhead) {
                world.promises.sighted(sighting);
            }
        };
        Links links = new Links(
                () -> new MemorySource(world.database, this::cross, world.dice, world.timeline, sightings),
                () -> new MemoryTarget(world.server, PipelineSpec.DEFAULT_NAME, this::cross, world.dice));
        this.pipeline = new Pipeline(world.spec(), links, name, false, world.scenario.tuning(), this);
    }

    private void cross(String call) {
        Dice dice = world.dice;
        Scenario scenario = world.scenario;
        if (!dead && world.isStormy()) {
            boolean thread = onEngineThread;
            if (dice.chance(scenario.pauses()) && !frozen) {
                note("stands still at " + call);
                frozen = true;
                world.timeline.pass(scenario.tuning().leaseMs());
                world.meanwhile(dice.below(120));
                frozen = false;
                note("wakes");
            } else if (dice.chance(scenario.interleaving())) {
                world.meanwhile(1 + dice.below(5));
            }
            onEngineThread = thread;
            if (dice.chance(scenario.crashes())) {
                kill("at " + call);
            } else if (dice.chance(scenario.outages())) {
                throw new UnavailableException("The link broke at " + call + ".");
            }
        }
        if (dead) {
            throw new Killed();
        }
    }

    /** Steps the engine if it has asked to be, and tells whether it had. */
    boolean step() {
        if (stepping || frozen || (!woken && nowMs() < dueAtMs)) {
            return false;
        }
        woken = false;
        onEngineThread(() -> dueAtMs = pipeline.step() + nowMs());
        RuntimeException failure = pipeline.failure();
        if (failure != null && !failure.equals(told)) {
            told = failure;
            note("fails: " + failure);
            if (!(failure instanceof UnavailableException)) {
                throw (BrokenPromise)
                        new BrokenPromise("no operator step", name + " met " + failure).initCause(failure);
            }
        }
        return true;
    }

    private void onEngineThread(Runnable work) {
        stepping = true;
        onEngineThread = true;
        untilKilled(work);
        stepping = false;
    }

    private void untilKilled(Runnable work) {
        try {
            work.run();
        } catch (Killed killed) {
            note("is gone");
        }
    }

    /** Runs the next background read, or lets the engine hear of it, and tells whether there was one. */
    boolean scan() {
        Task<?> task = tasks.peek();
        if (task == null || scanning || frozen) {
            return false;
        }
        if (task.finish == null) {
            scanning = true;
            onEngineThread = false;
            untilKilled(task::run);
            scanning = false;
        } else {
            tasks.remove().finish.run();
            wake();
        }
        return true;
    }

    /** Reads one item of the log, and tells whether there was one and room for it. */
    boolean pump() {
        if (reading == null || frozen || !reading.sink.hasRoom()) {
            return false;
        }
        try {
            if (world.isStormy() && world.dice.chance(world.scenario.outages() / 2)) {
                throw new UnavailableException("The log's link broke.");
            }
            return reading.pump.deliver(reading.sink);
        } catch (RuntimeException e) {
            reading.failed.accept(e);
            reading = null;
            return true;
        }
    }

    void kill(String when) {
        note("is killed " + when);
        dead = true;
        world.nodes.remove(this);
    }

    /** Stops it as SIGTERM does, which is heard between steps. */
    void stop() {
        if (!stepping && !frozen) {
            note("stops");
            world.nodes.remove(this);
            onEngineThread(pipeline::close);
            dead = true;
        }
    }

    private void note(String what) {
        world.timeline.note(() -> name + " " + what);
    }

    @Override
    public long nowMs() {
        return world.timeline.nowMs();
    }

    @Override
    public void follow(LogReader reader, BoundedSink sink, Consumer<Throwable> failed) {
        note("starts a session");
        reading = new Reading((LogPump) reader, sink, failed);
    }

    @Override
    public <T> CompletableFuture<T> inBackground(Supplier<T> read) {
        Task<T> task = new Task<>(read);
        tasks.add(task);
        return task.future;
    }

    @Override
    public void wake() {
        woken = true;
    }
}
