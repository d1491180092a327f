package dev.instep.spi;

/**
 * One finding of a check. Neither text ever holds a secret.
 *
 * @param cause what is wrong, with the value found
 * @param cure what to do about it, as a statement to run where there is one
 * @param unlogged while it lasts the log lacks changes, so the cure alone does not make the views right
 */
public record Problem(boolean fatal, String cause, String cure, boolean unlogged) {
    public Problem(boolean fatal, String cause, String cure) {
        this(fatal, cause, cure, false);
    }

    public static Problem unlogged(String cause, String cure) {
        return new Problem(true, cause, cure, true);
    }

    public static Problem error(String cause, String cure) {
        return new Problem(true, cause, cure);
    }

    public static Problem warning(String cause, String cure) {
        return new Problem(false, cause, cure);
    }

    @Override
    public String toString() {
        return cause + " " + cure;
    }
}
