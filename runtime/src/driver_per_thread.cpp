// The twins of clport/cuda_names.h. Each makes the ordinary call while stream 0 stands for the thread's own stream.
#include "stream.h"
#include "with_streams.h"

#include "cuda.h"

namespace
{

template <class... Parameters> CUresult in_own_stream(CUresult (*call)(Parameters...), Parameters... arguments)
{
    clport::runtime::default_stream = cudaStreamPerThread;
    const CUresult result = call(arguments...);
    clport::runtime::default_stream = cudaStreamLegacy;
    return result;
}

} // namespace

#define TWIN(call, parameters, ...)                                                                                    \
    extern "C" CUresult call##_per_thread parameters { return in_own_stream(call, __VA_ARGS__); }

// clang-format off
TWIN(cuMemPrefetchAsync, (CUdeviceptr a, size_t b, CUdevice c, CUstream d), a, b, c, d)
TWIN(cuStreamAttachMemAsync, (CUstream a, CUdeviceptr b, size_t c, unsigned d), a, b, c, d)
TWIN(cuMemAllocAsync, (CUdeviceptr *a, size_t b, CUstream c), a, b, c)
TWIN(cuMemAllocFromPoolAsync, (CUdeviceptr *a, size_t b, CUmemoryPool c, CUstream d), a, b, c, d)
TWIN(cuMemFreeAsync, (CUdeviceptr a, CUstream b), a, b)
TWIN(cuMemcpy, (CUdeviceptr a, CUdeviceptr b, size_t c), a, b, c)
TWIN(cuMemcpyHtoD, (CUdeviceptr a, const void *b, size_t c), a, b, c)
TWIN(cuMemcpyDtoH, (void *a, CUdeviceptr b, size_t c), a, b, c)
TWIN(cuMemcpyDtoD, (CUdeviceptr a, CUdeviceptr b, size_t c), a, b, c)
TWIN(cuMemcpyPeer, (CUdeviceptr a, CUcontext b, CUdeviceptr c, CUcontext d, size_t e), a, b, c, d, e)
TWIN(cuMemcpy2D, (const CUDA_MEMCPY2D *a), a)
TWIN(cuMemcpy2DUnaligned, (const CUDA_MEMCPY2D *a), a)
TWIN(cuMemcpy3D, (const CUDA_MEMCPY3D *a), a)
TWIN(cuMemcpyAsync, (CUdeviceptr a, CUdeviceptr b, size_t c, CUstream d), a, b, c, d)
TWIN(cuMemcpyHtoDAsync, (CUdeviceptr a, const void *b, size_t c, CUstream d), a, b, c, d)
TWIN(cuMemcpyDtoHAsync, (void *a, CUdeviceptr b, size_t c, CUstream d), a, b, c, d)
TWIN(cuMemcpyDtoDAsync, (CUdeviceptr a, CUdeviceptr b, size_t c, CUstream d), a, b, c, d)
TWIN(cuMemcpyPeerAsync, (CUdeviceptr a, CUcontext b, CUdeviceptr c, CUcontext d, size_t e, CUstream f),
     a, b, c, d, e, f)
TWIN(cuMemcpy2DAsync, (const CUDA_MEMCPY2D *a, CUstream b), a, b)
TWIN(cuMemcpy3DAsync, (const CUDA_MEMCPY3D *a, CUstream b), a, b)
TWIN(cuMemsetD8, (CUdeviceptr a, unsigned char b, size_t c), a, b, c)
TWIN(cuMemsetD16, (CUdeviceptr a, unsigned short b, size_t c), a, b, c)
TWIN(cuMemsetD32, (CUdeviceptr a, unsigned b, size_t c), a, b, c)
TWIN(cuMemsetD2D8, (CUdeviceptr a, size_t b, unsigned char c, size_t d, size_t e), a, b, c, d, e)
TWIN(cuMemsetD2D16, (CUdeviceptr a, size_t b, unsigned short c, size_t d, size_t e), a, b, c, d, e)
TWIN(cuMemsetD2D32, (CUdeviceptr a, size_t b, unsigned c, size_t d, size_t e), a, b, c, d, e)
TWIN(cuMemsetD8Async, (CUdeviceptr a, unsigned char b, size_t c, CUstream d), a, b, c, d)
TWIN(cuMemsetD16Async, (CUdeviceptr a, unsigned short b, size_t c, CUstream d), a, b, c, d)
TWIN(cuMemsetD32Async, (CUdeviceptr a, unsigned b, size_t c, CUstream d), a, b, c, d)
TWIN(cuMemsetD2D8Async, (CUdeviceptr a, size_t b, unsigned char c, size_t d, size_t e, CUstream f), a, b, c, d, e, f)
TWIN(cuMemsetD2D16Async, (CUdeviceptr a, size_t b, unsigned short c, size_t d, size_t e, CUstream f), a, b, c, d, e, f)
TWIN(cuMemsetD2D32Async, (CUdeviceptr a, size_t b, unsigned c, size_t d, size_t e, CUstream f), a, b, c, d, e, f)
TWIN(cuStreamGetFlags, (CUstream a, unsigned *b), a, b)
TWIN(cuStreamGetPriority, (CUstream a, int *b), a, b)
TWIN(cuStreamGetCtx, (CUstream a, CUcontext *b), a, b)
TWIN(cuStreamQuery, (CUstream a), a)
TWIN(cuStreamSynchronize, (CUstream a), a)
TWIN(cuStreamWaitEvent, (CUstream a, CUevent b, unsigned c), a, b, c)
TWIN(cuStreamAddCallback, (CUstream a, CUstreamCallback b, void *c, unsigned d), a, b, c, d)
TWIN(cuLaunchHostFunc, (CUstream a, CUhostFn b, void *c), a, b, c)
TWIN(cuEventRecord, (CUevent a, CUstream b), a, b)
TWIN(cuLaunchKernel,
     (CUfunction a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f, unsigned g, unsigned h, CUstream i,
      void **j, void **k),
     a, b, c, d, e, f, g, h, i, j, k)
TWIN(cuLaunchCooperativeKernel,
     (CUfunction a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f, unsigned g, unsigned h, CUstream i,
      void **j),
     a, b, c, d, e, f, g, h, i, j)
TWIN(cuLaunch, (CUfunction a), a)
TWIN(cuLaunchGrid, (CUfunction a, int b, int c), a, b, c)
TWIN(cuLaunchGridAsync, (CUfunction a, int b, int c, CUstream d), a, b, c, d)
TWIN(cuMemcpyHtoA, (CUarray a, size_t b, const void *c, size_t d), a, b, c, d)
TWIN(cuMemcpyAtoH, (void *a, CUarray b, size_t c, size_t d), a, b, c, d)
TWIN(cuMemcpyDtoA, (CUarray a, size_t b, CUdeviceptr c, size_t d), a, b, c, d)
TWIN(cuMemcpyAtoD, (CUdeviceptr a, CUarray b, size_t c, size_t d), a, b, c, d)
TWIN(cuStreamBeginCapture, (CUstream a, CUstreamCaptureMode b), a, b)
TWIN(cuStreamEndCapture, (CUstream a, CUgraph *b), a, b)
TWIN(cuStreamIsCapturing, (CUstream a, CUstreamCaptureStatus *b), a, b)
TWIN(cuGraphUpload, (CUgraphExec a, CUstream b), a, b)
TWIN(cuGraphLaunch, (CUgraphExec a, CUstream b), a, b)
// clang-format on

#undef TWIN
