/* CUDA's vector structs and dim3, with CUDA's sizes and alignments. Valid as C99 and as C++.
 *
 * A struct becomes an OpenCL vector only where the two agree in size and alignment. That leaves out three components
 * (OpenCL pads them to four) and the 32-byte vectors (CUDA aligns them to 16). */
#ifndef CLPORT_VECTOR_TYPES_H
#define CLPORT_VECTOR_TYPES_H

/* Programs test for this name to learn whether the vector types exist. */
#define __VECTOR_TYPES_H__

#include "host_defines.h"
#include "clport/device_annotations.h"

#define CLPORT_VECTOR(name, attributes, ...)                                                                           \
    struct attributes name {                                                                                           \
        __VA_ARGS__;                                                                                                   \
    };                                                                                                                 \
    typedef struct name name;

#define CLPORT_ALIGNED(bytes) __attribute__((aligned(bytes)))

#define CLPORT_VECTORS_TO_3(name, T, opencl)                                                                           \
    CLPORT_VECTOR(name##1, , T x)                                                                                      \
    CLPORT_VECTOR(name##2, CLPORT_ALIGNED(2 * sizeof(T)) CLPORT_AS(opencl "2"), T x, y)                                \
    CLPORT_VECTOR(name##3, , T x, y, z)

#define CLPORT_NARROW_VECTORS(name, T)                                                                                 \
    CLPORT_VECTORS_TO_3(name, T, #name)                                                                                \
    CLPORT_VECTOR(name##4, CLPORT_ALIGNED(4 * sizeof(T)) CLPORT_AS(#name "4"), T x, y, z, w)

#define CLPORT_WIDE_VECTORS(name, T, opencl)                                                                           \
    CLPORT_VECTORS_TO_3(name, T, opencl)                                                                               \
    CLPORT_VECTOR(name##4, CLPORT_ALIGNED(16), T x, y, z, w)                                                           \
    CLPORT_VECTOR(name##4_16a, CLPORT_ALIGNED(16), T x, y, z, w)                                                       \
    CLPORT_VECTOR(name##4_32a, CLPORT_ALIGNED(32), T x, y, z, w)

CLPORT_NARROW_VECTORS(char, signed char)
CLPORT_NARROW_VECTORS(uchar, unsigned char)
CLPORT_NARROW_VECTORS(short, short)
CLPORT_NARROW_VECTORS(ushort, unsigned short)
CLPORT_NARROW_VECTORS(int, int)
CLPORT_NARROW_VECTORS(uint, unsigned int)
CLPORT_NARROW_VECTORS(float, float)
CLPORT_WIDE_VECTORS(long, long, "long")
CLPORT_WIDE_VECTORS(ulong, unsigned long, "ulong")
CLPORT_WIDE_VECTORS(longlong, long long, "long")
CLPORT_WIDE_VECTORS(ulonglong, unsigned long long, "ulong")
CLPORT_WIDE_VECTORS(double, double, "double")

#undef CLPORT_WIDE_VECTORS
#undef CLPORT_NARROW_VECTORS
#undef CLPORT_VECTORS_TO_3
#undef CLPORT_ALIGNED
#undef CLPORT_VECTOR

#if defined(__cplusplus) && __cplusplus >= 201103L
#define CLPORT_DIM3_METHOD __host__ __device__ constexpr
#else
#define CLPORT_DIM3_METHOD __host__ __device__
#endif

/* The extent of a grid or a block. A component that is left out is 1. */
struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    CLPORT_DIM3_METHOD dim3(unsigned int nx = 1, unsigned int ny = 1, unsigned int nz = 1) : x(nx), y(ny), z(nz) {}
    CLPORT_DIM3_METHOD dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
#if __cplusplus >= 201103L
    CLPORT_DIM3_METHOD operator uint3() const { return uint3{x, y, z}; }
#else
    CLPORT_DIM3_METHOD operator uint3() const
    {
        uint3 size = {x, y, z};
        return size;
    }
#endif
#endif
};
typedef struct dim3 dim3;

#undef CLPORT_DIM3_METHOD

#endif
