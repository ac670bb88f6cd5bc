// Lets host code hold device memory as cl_mem and call OpenCL on it, while the runtime launches the kernels.
#ifndef CLPORT_BUFFERS_H
#define CLPORT_BUFFERS_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include "../cuda_runtime_api.h"

extern "C" {
// Allocates as cudaMalloc does, and gives a buffer that covers the allocation.
cudaError_t clport_create_buffer(cl_mem *buffer, size_t bytes);
cudaError_t clport_release_buffer(cl_mem buffer);
// The device pointer to such a buffer's first byte, or null for any other.
void *clport_buffer_address(cl_mem buffer);
// The buffer of the allocation that holds some memory, and the offset there. It makes that memory ready for `queue`.
cudaError_t clport_find_buffer(const void *pointer, size_t bytes, cl_command_queue queue, cl_mem *buffer,
                               size_t *offset);
// A stream's queue, made ready for one command.
cl_command_queue clport_stream_queue(cudaStream_t stream);
// Takes the status of that command, and gives it as the runtime's calls do. It also shows what kernels have printed.
cudaError_t clport_status(cl_int status);
}

static inline cl_command_queue clport_queue(cudaStream_t stream = 0)
{
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    stream = stream ? stream : cudaStreamPerThread;
#endif
    return clport_stream_queue(stream);
}

template <class T> T *clport_address(cl_mem buffer) { return static_cast<T *>(clport_buffer_address(buffer)); }

static inline cudaError_t clport_fill_buffer(cl_mem buffer, size_t offset, int value, size_t bytes,
                                             cudaStream_t stream = 0)
{
    return cudaMemsetAsync(clport_address<char>(buffer) + offset, value, bytes, stream);
}

#endif
