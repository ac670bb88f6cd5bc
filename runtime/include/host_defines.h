/* CUDA's declaration keywords. They are Clang attributes while clport parses a program. In translated host code and in
 * plain C or C++ they keep only what they mean on the host. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CLPORT_PARSE__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
// What the parser reads in place of __shared__ on an object with a constructor.
#define __Shared__ __attribute__((annotate("clport_shared")))
#define __constant__ __attribute__((constant))
/* Clang has the `managed` attribute for HIP only. */
#define __managed__ __attribute__((device, annotate("clport_managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* Clang's own attribute appeared only in version 20, and it changes no result. */
#define __grid_constant__
/* __noinline__ is a keyword of Clang's CUDA mode. */
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __grid_constant__
/* libstdc++ writes __attribute__((__noinline__)), which stays valid only if the macro is empty. */
#ifndef __noinline__
#define __noinline__
#endif
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__

/* Calling conventions, which matter only on 32-bit Windows. */
#define CUDARTAPI
#define CUDART_CB

#endif
