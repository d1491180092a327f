package dev.instep.target.redis.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.spi.row.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Commands, encoded into one buffer with no object for each argument.
 *
 * <p>They are grouped in steps. A step is what a cluster routes by its key and retries as a whole: one command, or a
 * few that take effect together.
 */
public final class Commands {
    /** From this size an argument is sent from its own array, so that a huge value is not held twice. */
    private static final int LARGE_ARGUMENT = 1 << 16;

    private static final int STREAMED_BYTES = 1 << 15;
    private static final byte[] NO_KEY = {};

    private final ByteSink bytes = new ByteSink();
    private final NavigableMap<Integer, byte[]> largeByOffset = new TreeMap<>();
    private byte[][] keys = new byte[8][];
    private int[] offsets = new int[8];
    private int[] commandCounts = new int[8];
    private int steps;
    private int commands;
    private @Nullable Link outlet;

    public static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    /** One command that is not routed: it goes to a connection that the caller picks. */
    public static Commands of(String name, Object... arguments) {
        return new Commands().step(NO_KEY).add(name, arguments);
    }

    /**
     * Commands that are sent while they are added, so that Redis parses the first while the rest are encoded. What is
     * left at the end is to be written with {@link Link#write(Commands)}. Their steps cannot be written one by one.
     */
    public static Commands streamedTo(Link link) {
        Commands commands = new Commands();
        commands.outlet = link;
        return commands;
    }

    /** Starts a step for the server that holds this key. */
    public Commands step(byte[] key) {
        if (steps == keys.length) {
            keys = Arrays.copyOf(keys, steps * 2);
            offsets = Arrays.copyOf(offsets, steps * 2);
            commandCounts = Arrays.copyOf(commandCounts, steps * 2);
        }
        keys[steps] = key;
        offsets[steps] = bytes.size();
        commandCounts[steps++] = 0;
        return this;
    }

    /** Adds a step of one command whose first argument is its key. */
    public Commands on(byte[] key, String name, Object... rest) {
        return step(key).command(bytes(name), 1 + rest.length).argument(key).arguments(rest);
    }

    /** Adds a whole command to the step. Arguments are byte arrays, or else sent as their text. */
    public Commands add(String name, Object... arguments) {
        return command(bytes(name), arguments.length).arguments(arguments);
    }

    /** Starts a command in the step; exactly this many arguments must follow. */
    public Commands command(byte[] name, int arguments) {
        commandCounts[steps - 1]++;
        commands++;
        header('*', arguments + 1);
        return argument(name);
    }

    public Commands argument(byte[] value) {
        int length = value.length;
        header('$', length);
        if (length >= LARGE_ARGUMENT) {
            largeByOffset.put(bytes.size(), value);
            length = 0;
        }
        int at = bytes.extend(length + 2);
        byte[] out = bytes.array();
        System.arraycopy(value, 0, out, at, length);
        out[at + length] = '\r';
        out[at + length + 1] = '\n';
        if (at >= STREAMED_BYTES && outlet != null) {
            outlet.write(this);
            outlet.flush();
            bytes.clear();
            largeByOffset.clear();
        }
        return this;
    }

    public int steps() {
        return steps;
    }

    public int commands() {
        return commands;
    }

    public int commandsIn(int step) {
        return commandCounts[step];
    }

    public byte[] key(int step) {
        return keys[step];
    }

    public Commands clear() {
        Arrays.fill(keys, 0, steps, NO_KEY);
        bytes.clear();
        largeByOffset.clear();
        steps = 0;
        commands = 0;
        return this;
    }

    /** Writes the steps from {@code first} up to, but without, {@code end}. */
    void writeTo(OutputStream out, int first, int end) throws IOException {
        int from = offset(first);
        int to = offset(end);
        if (!largeByOffset.isEmpty()) {
            for (Map.Entry<Integer, byte[]> large :
                    largeByOffset.subMap(from, to).entrySet()) {
                out.write(bytes.array(), from, large.getKey() - from);
                out.write(large.getValue());
                from = large.getKey();
            }
        }
        out.write(bytes.array(), from, to - from);
    }

    private int offset(int step) {
        return step == steps ? bytes.size() : offsets[step];
    }

    private Commands arguments(Object[] arguments) {
        for (Object each : arguments) {
            argument(each instanceof byte[] raw ? raw : bytes(each.toString()));
        }
        return this;
    }

    private void header(char type, int number) {
        int digits = 1;
        for (int rest = number; rest >= 10; rest /= 10) {
            digits++;
        }
        int at = bytes.extend(digits + 3);
        byte[] out = bytes.array();
        out[at] = (byte) type;
        int rest = number;
        for (int digit = at + digits; digit > at; digit--) {
            out[digit] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        out[at + digits + 1] = '\r';
        out[at + digits + 2] = '\n';
    }
}
