package clport;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * For the host code that {@code clport offload} writes: one run of a marked block. If it cannot begin or end, the arrays
 * are as they were before it, and the JVM runs the block itself.
 */
public final class Offload {
    public enum Use { IN, OUT, INOUT, TEMPORARY }

    /** An array of the block. */
    public static final class Items {
        private final String name;
        private final Use use;
        private final Rows rows;
        private Resident copy;

        private Items(String name, Use use, Rows rows) {
            this.name = name;
            this.use = use;
            this.rows = rows;
        }

        public int length(int depth) {
            return depth < rows.lengths.length ? rows.lengths[depth] : 0;
        }

        /** The device holds bytes, whose type only the kernel knows. */
        @SuppressWarnings("unchecked")
        public <A> DeviceArray<A> device() {
            return (DeviceArray<A>) copy.device;
        }
    }

    /** The least and the greatest of some subscripts. */
    public static final class Span {
        private long least = Long.MAX_VALUE, greatest = Long.MIN_VALUE;

        public void widen(long index) {
            least = Math.min(least, index);
            greatest = Math.max(greatest, index);
        }
    }

    private static final class State {
        final List<Resident> resident = new ArrayList<>();
        final List<Number> results = new ArrayList<>();
        final Set<String> warned = new HashSet<>();
    }

    private static final ThreadLocal<State> STATE = ThreadLocal.withInitial(State::new);
    private static final String SETTING = System.getenv().getOrDefault("CLPORT_OFFLOAD", "");
    private static int chosenDevice = -1;

    private final String place;
    private final int device;
    private final boolean keeps;
    private final List<Items> arrays = new ArrayList<>();
    private final List<DeviceArray<?>> scratch = new ArrayList<>();
    private DeviceArray<int[]> failure;
    private String objection;

    /** A negative device is the usual one. If it {@code keeps} them, the arrays stay on the device afterwards. */
    public Offload(String place, int device, boolean keeps) {
        this.place = place;
        this.device = device;
        this.keeps = keeps;
        STATE.get().results.clear();
    }

    static void log(String message) {
        if (SETTING.contains("log")) {
            System.err.println("clport: " + message);
        }
    }

    /** Copies back what this thread's blocks have left on the device, and gives false. */
    public static boolean release() {
        List<Resident> resident = STATE.get().resident;
        while (!resident.isEmpty()) {
            resident.remove(resident.size() - 1).release();
        }
        return false;
    }

    public Items use(String name, Object array, Use use) {
        Resident known = STATE.get().resident.stream().filter(it -> it.rows.array == array).findAny().orElse(null);
        Items items = new Items(name, use, known == null ? new Rows(array) : known.rows);
        for (Items other : arrays) {
            if ((use != Use.IN || other.use != Use.IN) && items.rows.meets(other.rows)) {
                objection = "`" + name + "` overlaps `" + other.name + "`";
            }
        }
        if (items.rows.flaw != null || use != Use.IN && items.rows.repeats) {
            objection = "`" + name + "` " + (items.rows.flaw == null ? "has the same row twice" : items.rows.flaw);
        }
        arrays.add(items);
        return items;
    }

    public void limit(Span subscripts, long row, String array) {
        if (subscripts.least <= subscripts.greatest && subscripts.greatest - subscripts.least >= Math.abs(row)) {
            objection = "the rows of `" + array + "` overlap";
        }
    }

    private boolean stayOnHost(String why) {
        String message = place + " runs on the host: " + why;
        release();
        if (SETTING.contains("require")) {
            throw new ClportException(ClportException.Reason.FAILED, message);
        }
        if (STATE.get().warned.add(place) || SETTING.contains("log")) {
            System.err.println("clport: " + message);
        }
        return false;
    }

    private static synchronized void choose(int device) {
        if (device >= 0 && device != chosenDevice) {
            Clport.useDevice(device);
            chosenDevice = device;
        }
    }

    public boolean begin() {
        if (objection != null) {
            return stayOnHost(objection);
        }
        List<Resident> resident = STATE.get().resident;
        if (arrays.stream().anyMatch(it -> resident.stream().anyMatch(copy -> copy.rows != it.rows && copy.rows.meets(it.rows)))) {
            release();
        }
        try {
            choose(device);
            Clport.deviceCount();
            for (Items it : arrays) {
                it.copy = resident.stream().filter(copy -> copy.rows.array == it.rows.array).findAny().orElse(null);
                if (it.copy == null) {
                    resident.add(it.copy = new Resident(it.name, it.rows, it.use == Use.IN || it.use == Use.INOUT));
                }
            }
        } catch (ClportException error) {
            return stayOnHost(error.getMessage());
        }
        log(place + " runs on the device");
        return true;
    }

    public <A> DeviceArray<A> scratch(Class<A> type, long count) {
        DeviceArray<A> made = DeviceArray.zeros(type, Math.toIntExact(count));
        scratch.add(made);
        return made;
    }

    /** Where kernels say that they have met what would throw. From here on, what they write can be taken back. */
    public DeviceArray<int[]> failure() {
        if (failure == null) {
            failure = scratch(int[].class, 1);
            arrays.stream().filter(it -> it.use != Use.IN).forEach(it -> it.copy.save());
        }
        return failure;
    }

    public boolean end() {
        boolean hasFailed = failure != null && failure.toArray()[0] != 0;
        scratch.forEach(DeviceArray::close);
        for (Items it : arrays) {
            if (it.use == Use.TEMPORARY) {
                STATE.get().resident.remove(it.copy);
                it.copy.release();
            } else if (it.use != Use.IN) {
                it.copy.settle(!hasFailed);
            }
        }
        if (hasFailed || !keeps) {
            release();
        }
        if (hasFailed) {
            log(place + " runs on the host: it throws");
        }
        return !hasFailed;
    }

    /** Results are given in the order of their slots. */
    public void give(int slot, long value) {
        STATE.get().results.add(slot, value);
    }

    public void give(int slot, double value) {
        STATE.get().results.add(slot, value);
    }

    public static long integer(int slot) {
        return STATE.get().results.get(slot).longValue();
    }

    public static double real(int slot) {
        return STATE.get().results.get(slot).doubleValue();
    }

    // The rest does what its namesakes in clport_offload.h do.

    public static Size grid(Size block, long x, long y, long z, long most) {
        long room = most == 0 ? 1L << 40 : most / countThreads(Size.of(1), block);
        int across = blocks(x, block.x(), Math.min(room, 1 << 20));
        int down = blocks(y, block.y(), Math.min(room / across, 65535));
        return new Size(across, down, blocks(z, block.z(), Math.min(room / across / down, 65535)));
    }

    private static int blocks(long threads, int side, long most) {
        return (int) Math.max(1, Math.min((threads - 1) / side + 1, most));
    }

    public static long countThreads(Size grid, Size block) {
        return (long) grid.x() * grid.y() * grid.z() * block.x() * block.y() * block.z();
    }

    public static long countTrips(long first, long end, long step, boolean rises) {
        long distance = rises ? end - first : first - end, stride = rises ? step : -step;
        return distance > 0 && stride > 0 ? (distance - 1) / stride + 1 : 0;
    }

    public static long leap(long trips) {
        return Math.max(trips - 1, 1);
    }

    public static long quotient(long a, long b) {
        return b == 0 ? 0 : a / b;
    }

    public static long wrap(long value, int bits, boolean isSigned) {
        return isSigned ? value << (64 - bits) >> (64 - bits) : value << (64 - bits) >>> (64 - bits);
    }
}
