// Java's arrays and arithmetic, for the kernels that `clport offload` writes. What would throw sets `failed` and goes
// on with a harmless value. The host then discards the results, and runs the loop itself.
#ifndef CLPORT_JAVA_CUH
#define CLPORT_JAVA_CUH

#include <math.h>

// All rows have one length, and follow one another. An empty array has room for one element.
template <class T, int rank> struct java_array {
    T *items;
    int length[rank];
    bool *failed;

    __device__ java_array<T, rank - 1> operator[](int index) const
    {
        java_array<T, rank - 1> row = {items, {}, failed};
        long size = 1;
        for (int depth = 1; depth < rank; depth++)
            size *= row.length[depth - 1] = length[depth];
        if ((unsigned)index < (unsigned)length[0])
            row.items += index * size;
        else
            *failed = true;
        return row;
    }
};

template <class T> struct java_array<T, 1> {
    T *items;
    int length[1];
    bool *failed;

    __device__ T &operator[](int index) const
    {
        const bool is_inside = (unsigned)index < (unsigned)length[0];
        *failed |= !is_inside;
        return items[is_inside ? index : 0];
    }
};

// Integers wrap around, and a shift takes its count modulo the width.
#define JAVA_INTEGERS(T, U, bits)                                                                                      \
    __device__ inline T plus(T a, T b) { return (U)a + (U)b; }                                                         \
    __device__ inline T minus(T a, T b) { return (U)a - (U)b; }                                                        \
    __device__ inline T minus(T a) { return -(U)a; }                                                                   \
    __device__ inline T times(T a, T b) { return (U)a * (U)b; }                                                        \
    __device__ inline T java_shift_left(T a, int by) { return (U)a << (by & (bits - 1)); }                             \
    __device__ inline T java_shift_right(T a, int by) { return a >> (by & (bits - 1)); }                               \
    __device__ inline T java_shift_zeros(T a, int by) { return (U)a >> (by & (bits - 1)); }                            \
    __device__ inline T java_abs(T a) { return a < 0 ? minus(a) : a; }                                                 \
    __device__ inline T java_min(T a, T b) { return a < b ? a : b; }                                                   \
    __device__ inline T java_max(T a, T b) { return a > b ? a : b; }                                                   \
    __device__ inline T java_quotient(T a, T b, bool &failed)                                                          \
    {                                                                                                                  \
        failed |= b == 0;                                                                                              \
        return b == -1 ? minus(a) : a / (b == 0 || b == -1 ? 1 : b);                                                   \
    }                                                                                                                  \
    __device__ inline T java_remainder(T a, T b, bool &failed)                                                         \
    {                                                                                                                  \
        return minus(a, times(java_quotient(a, b, failed), b));                                                        \
    }                                                                                                                  \
    __device__ inline T java_floorDiv(T a, T b, bool &failed)                                                          \
    {                                                                                                                  \
        return java_quotient(a, b, failed) - ((a ^ b) < 0 && java_remainder(a, b, failed) != 0);                       \
    }                                                                                                                  \
    __device__ inline T java_floorMod(T a, T b, bool &failed)                                                          \
    {                                                                                                                  \
        return minus(a, times(java_floorDiv(a, b, failed), b));                                                        \
    }

JAVA_INTEGERS(int, unsigned, 32)
JAVA_INTEGERS(long, unsigned long, 64)

// Conversions saturate, and make 0 of NaN.
template <class T> __device__ int java_int(T x)
{
    return x != x ? 0 : x >= (T)0x1p31f ? 0x7fffffff : x <= (T)-0x1p31f ? -0x7fffffff - 1 : (int)x;
}

template <class T> __device__ long java_long(T x)
{
    return x != x ? 0 : x >= (T)0x1p63f ? 0x7fffffffffffffff : x <= (T)-0x1p63f ? -0x7fffffffffffffff - 1 : (long)x;
}

// NaN wins, and -0.0 is less than 0.0.
#define JAVA_REALS(T, Whole)                                                                                           \
    __device__ inline T java_abs(T x) { return fabs(x); }                                                              \
    __device__ inline T java_min(T a, T b) { return a != a || a < b || (a == b && signbit(a)) ? a : b; }               \
    __device__ inline T java_max(T a, T b) { return a != a || a > b || (a == b && signbit(b)) ? a : b; }               \
    __device__ inline T java_signum(T x) { return x > 0 ? 1 : x < 0 ? -1 : x; }                                        \
    __device__ inline Whole java_round(T x) { return java_##Whole(floor(x) + (x - floor(x) >= (T)0.5f)); }

JAVA_REALS(float, int)
JAVA_REALS(double, long)

__device__ inline double java_pow(double x, double y) { return fabs(x) == 1 && !isfinite(y) ? y - y : pow(x, y); }
__device__ inline double java_toRadians(double degrees) { return degrees * 0.017453292519943295; }
__device__ inline double java_toDegrees(double radians) { return radians * 57.29577951308232; }

#undef JAVA_REALS
#undef JAVA_INTEGERS

#endif
