// What cuBLAS's kernels share. blas_launch.cpp puts the types R and R2 and the flag COMPLEX before it. An operand is a
// buffer and its layout: offset, the two strides, and 1 to conjugate or -1 if it is null.

// clang-format off
CLPORT_KERNELS(OPERANDS,

static R2 get(__global const R *p, long4 layout, long i, long j)
{
    const long at = layout.x + i * layout.y + j * layout.z;
    return COMPLEX ? (R2)(p[2 * at], layout.w ? -p[2 * at + 1] : p[2 * at + 1]) : (R2)(p[at], 0);
}

static void put(__global R *p, long4 layout, long i, long j, R2 value)
{
    const long at = layout.x + i * layout.y + j * layout.z;
    if (COMPLEX)
        vstore2(value, at, p);
    else
        p[at] = value.x;
}

static R2 times(R2 a, R2 b) { return COMPLEX ? (R2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x) : (R2)(a.x * b.x, 0); }

)
