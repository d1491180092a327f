package dev.instep.spi;

/**
 * One finding of a check. Neither text ever holds a secret.
 *
 * @param cause what is wrong, with the value found
 * @param cure what to do about it, as a statement to run where there is one
 */
public record Problem(boolean fatal, String cause, String cure) {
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
