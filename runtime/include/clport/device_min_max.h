// CUDA's min and max, for the host and the device.
//
// Mixed signedness compares as unsigned, and mixed precision as double. A NaN loses to a number, as with fmin. These
// are not templates, so that they win over std::min after `using namespace std`.
#ifndef CLPORT_DEVICE_MIN_MAX_H
#define CLPORT_DEVICE_MIN_MAX_H

#include <math.h>

#include "../host_defines.h"
#include "device_annotations.h"

#define CLPORT_INTEGER_PAIR(prefix, Result, A, B, arguments)                                                           \
    CLPORT_AS("min" arguments) inline __host__ __device__ Result prefix##min(A a, B b)                                 \
    {                                                                                                                  \
        return (Result)a < (Result)b ? (Result)a : (Result)b;                                                          \
    }                                                                                                                  \
    CLPORT_AS("max" arguments) inline __host__ __device__ Result prefix##max(A a, B b)                                 \
    {                                                                                                                  \
        return (Result)a > (Result)b ? (Result)a : (Result)b;                                                          \
    }

#define CLPORT_INTEGER_PAIRS(T, opencl_unsigned)                                                                       \
    CLPORT_INTEGER_PAIR(, T, T, T, "")                                                                                 \
    CLPORT_INTEGER_PAIR(, unsigned T, unsigned T, unsigned T, "")                                                      \
    CLPORT_INTEGER_PAIR(, unsigned T, T, unsigned T, "((" opencl_unsigned ")$0, $1)")                                  \
    CLPORT_INTEGER_PAIR(, unsigned T, unsigned T, T, "($0, (" opencl_unsigned ")$1)")

#define CLPORT_REAL_PAIR(Result, A, B, arguments)                                                                      \
    CLPORT_AS("fmin" arguments) inline __host__ __device__ Result min(A a, B b) { return fmin((Result)a, (Result)b); } \
    CLPORT_AS("fmax" arguments) inline __host__ __device__ Result max(A a, B b) { return fmax((Result)a, (Result)b); }

CLPORT_INTEGER_PAIRS(int, "uint")
CLPORT_INTEGER_PAIRS(long, "ulong")
CLPORT_INTEGER_PAIRS(long long, "ulong")
CLPORT_INTEGER_PAIR(u, unsigned, unsigned, unsigned, "")
CLPORT_INTEGER_PAIR(ll, long long, long long, long long, "")
CLPORT_INTEGER_PAIR(ull, unsigned long long, unsigned long long, unsigned long long, "")

CLPORT_REAL_PAIR(float, float, float, "")
CLPORT_REAL_PAIR(double, double, double, "")
CLPORT_REAL_PAIR(double, float, double, "((double)$0, $1)")
CLPORT_REAL_PAIR(double, double, float, "($0, (double)$1)")

#undef CLPORT_REAL_PAIR
#undef CLPORT_INTEGER_PAIRS
#undef CLPORT_INTEGER_PAIR

#endif
