/* NVTX's names for devices, streams and events. As in nvToolsExt.h, no profiler is there to read them. */
#ifndef CLPORT_NVTOOLSEXTCUDART_H
#define CLPORT_NVTOOLSEXTCUDART_H

#include "../driver_types.h"
#include "nvToolsExt.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static __inline__ void nvtxNameCudaDeviceA(int device, const char *name) {}
static __inline__ void nvtxNameCudaStreamA(cudaStream_t stream, const char *name) {}
static __inline__ void nvtxNameCudaEventA(cudaEvent_t event, const char *name) {}

#pragma GCC diagnostic pop

#endif
