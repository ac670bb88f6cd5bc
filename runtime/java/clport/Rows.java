package clport;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** An array of any rank as its innermost rows, which the device holds one after another. */
final class Rows {
    final Object array;
    final int[] lengths;
    final boolean repeats;
    /** Why the device cannot hold it, or null. */
    String flaw;

    private final List<Object> rows = new ArrayList<>();
    private final Set<Object> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
    private final int elementBytes;

    Rows(Object array) {
        this.array = array;
        String type = array == null ? "[B" : array.getClass().getName();
        lengths = new int[type.length() - 1];
        elementBytes = 1 << "ZBSCIFJD".indexOf(type.charAt(lengths.length)) / 2;
        Arrays.fill(lengths, -1);
        gather(array, 0);
        Arrays.setAll(lengths, depth -> Math.max(lengths[depth], 0));
        distinct.addAll(rows);
        repeats = distinct.size() < rows.size();
        if (Arrays.stream(lengths).asDoubleStream().map(it -> Math.max(it, 1)).reduce(elementBytes, (a, b) -> a * b) > 2e9) {
            flaw = "has more than 2 GB";
        }
    }

    private void gather(Object part, int depth) {
        if (part == null || lengths[depth] >= 0 && lengths[depth] != Array.getLength(part)) {
            flaw = part == null ? "is or holds null" : "has rows of several lengths";
            return;
        }
        lengths[depth] = Array.getLength(part);
        if (part instanceof Object[] inner) {
            Arrays.stream(inner).forEach(it -> gather(it, depth + 1));
        } else {
            rows.add(part);
        }
    }

    boolean meets(Rows other) {
        return !Collections.disjoint(distinct, other.distinct);
    }

    /** A kernel that fails may touch one element of each empty axis. */
    int bytes() {
        return Arrays.stream(lengths).map(it -> Math.max(it, 1)).reduce(elementBytes, (a, b) -> a * b);
    }

    byte[] pack() {
        byte[] packed = new byte[bytes()];
        int width = lengths[lengths.length - 1];
        for (int row = 0; row < rows.size(); row++) {
            move(packed, row, 0, width, true);
        }
        return packed;
    }

    /** Takes the elements that differ from {@code earlier}, or all if that is null. Other threads may own the rest. */
    void unpack(byte[] packed, byte[] earlier) {
        int width = lengths[lengths.length - 1];
        for (int row = 0; row < rows.size(); row++) {
            for (int first = 0, end; first < width; first = end + 1) {
                for (end = first; end < width && (earlier == null || differs(packed, earlier, row * width + end)); end++) {}
                if (end > first) {
                    move(packed, row, first, end - first, false);
                }
            }
        }
    }

    private boolean differs(byte[] packed, byte[] earlier, int element) {
        int start = element * elementBytes, end = start + elementBytes;
        return !Arrays.equals(packed, start, end, earlier, start, end);
    }

    private void move(byte[] packed, int row, int first, int count, boolean packs) {
        int start = (row * lengths[lengths.length - 1] + first) * elementBytes;
        ByteBuffer bytes = ByteBuffer.wrap(packed, start, count * elementBytes).order(ByteOrder.nativeOrder());
        Object items = rows.get(row);
        if (items instanceof boolean[] it) {
            for (int at = 0; at < count; at++) {
                if (packs) {
                    packed[start + at] = (byte) (it[first + at] ? 1 : 0);
                } else {
                    it[first + at] = packed[start + at] != 0;
                }
            }
        } else if (packs) {
            put(bytes, items, count);
        } else {
            get(bytes, items, first, count);
        }
    }

    private static void put(ByteBuffer bytes, Object items, int count) {
        if (items instanceof byte[] it) bytes.put(it, 0, count);
        if (items instanceof short[] it) bytes.asShortBuffer().put(it, 0, count);
        if (items instanceof char[] it) bytes.asCharBuffer().put(it, 0, count);
        if (items instanceof int[] it) bytes.asIntBuffer().put(it, 0, count);
        if (items instanceof float[] it) bytes.asFloatBuffer().put(it, 0, count);
        if (items instanceof long[] it) bytes.asLongBuffer().put(it, 0, count);
        if (items instanceof double[] it) bytes.asDoubleBuffer().put(it, 0, count);
    }

    private static void get(ByteBuffer bytes, Object items, int first, int count) {
        if (items instanceof byte[] it) bytes.get(it, first, count);
        if (items instanceof short[] it) bytes.asShortBuffer().get(it, first, count);
        if (items instanceof char[] it) bytes.asCharBuffer().get(it, first, count);
        if (items instanceof int[] it) bytes.asIntBuffer().get(it, first, count);
        if (items instanceof float[] it) bytes.asFloatBuffer().get(it, first, count);
        if (items instanceof long[] it) bytes.asLongBuffer().get(it, first, count);
        if (items instanceof double[] it) bytes.asDoubleBuffer().get(it, first, count);
    }
}
