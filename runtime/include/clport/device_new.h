// new and delete in device code, on top of the device's malloc and free.
#ifndef CLPORT_DEVICE_NEW_H
#define CLPORT_DEVICE_NEW_H

#include <new>

#include "device_libc.h"

CLPORT_FROM("log.clh", "clport_fault($log, \"the device heap is full; raise cudaLimitMallocHeapSize\")")
__device__ void __clport_report_full_heap();

inline __device__ void *operator new(size_t size)
{
    void *block = malloc(size ? size : 1);
    if (!block)
        __clport_report_full_heap();
    return block;
}

inline __device__ void *operator new[](size_t size) { return operator new(size); }
inline __device__ void operator delete(void *block) noexcept { free(block); }
inline __device__ void operator delete[](void *block) noexcept { free(block); }
inline __device__ void operator delete(void *block, size_t size) noexcept { free(block); }
inline __device__ void operator delete[](void *block, size_t size) noexcept { free(block); }

inline __device__ void *operator new(size_t size, void *place) noexcept { return place; }
inline __device__ void *operator new[](size_t size, void *place) noexcept { return place; }
inline __device__ void operator delete(void *object, void *place) noexcept {}
inline __device__ void operator delete[](void *object, void *place) noexcept {}

#endif
