/* make_float4 and its siblings, one for each struct in vector_types.h. Valid as C99 and as C++.
 *
 * Where the struct becomes an OpenCL vector, a call becomes a vector literal. */
#ifndef CLPORT_VECTOR_FUNCTIONS_H
#define CLPORT_VECTOR_FUNCTIONS_H

#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define CLPORT_MAKE(name, annotation, parameters, ...)                                                                 \
    annotation static __inline__ __host__ __device__ name make_##name parameters                                       \
    {                                                                                                                  \
        name vector = {__VA_ARGS__};                                                                                   \
        return vector;                                                                                                 \
    }

#define CLPORT_MAKE_TO_3(name, T, opencl)                                                                              \
    CLPORT_MAKE(name##1, , (T x), x)                                                                                   \
    CLPORT_MAKE(name##2, CLPORT_AS("(" opencl "2)($0, $1)"), (T x, T y), x, y)                                         \
    CLPORT_MAKE(name##3, , (T x, T y, T z), x, y, z)

#define CLPORT_MAKE_NARROW(name, T)                                                                                    \
    CLPORT_MAKE_TO_3(name, T, #name)                                                                                   \
    CLPORT_MAKE(name##4, CLPORT_AS("(" #name "4)($0, $1, $2, $3)"), (T x, T y, T z, T w), x, y, z, w)

#define CLPORT_MAKE_WIDE(name, T, opencl)                                                                              \
    CLPORT_MAKE_TO_3(name, T, opencl)                                                                                  \
    CLPORT_MAKE(name##4, , (T x, T y, T z, T w), x, y, z, w)                                                           \
    CLPORT_MAKE(name##4_16a, , (T x, T y, T z, T w), x, y, z, w)                                                       \
    CLPORT_MAKE(name##4_32a, , (T x, T y, T z, T w), x, y, z, w)

CLPORT_MAKE_NARROW(char, signed char)
CLPORT_MAKE_NARROW(uchar, unsigned char)
CLPORT_MAKE_NARROW(short, short)
CLPORT_MAKE_NARROW(ushort, unsigned short)
CLPORT_MAKE_NARROW(int, int)
CLPORT_MAKE_NARROW(uint, unsigned int)
CLPORT_MAKE_NARROW(float, float)
CLPORT_MAKE_WIDE(long, long, "long")
CLPORT_MAKE_WIDE(ulong, unsigned long, "ulong")
CLPORT_MAKE_WIDE(longlong, long long, "long")
CLPORT_MAKE_WIDE(ulonglong, unsigned long long, "ulong")
CLPORT_MAKE_WIDE(double, double, "double")

#undef CLPORT_MAKE_WIDE
#undef CLPORT_MAKE_NARROW
#undef CLPORT_MAKE_TO_3
#undef CLPORT_MAKE

#endif
