// The CUDA calls that make a stream. They stand apart, since the runtime starts sooner in a program that lacks them.
#include <algorithm>

#include "context.h"
#include "with_streams.h"

using namespace clport::runtime;

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags)
{
    return cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags, int priority)
{
    return with_context([&](Context &context) {
        require(stream && !(flags & ~cudaStreamNonBlocking));
        const Stream &created = context.streams.create(!flags, std::clamp(priority, GREATEST_PRIORITY, LEAST_PRIORITY));
        *stream = static_cast<cudaStream_t>(pointer_to(created.handle));
    });
}
