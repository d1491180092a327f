package dev.instep.app.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;

/**
 * The process's two output streams, always in UTF-8. Results go to standard output; logs, errors and progress go to
 * standard error, where a terminal keeps one live line below the log. Thread-safe.
 */
public final class Terminal {
    private static final String ERASE_LINE = "\r\033[K";
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";
    private static final FileOutputStream ERRORS = new FileOutputStream(FileDescriptor.err);

    private static boolean liveLineShown;
    private static boolean muted;

    private Terminal() {}

    /** Takes over {@link System#out} and {@link System#err}. */
    public static void install() {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(
                new OutputStream() {
                    @Override
                    public void write(int single) {
                        write(new byte[] {(byte) single}, 0, 1);
                    }

                    @Override
                    public void write(byte[] bytes, int offset, int length) {
                        log(Arrays.copyOfRange(bytes, offset, offset + length));
                    }
                },
                true,
                UTF_8));
    }

    /** Whether a person is watching. From JDK 22 to 24 there is a console even for a pipe; TERM tells most apart. */
    @SuppressWarnings("SystemConsoleNull")
    public static boolean isInteractive() {
        String term = System.getenv("TERM");
        return term != null && !term.equals("dumb") && System.console() != null;
    }

    /** Replaces the live line. */
    public static synchronized void showLive(String line) {
        write((ERASE_LINE + WRAP_OFF + line + WRAP_ON).getBytes(UTF_8));
        liveLineShown = true;
    }

    public static synchronized void clearLive() {
        if (liveLineShown) {
            write(ERASE_LINE.getBytes(UTF_8));
            liveLineShown = false;
        }
    }

    /** Drops all further logs and errors. */
    public static synchronized void mute() {
        clearLive();
        muted = true;
    }

    private static synchronized void log(byte[] bytes) {
        clearLive();
        write(bytes);
    }

    private static void write(byte[] bytes) {
        try {
            if (!muted) {
                ERRORS.write(bytes);
            }
        } catch (IOException closed) {
            // Losing the log's reader is no reason to stop a pipeline.
        }
    }
}
