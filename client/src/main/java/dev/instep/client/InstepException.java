package dev.instep.client;

import org.jspecify.annotations.Nullable;

/** A read that got no answer. */
public final class InstepException extends RuntimeException {
    private final int status;
    private final String code;

    InstepException(int status, String code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
        this.code = code;
    }

    /** The HTTP status; 0 if no response came. */
    public int status() {
        return status;
    }

    /** The problem's code, such as {@code bad_request}; or the client's own {@code unreachable} or {@code unreadable}. */
    public String code() {
        return code;
    }

    /** Whether the same call may succeed in a second or so. The client never repeats one by itself. */
    public boolean isTemporary() {
        return status == 0 || status == 502 || status == 503 || status == 504;
    }
}
