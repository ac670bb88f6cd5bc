// For the kernels that `clport offload` writes: how the trips of a loop are shared among threads.
#ifndef CLPORT_LOOPS_CUH
#define CLPORT_LOOPS_CUH

#include <math.h>

// A thread's first trip on an axis, and the distance to its next.
#define CLPORT_THREAD(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)
#define CLPORT_THREADS(axis) (gridDim.axis * blockDim.axis)

// Of a loop that stops short of `end`.
__device__ inline long clport_trips(long first, long end, long step)
{
    const long distance = step > 0 ? end - first : first - end, stride = step > 0 ? step : -step;
    return distance > 0 ? (distance - 1) / stride + 1 : 0;
}

__device__ inline long clport_thread_number()
{
    return ((long)CLPORT_THREAD(z) * CLPORT_THREADS(y) + CLPORT_THREAD(y)) * CLPORT_THREADS(x) + CLPORT_THREAD(x);
}

// What the C library's isinf gives.
__device__ inline int clport_infinity_sign(double x) { return !isinf(x) ? 0 : x < 0 ? -1 : 1; }

#endif
