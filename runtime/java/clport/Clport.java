package clport;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/**
 * The back end and the device, which are the same for the whole process. The system property {@code clport.backend}
 * chooses {@code opencl}, the default, or {@code cuda}.
 */
public final class Clport {
    // Whatever uses the device shares this, and closing an array has it alone. So no call meets freed memory.
    private static final ReentrantReadWriteLock LOCK = new ReentrantReadWriteLock();
    private static volatile boolean isInUse;

    private Clport() {}

    public static String backEnd() {
        Native.load();
        return Native.backEnd();
    }

    public static int deviceCount() {
        Native.load();
        return Native.deviceCount();
    }

    public static String deviceName() {
        Native.load();
        return Native.deviceName();
    }

    /** Chooses a device in place of number 0. That must come before the first array or launch. */
    public static void useDevice(int number) {
        alone(() -> {
            if (isInUse) {
                throw new IllegalStateException("the device must be chosen before it is first used");
            }
            Native.useDevice(number);
        });
    }

    /** Waits for all launches, and throws if one has failed. */
    public static void synchronize() {
        run(Native::synchronize);
    }

    static <T> T get(Supplier<T> work) {
        return holding(LOCK.readLock(), () -> {
            isInUse = true;
            return work.get();
        });
    }

    static void run(Runnable work) {
        get(() -> {
            work.run();
            return null;
        });
    }

    static void alone(Runnable work) {
        holding(LOCK.writeLock(), () -> {
            work.run();
            return null;
        });
    }

    private static <T> T holding(Lock lock, Supplier<T> work) {
        Native.load();
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
