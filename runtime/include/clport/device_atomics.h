// Atomic operations on global and shared memory. Each returns the value that it replaced.
//
// OpenCL 1.2 has one scope for atomics, the device, so the _block and _system forms are the plain ones again.
#ifndef CLPORT_DEVICE_ATOMICS_H
#define CLPORT_DEVICE_ATOMICS_H

#include "../vector_types.h"

#define CLPORT_IN_EACH_SCOPE(annotation, T, name, parameters)                                                          \
    CLPORT_INTRINSIC annotation T name parameters;                                                                     \
    CLPORT_INTRINSIC annotation T name##_block parameters;                                                             \
    CLPORT_INTRINSIC annotation T name##_system parameters;

#define CLPORT_ATOMIC(annotation, T, name) CLPORT_IN_EACH_SCOPE(annotation, T, name, (T * address, T value))
#define CLPORT_CAS(annotation, T) CLPORT_IN_EACH_SCOPE(annotation, T, atomicCAS, (T * address, T expected, T value))

#define CLPORT_ATOMIC_32(name, opencl)                                                                                 \
    CLPORT_ATOMIC(CLPORT_AS(opencl), int, name)                                                                        \
    CLPORT_ATOMIC(CLPORT_AS(opencl), unsigned, name)

#define CLPORT_ATOMIC_64(name, opencl)                                                                                 \
    CLPORT_ATOMIC(CLPORT_FROM("atomic64.clh", opencl), long long, name)                                                \
    CLPORT_ATOMIC(CLPORT_FROM("atomic64.clh", opencl), unsigned long long, name)

CLPORT_ATOMIC_32(atomicAdd, "atomic_add")
CLPORT_ATOMIC_32(atomicSub, "atomic_sub")
CLPORT_ATOMIC_32(atomicExch, "atomic_xchg")
CLPORT_ATOMIC_32(atomicMin, "atomic_min")
CLPORT_ATOMIC_32(atomicMax, "atomic_max")
CLPORT_ATOMIC_32(atomicAnd, "atomic_and")
CLPORT_ATOMIC_32(atomicOr, "atomic_or")
CLPORT_ATOMIC_32(atomicXor, "atomic_xor")

// Unlike OpenCL's atomic_inc and atomic_dec, these wrap at a limit.
CLPORT_ATOMIC(CLPORT_FROM("atomic.clh", "clport_atomic_inc_$space"), unsigned, atomicInc)
CLPORT_ATOMIC(CLPORT_FROM("atomic.clh", "clport_atomic_dec_$space"), unsigned, atomicDec)

// Overloads that CUDA lacks are left out here too, since programs define them.
CLPORT_ATOMIC(CLPORT_FROM("atomic64.clh", "atom_add"), unsigned long long, atomicAdd)
CLPORT_ATOMIC(CLPORT_FROM("atomic64.clh", "atom_xchg"), unsigned long long, atomicExch)
CLPORT_ATOMIC_64(atomicMin, "atom_min")
CLPORT_ATOMIC_64(atomicMax, "atom_max")
CLPORT_ATOMIC_64(atomicAnd, "atom_and")
CLPORT_ATOMIC_64(atomicOr, "atom_or")
CLPORT_ATOMIC_64(atomicXor, "atom_xor")

CLPORT_CAS(CLPORT_AS("atomic_cmpxchg"), int)
CLPORT_CAS(CLPORT_AS("atomic_cmpxchg"), unsigned)
CLPORT_CAS(CLPORT_FROM("atomic64.clh", "atom_cmpxchg"), unsigned long long)

CLPORT_ATOMIC(CLPORT_AS("atomic_xchg"), float, atomicExch)
CLPORT_ATOMIC(CLPORT_FROM("atomic.clh", "clport_atomic_add_float_$space"), float, atomicAdd)

// Programs define each of the following themselves for the architectures that lack it.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
CLPORT_ATOMIC(CLPORT_FROM("atomic64.clh", "clport_atomic_add_double_$space"), double, atomicAdd)
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
CLPORT_INTRINSIC CLPORT_FROM("atomic.clh",
                             "clport_atomic_cmpxchg_ushort_$space") unsigned short atomicCAS(unsigned short *address,
                                                                                             unsigned short expected,
                                                                                             unsigned short value);
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
CLPORT_ATOMIC(CLPORT_FROM("atomic.clh", "clport_atomic_add_float2_$space"), float2, atomicAdd)
CLPORT_ATOMIC(CLPORT_FROM("atomic.clh", "clport_atomic_add_float4_$space"), float4, atomicAdd)
#endif

#undef CLPORT_ATOMIC_64
#undef CLPORT_ATOMIC_32
#undef CLPORT_CAS
#undef CLPORT_ATOMIC
#undef CLPORT_IN_EACH_SCOPE

#endif
