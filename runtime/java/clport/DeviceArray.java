package clport;

import java.lang.reflect.Array;
import java.util.Map;
import java.util.Objects;

/**
 * An array that stays on the device until it is closed.
 *
 * @param <A> the Java array with such elements, such as {@code float[]}
 */
public final class DeviceArray<A> extends Resource {
    private static final Map<Class<?>, Integer> ELEMENT_BYTES = Map.of(byte[].class, 1, short[].class, 2, char[].class, 2,
        int[].class, 4, float[].class, 4, long[].class, 8, double[].class, 8);

    final Class<A> type;
    final long address;
    private final int length;
    private final long elementBytes;

    private DeviceArray(Class<A> type, int length) {
        if (length < 0) {
            throw new NegativeArraySizeException(Integer.toString(length));
        }
        this.type = type;
        this.length = length;
        elementBytes = elementBytes(type);
        address = Clport.get(() -> Native.allocate(length * elementBytes));
    }

    static int elementBytes(Class<?> type) {
        if (!ELEMENT_BYTES.containsKey(type)) {
            throw new IllegalArgumentException(type.getSimpleName() + " is no array of numbers");
        }
        return ELEMENT_BYTES.get(type);
    }

    /** For example {@code DeviceArray.zeros(float[].class, n)}. */
    public static <A> DeviceArray<A> zeros(Class<A> type, int length) {
        DeviceArray<A> made = new DeviceArray<>(type, length);
        made.clear();
        return made;
    }

    /** A copy of an array of numbers. */
    @SuppressWarnings("unchecked")
    public static <A> DeviceArray<A> of(A values) {
        elementBytes(values.getClass());
        DeviceArray<A> made = new DeviceArray<>((Class<A>) values.getClass(), Array.getLength(values));
        made.upload(values);
        return made;
    }

    public int length() {
        return length;
    }

    public void clear() {
        whileOpen(() -> Native.clear(address, length * elementBytes));
    }

    /** Overwrites the first elements. */
    public void upload(A values) {
        upload(values, 0, 0, Array.getLength(values));
    }

    public void upload(A values, int from, int to, int count) {
        copy(values, from, to, count, true);
    }

    /** Fills {@code values} with the first elements, once the launches before it have ended. */
    public void download(A values) {
        download(values, 0, 0, Array.getLength(values));
    }

    public void download(A values, int from, int to, int count) {
        copy(values, to, from, count, false);
    }

    public A toArray() {
        A values = type.cast(Array.newInstance(type.getComponentType(), length));
        download(values);
        return values;
    }

    /** Overwrites the first elements with all of another array's, on the device. */
    public void copyFrom(DeviceArray<A> other) {
        type.asSubclass(other.type);
        Objects.checkFromIndexSize(0, other.length, length);
        whileOpen(() -> {
            other.requireOpen();
            Native.copyOnDevice(address, other.address, other.length * elementBytes);
        });
    }

    private void copy(A values, int onHost, int onDevice, int count, boolean isUpload) {
        Objects.checkFromIndexSize(onHost, count, Array.getLength(type.cast(values)));
        Objects.checkFromIndexSize(onDevice, count, length);
        whileOpen(() -> Native.copy(address + onDevice * elementBytes, values, onHost * elementBytes, count * elementBytes, isUpload));
    }

    private void whileOpen(Runnable work) {
        Clport.run(() -> {
            requireOpen();
            work.run();
        });
    }

    @Override
    void free() {
        Native.free(address);
    }

    @Override
    public void close() {
        super.close();
    }
}
