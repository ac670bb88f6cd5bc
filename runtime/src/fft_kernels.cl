// The kernels of fft_plans.cpp, which turns them into a string and puts the types R and R2 before them. They move
// numbers between a program's layout and a packed complex array. `sizes` has the three sizes and the batch, and
// `strides` the distances along those in the program's elements.

// clang-format off
CLPORT_KERNELS(LAYOUT_KERNELS,

static long4 indices(long i, long4 sizes)
{
    const long row = i / sizes.x, plane = row / sizes.y;
    return (long4)(i - row * sizes.x, row - plane * sizes.y, plane % sizes.z, plane / sizes.z);
}

static long place(long4 at, long4 strides, long offset)
{
    return offset + at.x * strides.x + at.y * strides.y + at.z * strides.z + at.w * strides.w;
}

// A form is 0 for complex numbers, 1 for reals, and 2 for the half of a spectrum from which the rest follows.
__kernel void pack(__global R2 *packed, __global R *data, long offset, long4 sizes, long4 strides, int form)
{
    const long i = get_global_id(0);
    long4 at = indices(i, sizes);
    if (at.w >= sizes.w)
        return;
    const bool is_mirrored = form == 2 && at.x > sizes.x / 2;
    if (is_mirrored)
        at = (long4)(sizes.x - at.x, at.y ? sizes.y - at.y : 0, at.z ? sizes.z - at.z : 0, at.w);
    const long from = place(at, strides, offset);
    const R2 value = form == 1 ? (R2)(data[from], 0) : vload2(from, data);
    packed[i] = is_mirrored ? (R2)(value.x, -value.y) : value;
}

__kernel void unpack(__global R2 *packed, __global R *data, long offset, long4 sizes, long4 strides, int form)
{
    const long i = get_global_id(0);
    const long4 at = indices(i, sizes);
    if (at.w >= sizes.w || (form == 2 && at.x > sizes.x / 2))
        return;
    if (form == 1)
        data[place(at, strides, offset)] = packed[i].x;
    else
        vstore2(packed[i], place(at, strides, offset), data);
}

)
