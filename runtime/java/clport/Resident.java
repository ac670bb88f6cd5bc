package clport;

/** The copy of a Java array that marked blocks have on the device. */
final class Resident {
    final Rows rows;
    DeviceArray<byte[]> device;

    private final byte[] uploaded;
    private DeviceArray<byte[]> saved;
    private boolean isDirty;

    Resident(String name, Rows rows, boolean isRead) {
        this.rows = rows;
        uploaded = isRead ? rows.pack() : null;
        device = isRead ? DeviceArray.of(uploaded) : DeviceArray.zeros(byte[].class, rows.bytes());
        if (isRead) {
            Offload.log(uploaded.length + " bytes to the device for " + name);
        }
    }

    /** Keeps results that only the device has, before a kernel that may fail writes over them. */
    void save() {
        if (isDirty) {
            saved = DeviceArray.zeros(byte[].class, device.length());
            saved.copyFrom(device);
        }
    }

    /** After a kernel has written it. If that failed, only {@link #release} may follow. */
    void settle(boolean hasWorked) {
        isDirty |= hasWorked;
        if (saved != null) {
            (hasWorked ? saved : device).close();
            device = hasWorked ? device : saved;
            saved = null;
        }
    }

    void release() {
        if (isDirty) {
            rows.unpack(device.toArray(), uploaded);
            Offload.log(device.length() + " bytes back to the host");
        }
        device.close();
    }
}
