// The twins of clport/per_thread.h. Each makes the ordinary call while stream 0 stands for the thread's own stream.
#include "stream.h"
#include "with_streams.h"

namespace
{

template <class... Parameters> cudaError_t per_thread(cudaError_t (*call)(Parameters...), Parameters... arguments)
{
    clport::runtime::default_stream = cudaStreamPerThread;
    const cudaError_t error = call(arguments...);
    clport::runtime::default_stream = cudaStreamLegacy;
    return error;
}

} // namespace

#define TWIN(call, parameters, ...)                                                                                    \
    extern "C" cudaError_t call##_per_thread parameters { return per_thread(call, __VA_ARGS__); }

// clang-format off
TWIN(cudaMemcpy, (void *a, const void *b, size_t c, cudaMemcpyKind d), a, b, c, d)
TWIN(cudaMemcpyAsync, (void *a, const void *b, size_t c, cudaMemcpyKind d, cudaStream_t e), a, b, c, d, e)
TWIN(cudaMemcpy2D, (void *a, size_t b, const void *c, size_t d, size_t e, size_t f, cudaMemcpyKind g),
     a, b, c, d, e, f, g)
TWIN(cudaMemcpy2DAsync,
     (void *a, size_t b, const void *c, size_t d, size_t e, size_t f, cudaMemcpyKind g, cudaStream_t h),
     a, b, c, d, e, f, g, h)
TWIN(cudaMemcpyPeer, (void *a, int b, const void *c, int d, size_t e), a, b, c, d, e)
TWIN(cudaMemcpyPeerAsync, (void *a, int b, const void *c, int d, size_t e, cudaStream_t f), a, b, c, d, e, f)
TWIN(cudaMemset, (void *a, int b, size_t c), a, b, c)
TWIN(cudaMemsetAsync, (void *a, int b, size_t c, cudaStream_t d), a, b, c, d)
TWIN(cudaMemset2D, (void *a, size_t b, int c, size_t d, size_t e), a, b, c, d, e)
TWIN(cudaMemset2DAsync, (void *a, size_t b, int c, size_t d, size_t e, cudaStream_t f), a, b, c, d, e, f)
TWIN(cudaMemcpy3D, (const cudaMemcpy3DParms *a), a)
TWIN(cudaMemcpy3DAsync, (const cudaMemcpy3DParms *a, cudaStream_t b), a, b)
TWIN(cudaMemset3D, (cudaPitchedPtr a, int b, cudaExtent c), a, b, c)
TWIN(cudaMemset3DAsync, (cudaPitchedPtr a, int b, cudaExtent c, cudaStream_t d), a, b, c, d)

TWIN(cudaMallocAsync, (void **a, size_t b, cudaStream_t c), a, b, c)
TWIN(cudaMallocFromPoolAsync, (void **a, size_t b, cudaMemPool_t c, cudaStream_t d), a, b, c, d)
TWIN(cudaFreeAsync, (void *a, cudaStream_t b), a, b)

TWIN(cudaMemcpyToSymbol, (const void *a, const void *b, size_t c, size_t d, cudaMemcpyKind e), a, b, c, d, e)
TWIN(cudaMemcpyToSymbolAsync, (const void *a, const void *b, size_t c, size_t d, cudaMemcpyKind e, cudaStream_t f),
     a, b, c, d, e, f)
TWIN(cudaMemcpyFromSymbol, (void *a, const void *b, size_t c, size_t d, cudaMemcpyKind e), a, b, c, d, e)
TWIN(cudaMemcpyFromSymbolAsync, (void *a, const void *b, size_t c, size_t d, cudaMemcpyKind e, cudaStream_t f),
     a, b, c, d, e, f)

TWIN(cudaStreamGetFlags, (cudaStream_t a, unsigned int *b), a, b)
TWIN(cudaStreamGetPriority, (cudaStream_t a, int *b), a, b)
TWIN(cudaStreamGetId, (cudaStream_t a, unsigned long long *b), a, b)
TWIN(cudaStreamSetAttribute, (cudaStream_t a, cudaStreamAttrID b, const cudaStreamAttrValue *c), a, b, c)
TWIN(cudaStreamGetAttribute, (cudaStream_t a, cudaStreamAttrID b, cudaStreamAttrValue *c), a, b, c)
TWIN(cudaStreamCopyAttributes, (cudaStream_t a, cudaStream_t b), a, b)
TWIN(cudaStreamQuery, (cudaStream_t a), a)
TWIN(cudaStreamSynchronize, (cudaStream_t a), a)
TWIN(cudaStreamWaitEvent, (cudaStream_t a, cudaEvent_t b, unsigned int c), a, b, c)
TWIN(cudaStreamAddCallback, (cudaStream_t a, cudaStreamCallback_t b, void *c, unsigned int d), a, b, c, d)
TWIN(cudaLaunchHostFunc, (cudaStream_t a, cudaHostFn_t b, void *c), a, b, c)
TWIN(cudaEventRecord, (cudaEvent_t a, cudaStream_t b), a, b)
TWIN(cudaEventRecordWithFlags, (cudaEvent_t a, cudaStream_t b, unsigned int c), a, b, c)
TWIN(cudaLaunchKernelExC, (const cudaLaunchConfig_t *a, const void *b, void **c), a, b, c)
TWIN(cudaLaunchKernel, (const void *a, dim3 b, dim3 c, void **d, size_t e, cudaStream_t f), a, b, c, d, e, f)
TWIN(cudaLaunchCooperativeKernel, (const void *a, dim3 b, dim3 c, void **d, size_t e, cudaStream_t f), a, b, c, d, e, f)
// clang-format on

#undef TWIN
