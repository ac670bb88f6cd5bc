// The kernels that the runtime launches for itself. service.cpp includes this file and turns each group into a string,
// so a group cannot hold preprocessor lines.

// clang-format off
CLPORT_KERNELS(MEMORY_KERNELS,

// NVIDIA's get_global_id wraps around at 2^32.
static ulong wide_id(void) { return (ulong)get_group_id(0) * get_local_size(0) + get_local_id(0); }

__kernel void read_address(__global char *buffer, __global ulong *address) { *address = (ulong)buffer; }

// One work-item for each aligned 16 bytes that the range touches.
__kernel void fill(__global uchar *buffer, ulong start, ulong end, uint word)
{
    const ulong first = (start / 16 + wide_id()) * 16;
    if (first >= start && first + 16 <= end)
        *(__global uint4 *)(buffer + first) = (uint4)(word);
    else
        for (ulong i = max(first, start); i < min(first + 16, end); i++)
            buffer[i] = (uchar)word;
}

// For raw addresses. One work-item for each `unit` bytes, a size that divides both addresses.
__kernel void copy(ulong to, ulong from, ulong bytes, uint unit)
{
    const ulong first = wide_id() * unit;
    if (first + unit > bytes || unit == 1)
        for (ulong i = first; i < min(first + unit, bytes); i++)
            *(__global uchar *)(to + i) = *(__global const uchar *)(from + i);
    else if (unit == 16)
        *(__global uint4 *)(to + first) = *(__global const uint4 *)(from + first);
    else
        *(__global uint *)(to + first) = *(__global const uint *)(from + first);
}

// In these two, each work-item takes every get_global_size(0)th byte of the rectangle.
__kernel void fill_rows(__global uchar *to, ulong start, ulong pitch, ulong width, ulong bytes, uint value)
{
    for (ulong i = get_global_id(0); i < bytes; i += get_global_size(0))
        to[start + i / width * pitch + i % width] = (uchar)value;
}

__kernel void copy_rows(__global uchar *to, ulong to_start, ulong to_pitch, __global const uchar *from,
                        ulong from_start, ulong from_pitch, ulong width, ulong bytes)
{
    for (ulong i = get_global_id(0); i < bytes; i += get_global_size(0))
        to[to_start + i / width * to_pitch + i % width] = from[from_start + i / width * from_pitch + i % width];
}

)

// Given a raw address and a null one, proves that both arrived.
CLPORT_KERNELS(RAW_ADDRESS_TEST,

__kernel void test(__global ulong *inside, __global ulong *null) { *inside = (ulong)inside + (null == 0); }

)

// Each work-item writes to private, local or global memory through a global pointer, and after a barrier looks for the
// value both ways.
CLPORT_KERNELS(FLAT_MEMORY_TEST,

__kernel void test(__global uint *scratch, __global uint *failures)
{
    __local uint shared[8];
    uint own[2] = {0, 0};
    const uint id = get_local_id(0);
    const ulong spaces[3] = {(ulong)&own[id % 2], (ulong)&shared[id], (ulong)&scratch[id]};
    __global uint *target = (__global uint *)spaces[id % 3];
    *target = 100 + id;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint direct = id % 3 == 0 ? own[id % 2] : id % 3 == 1 ? shared[id] : scratch[id];
    if (direct != 100 + id || *target != 100 + id)
        atomic_inc(failures);
}

)
// clang-format on
