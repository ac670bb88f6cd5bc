// A thread's place in the grid, barriers, fences, time, and stopping a kernel.
#ifndef CLPORT_DEVICE_THREADS_H
#define CLPORT_DEVICE_THREADS_H

#include "../vector_types.h"

extern const __device__ uint3 threadIdx CLPORT_AS("get_local_id");
extern const __device__ uint3 blockIdx CLPORT_AS("get_group_id");
extern const __device__ dim3 blockDim CLPORT_AS("get_local_size");
extern const __device__ dim3 gridDim CLPORT_AS("get_num_groups");
constexpr int warpSize = 32;

// CUDA's barrier orders global memory as well as shared memory.
#define CLPORT_AS_BARRIER CLPORT_AS("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)")

CLPORT_INTRINSIC CLPORT_AS_BARRIER void __syncthreads();
CLPORT_INTRINSIC CLPORT_FROM("vote.clh", "clport_syncthreads_count($scratch, $0)") int __syncthreads_count(int vote);
CLPORT_INTRINSIC CLPORT_FROM("vote.clh", "clport_syncthreads_and($scratch, $0)") int __syncthreads_and(int vote);
CLPORT_INTRINSIC CLPORT_FROM("vote.clh", "clport_syncthreads_or($scratch, $0)") int __syncthreads_or(int vote);

CLPORT_INTRINSIC CLPORT_AS("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)") void __threadfence_block();
CLPORT_INTRINSIC CLPORT_FROM("fence.clh", "clport_threadfence") void __threadfence();
CLPORT_INTRINSIC CLPORT_FROM("fence.clh", "clport_threadfence_system") void __threadfence_system();

CLPORT_INTRINSIC CLPORT_FROM("clock.clh", "clport_clock") long long clock64();
CLPORT_INTRINSIC CLPORT_FROM("sleep.clh", "clport_nanosleep") void __nanosleep(unsigned nanoseconds);

CLPORT_INTRINSIC CLPORT_FROM("log.clh", "clport_fault($log, \"the kernel called __trap\")") void __trap();
CLPORT_INTRINSIC CLPORT_FROM("log.clh", "clport_fault($log, \"the kernel called __brkpt\")") void __brkpt();

#endif
