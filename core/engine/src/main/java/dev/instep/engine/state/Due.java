package dev.instep.engine.state;

import java.util.List;
import java.util.stream.Stream;

/**
 * Work that a view needs before it can be trusted.
 *
 * @param loading it has never been complete
 * @param dirty the target may hold entries that the source does not give, so it must be compared and swept
 * @param complete every row is already in it, and only rows that are gone may be left over
 * @param scope if not empty, only the documents that hold these embedded rows are out of date
 */
public record Due(boolean loading, boolean dirty, boolean complete, String why, List<String> scope) {
    /** A scope is stored with every commit that changes the agenda. Past this, the whole view is repaired instead. */
    private static final int MAX_SCOPE = 5000;

    private static final String SCOPED = "scope ";

    public Due {
        dirty |= scope.size() > MAX_SCOPE;
        scope = (loading || dirty) ? List.of() : List.copyOf(scope);
    }

    public Due(boolean loading, boolean dirty, boolean complete, String why) {
        this(loading, dirty, complete, why, List.of());
    }

    public static Due repair(String why) {
        return new Due(false, true, false, why);
    }

    /** Whether keys that the view finds may be of another's making. */
    public boolean takesOver() {
        return loading && dirty;
    }

    public Due and(Due later) {
        List<String> both =
                Stream.concat(scope.stream(), later.scope.stream()).distinct().toList();
        // A load removes nothing, so it does not cover a scope.
        boolean uncovered = !both.isEmpty() && (loading || later.loading);
        return new Due(
                loading || later.loading,
                dirty || later.dirty || uncovered,
                complete && later.complete,
                later.why,
                both);
    }

    /** The cursor that makes a scan read only a scope's documents. */
    public static String cursorOf(List<String> scope) {
        return SCOPED + String.join(" ", scope);
    }

    public static boolean isScoped(String cursor) {
        return cursor.startsWith(SCOPED);
    }

    public static List<String> scopeOf(String cursor) {
        return List.of(cursor.substring(SCOPED.length()).split(" ", -1));
    }
}
