// The device's share of the C library, apart from maths: printf, assert, the heap, memcpy, memset and clock.
#ifndef CLPORT_DEVICE_LIBC_H
#define CLPORT_DEVICE_LIBC_H

#include <stddef.h>

#include "device_annotations.h"

extern "C" CLPORT_AS("@printf") __device__ int printf(const char *format, ...);

// What the C library's assert macro calls.
CLPORT_AS("@assert")
__device__ void __assert_fail(const char *condition, const char *file, unsigned line, const char *function);

CLPORT_FROM("heap.clh", "clport_malloc($heap, $0)") __device__ void *malloc(size_t size);
CLPORT_FROM("heap.clh", "clport_free($heap, $0)") __device__ void free(void *block);

CLPORT_FROM("clock.clh", "clport_clock") __device__ long clock();

inline __device__ void *memcpy(void *to, const void *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((unsigned char *)to)[i] = ((const unsigned char *)from)[i];
    return to;
}

inline __device__ void *memset(void *to, int value, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((unsigned char *)to)[i] = (unsigned char)value;
    return to;
}

#endif
