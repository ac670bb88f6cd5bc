package clport;

import java.lang.reflect.Array;
import java.util.List;

/** A texture that stays on the device until it is closed. One with an array of its own also serves as a surface. */
public final class Texture extends Resource {
    /** In the order of {@code clport_channel}. */
    public enum Channel {
        FLOAT(4), HALF(2), INT8(1), INT16(2), INT32(4), UINT8(1), UINT16(2), UINT32(4);

        private final int bytes;

        Channel(int bytes) {
            this.bytes = bytes;
        }
    }

    /** In the order of {@code clport_edge}. */
    public enum Edge { CLAMP, WRAP, MIRROR, BORDER }

    public enum Mode { FILTERED, UNIT_COORDINATES, NORMALIZED }

    /** As {@code clport_texture_form}. An axis that it lacks has the size 0. */
    public record Form(int width, int height, int depth, Channel channel, int channels, Edge edge, List<Mode> modes) {
        public Form {
            if (width < 1 || height < 0 || depth < 0 || channels < 1) {
                throw new IllegalArgumentException("a texture needs a width and a channel, and no size is negative");
            }
            modes = List.copyOf(modes);
        }

        /** One float a texel, clamped, without a filter. */
        public static Form of(int width, int height, int depth) {
            return new Form(width, height, depth, Channel.FLOAT, 1, Edge.CLAMP, List.of());
        }

        public Form withTexels(Channel kind, int count) {
            return new Form(width, height, depth, kind, count, edge, modes);
        }

        public Form with(Edge wantedEdge, Mode... wantedModes) {
            return new Form(width, height, depth, channel, channels, wantedEdge, List.of(wantedModes));
        }

        private long rowBytes() {
            return (long) width * channels * channel.bytes;
        }

        private int[] numbers() {
            int flags = modes.stream().mapToInt(mode -> 1 << mode.ordinal()).reduce(0, (a, b) -> a | b);
            return new int[] {width, height, depth, channel.ordinal(), channels, edge.ordinal(), flags};
        }

        private void requireRoom(Class<?> type, int length) {
            long rows = (long) Math.max(height, 1) * Math.max(depth, 1);
            if (DeviceArray.elementBytes(type) != channel.bytes || (long) length * channel.bytes / rowBytes() < rows) {
                throw new IllegalArgumentException(length + " elements of a " + type.getSimpleName() + " do not fill " + this);
            }
        }
    }

    final long handle;
    private final Form form;
    private final DeviceArray<?> memory;

    private Texture(Form form, DeviceArray<?> memory, long handle) {
        this.form = form;
        this.memory = memory;
        this.handle = handle;
    }

    /** Reads a device array in place: for tex1Dfetch, or for tex2D if the form has a height. */
    public static Texture over(DeviceArray<?> memory, Form form) {
        form.requireRoom(memory.type, memory.length());
        return Clport.get(() -> {
            memory.requireOpen();
            return new Texture(form, memory, Native.textureOver(form.numbers(), memory.address, form.rowBytes()));
        });
    }

    /** Holds a copy of an array of numbers, for tex1D, tex2D and tex3D. */
    public static Texture from(Object texels, Form form) {
        form.requireRoom(texels.getClass(), Array.getLength(texels));
        return Clport.get(() -> new Texture(form, null, Native.textureFrom(form.numbers(), texels)));
    }

    public void upload(Object texels) {
        copy(texels, true);
    }

    public void download(Object texels) {
        copy(texels, false);
    }

    private void copy(Object texels, boolean isUpload) {
        form.requireRoom(texels.getClass(), Array.getLength(texels));
        Clport.run(() -> {
            requireOpen();
            Native.copyTexels(handle, texels, isUpload);
        });
    }

    long surface() {
        return Clport.get(() -> {
            requireOpen();
            return Native.surfaceOf(handle);
        });
    }

    @Override
    void requireOpen() {
        super.requireOpen();
        if (memory != null) {
            memory.requireOpen();
        }
    }

    @Override
    void free() {
        Native.destroyTexture(handle);
    }

    @Override
    public void close() {
        super.close();
    }
}
