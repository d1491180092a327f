package dev.instep.spi.source;

import dev.instep.spi.RefusedException;
import dev.instep.spi.UnavailableException;

/** One reading of a log, from one position on. It never reconnects by itself. */
public interface LogReader extends AutoCloseable {
    /**
     * Feeds the sink on the calling thread until closed. What the sink throws ends the reading and is thrown on.
     *
     * @throws LogLostException if the log no longer leads on from the position
     * @throws UnavailableException if the link breaks, or is silent for ten seconds
     * @throws RefusedException at something that may carry rows and cannot be read
     */
    void read(LogSink sink);

    /** Ends {@link #read} promptly, from any thread, even before it has started. */
    @Override
    void close();
}
