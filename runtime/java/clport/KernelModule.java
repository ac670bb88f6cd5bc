package clport;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** For generated classes: the kernels of one source file, as {@code clport_module} holds them. */
public final class KernelModule {
    private final int version;
    private final String[][] lists;
    // What each variable and reference was last given. A kernel that receives one needs all of that to be open.
    private final Map<Integer, List<Resource>> given = new ConcurrentHashMap<>();
    private long handle;

    /** A character of these strings stands for one byte. */
    public KernelModule(int version, String name, String digest, String[] opencl, String[] ptx, String[] cuda,
        String[] nvrtcOptions, String[] symbols) {
        this.version = version;
        lists = new String[][] {{name, digest}, opencl, ptx, cuda, nvrtcOptions, symbols};
    }

    private synchronized long handle() {
        if (handle == 0) {
            handle = Native.createModule(version, Arrays.stream(lists).map(KernelModule::encoded).toArray(byte[][][] ::new));
        }
        return handle;
    }

    private static byte[][] encoded(String[] list) {
        return Arrays.stream(list).map(text -> text.getBytes(StandardCharsets.ISO_8859_1)).toArray(byte[][] ::new);
    }

    public void launch(int symbol, Size grid, Size block, int sharedBytes, boolean waits, Bytes arguments, int[] offsets,
        int... receives) {
        if (sharedBytes < 0) {
            throw new IllegalArgumentException("the size of the shared memory is negative");
        }
        int[] shape = {grid.x(), grid.y(), grid.z(), block.x(), block.y(), block.z(), sharedBytes};
        Clport.run(() -> {
            arguments.resources.forEach(Resource::requireOpen);
            for (int variable : receives) {
                given.getOrDefault(variable, List.of()).forEach(Resource::requireOpen);
            }
            Native.launch(handle(), symbol, shape, waits, arguments.buffer.array(), offsets);
        });
    }

    public void write(int symbol, Bytes value) {
        give(symbol, value, () -> Native.copyVariable(handle(), symbol, value.buffer.array(), true));
    }

    public Bytes read(int symbol, int size) {
        Bytes value = new Bytes(size);
        Clport.run(() -> Native.copyVariable(handle(), symbol, value.buffer.array(), false));
        return value;
    }

    public void bind(int symbol, Texture texture, boolean isSurface) {
        Bytes value = new Bytes(8);
        value.resources.add(texture);
        give(symbol, value, () -> Native.bind(handle(), symbol, isSurface ? texture.surface() : texture.handle));
    }

    private void give(int symbol, Bytes value, Runnable work) {
        Clport.run(() -> {
            value.resources.forEach(Resource::requireOpen);
            work.run();
            given.put(symbol, value.resources);
        });
    }
}
