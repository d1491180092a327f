package dev.instep.engine.spec;

import dev.instep.spi.target.Shape;
import java.util.Locale;

/** The {@code as} of a view. */
public enum ViewKind {
    JSON(Shape.VALUE),
    HASH(Shape.RECORD),
    SET(Shape.SET),
    ZSET(Shape.RANKING),
    COUNT(Shape.VALUE);

    private final Shape shape;

    ViewKind(Shape shape) {
        this.shape = shape;
    }

    public Shape shape() {
        return shape;
    }

    /** Whether a key holds one row's columns. */
    public boolean holdsRow() {
        return this == JSON || this == HASH;
    }

    /** The word that a file uses. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
