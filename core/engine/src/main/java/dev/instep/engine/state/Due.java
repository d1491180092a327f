package dev.instep.engine.state;

/**
 * Work that a view needs before it can be trusted.
 *
 * @param loading it has never been complete
 * @param dirty the target may hold entries that the source does not give, so it must be compared and swept
 * @param complete every row is already in it, and only rows that are gone may be left over
 */
public record Due(boolean loading, boolean dirty, boolean complete, String why) {
    public static Due repair(String why) {
        return new Due(false, true, false, why);
    }

    public Due and(Due later) {
        return new Due(loading || later.loading, dirty || later.dirty, complete && later.complete, later.why);
    }
}
