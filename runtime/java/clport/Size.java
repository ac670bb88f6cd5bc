package clport;

/** The extent of a grid in blocks, or of a block in threads. */
public record Size(int x, int y, int z) {
    public Size {
        if (x < 1 || y < 1 || z < 1) {
            throw new IllegalArgumentException("a size is at least 1 on each axis: " + x + " x " + y + " x " + z);
        }
    }

    public static Size of(int x) {
        return new Size(x, 1, 1);
    }

    public static Size of(int x, int y) {
        return new Size(x, y, 1);
    }

    /** The grid of such blocks that has at least so many threads on each axis. */
    public Size covering(Size threads) {
        return new Size((threads.x - 1) / x + 1, (threads.y - 1) / y + 1, (threads.z - 1) / z + 1);
    }
}
