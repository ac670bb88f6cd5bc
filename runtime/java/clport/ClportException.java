package clport;

/** A failure of the back end, the device or a kernel. */
public final class ClportException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** In the order of {@code clport_result}. */
    public enum Reason { NO_BACK_END, NO_DEVICE, NO_MEMORY, INVALID, BUILD_FAILED, FAILED }

    private final Reason reason;

    ClportException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** For the JNI library. */
    ClportException(int result, byte[] message) {
        this(Reason.values()[result - 1], new String(message, java.nio.charset.StandardCharsets.UTF_8));
    }

    public Reason reason() {
        return reason;
    }
}
