package dev.instep.spi.target;

/** How a {@link Space} holds its entries. */
public enum Shape {
    /** A key holds one value. */
    VALUE(false),
    /** A key holds named fields, written and read whole, packed by {@link Fields}. */
    RECORD(false),
    /** A key holds members, whose values are empty. */
    SET(true),
    /** A key holds members, whose values are scores, packed by {@link Entry#packScore}. */
    RANKING(true),
    /** A key holds members, each with a value. */
    MAP(true);

    private final boolean hasMembers;

    Shape(boolean hasMembers) {
        this.hasMembers = hasMembers;
    }

    /** Whether a key holds many entries; such a key exists only while it holds one. */
    public boolean hasMembers() {
        return hasMembers;
    }
}
