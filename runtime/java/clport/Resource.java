package clport;

/** Something on the device that must be closed. The garbage collector does not free it. */
abstract class Resource implements AutoCloseable {
    private volatile boolean isClosed;

    abstract void free();

    /** The answer holds for as long as the caller is within {@link Clport#run}. */
    void requireOpen() {
        if (isClosed) {
            throw new IllegalStateException("the " + getClass().getSimpleName() + " has been closed");
        }
    }

    /** Waits for the device and frees it. A second call does nothing. */
    @Override
    public void close() {
        Clport.alone(() -> {
            if (!isClosed) {
                isClosed = true;
                free();
            }
        });
    }
}
