package clport;

import java.io.File;
import java.net.URISyntaxException;
import java.security.CodeSource;

/** The JNI library of the chosen back end. Its callers have checked every size and index. */
final class Native {
    private static volatile boolean isLoaded;

    private Native() {}

    static void load() {
        if (!isLoaded) {
            loadOnce();
        }
    }

    private static synchronized void loadOnce() {
        String backEnd = System.getProperty("clport.backend", "opencl");
        if (!backEnd.equals("opencl") && !backEnd.equals("cuda")) {
            throw missing("clport.backend is `" + backEnd + "`, and must be `opencl` or `cuda`");
        }
        String name = "clport_jni_" + backEnd;
        File beside = new File(jarFolder(), System.mapLibraryName(name));
        try {
            if (beside.isAbsolute() && beside.isFile()) {
                System.load(beside.getPath());
            } else {
                System.loadLibrary(name);
            }
        } catch (UnsatisfiedLinkError error) {
            throw missing("the " + backEnd + " back end cannot be loaded: " + error.getMessage() + ". " + beside.getName()
                + " must lie beside clport.jar or on java.library.path, and its driver must be installed.");
        }
        isLoaded = true;
    }

    private static ClportException missing(String message) {
        return new ClportException(ClportException.Reason.NO_BACK_END, message);
    }

    private static File jarFolder() {
        CodeSource source = Native.class.getProtectionDomain().getCodeSource();
        try {
            return source == null ? null : new File(source.getLocation().toURI()).getParentFile();
        } catch (URISyntaxException | IllegalArgumentException notAFile) {
            return null;
        }
    }

    static native String backEnd();
    static native int deviceCount();
    static native String deviceName();
    static native void useDevice(int number);
    static native void synchronize();

    static native long allocate(long bytes);
    static native void free(long address);
    static native void clear(long address, long bytes);
    static native void copy(long address, Object array, long offset, long bytes, boolean isUpload);
    static native void copyOnDevice(long to, long from, long bytes);

    static native long textureOver(int[] form, long address, long pitch);
    static native long textureFrom(int[] form, Object array);
    static native void copyTexels(long texture, Object array, boolean isUpload);
    static native long surfaceOf(long texture);
    static native void destroyTexture(long texture);

    static native long createModule(int version, byte[][][] lists);
    static native void launch(long module, int symbol, int[] shape, boolean waits, byte[] arguments, int[] offsets);
    static native void copyVariable(long module, int symbol, byte[] value, boolean isUpload);
    static native void bind(long module, int symbol, long handle);
}
