package clport;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** For generated classes: values as kernels lay them out, and the arrays and textures that they refer to. */
public final class Bytes {
    public interface Writer<T> {
        void write(T item, Bytes bytes, int at);
    }

    public interface Reader<T> {
        T read(Bytes bytes, int at);
    }

    final ByteBuffer buffer;
    final List<Resource> resources = new ArrayList<>();

    public Bytes(int size) {
        this(new byte[size]);
    }

    private Bytes(byte[] packed) {
        buffer = ByteBuffer.wrap(packed).order(ByteOrder.nativeOrder());
    }

    public static int fitting(int length, int room) {
        if (length > room) {
            throw new IllegalArgumentException(length + " elements do not fit an array of " + room);
        }
        return length;
    }

    public static <T> byte[] pack(T[] items, int size, Writer<T> writer) {
        Bytes bytes = new Bytes(Math.multiplyExact(items.length, size));
        for (int i = 0; i < items.length; i++) {
            writer.write(items[i], bytes, i * size);
        }
        return bytes.buffer.array();
    }

    public static <T> T[] unpack(byte[] packed, int size, IntFunction<T[]> create, Reader<T> reader) {
        Bytes bytes = new Bytes(packed);
        T[] items = create.apply(packed.length / size);
        java.util.Arrays.setAll(items, i -> reader.read(bytes, i * size));
        return items;
    }

    public void put(int at, DeviceArray<?> array) {
        refer(at, array, array == null ? 0 : array.address);
    }

    public void put(int at, Texture texture) {
        refer(at, texture, texture.handle);
    }

    public void putSurface(int at, Texture texture) {
        refer(at, texture, texture.surface());
    }

    private void refer(int at, Resource resource, long value) {
        put(at, value);
        if (resource != null) {
            resources.add(resource);
        }
    }

    public void put(int at, boolean value) { buffer.put(at, (byte) (value ? 1 : 0)); }
    public void put(int at, byte value) { buffer.put(at, value); }
    public void put(int at, short value) { buffer.putShort(at, value); }
    public void put(int at, int value) { buffer.putInt(at, value); }
    public void put(int at, long value) { buffer.putLong(at, value); }
    public void put(int at, float value) { buffer.putFloat(at, value); }
    public void put(int at, double value) { buffer.putDouble(at, value); }

    public boolean booleanAt(int at) { return buffer.get(at) != 0; }
    public byte byteAt(int at) { return buffer.get(at); }
    public short shortAt(int at) { return buffer.getShort(at); }
    public int intAt(int at) { return buffer.getInt(at); }
    public long longAt(int at) { return buffer.getLong(at); }
    public float floatAt(int at) { return buffer.getFloat(at); }
    public double doubleAt(int at) { return buffer.getDouble(at); }
}
