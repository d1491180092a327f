package dev.instep.app.http;

/** Hears of each request that reached a route. Called from many threads, on the path of every read. */
public interface RequestObserver {
    RequestObserver NONE = (route, status, nanos) -> {};

    /**
     * A request has its answer.
     *
     * @param route the {@link Route#path()}, so there are few different ones
     */
    void answered(String route, int status, long nanos);
}
