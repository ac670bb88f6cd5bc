// Stream-ordered allocation. Memory is there as soon as it is asked for, so only freeing has to mind the order. What is
// freed is set aside: its own stream may have it again at once, and anyone after the next wait for the whole device.
#include <cstring>
#include <utility>

#include "context.h"

namespace clport::runtime
{
namespace
{

// Beyond these, a free waits for the device. Otherwise a host that runs ahead of it would take all the memory.
constexpr size_t MOST_SET_ASIDE = 1024, SHARE_SET_ASIDE = 8;

const auto DEFAULT_POOL = static_cast<cudaMemPool_t>(pointer_to(0x10));

size_t attribute_bytes(cudaMemPoolAttr attribute)
{
    require(attribute >= cudaMemPoolReuseFollowEventDependencies && attribute <= cudaMemPoolAttrReleaseThreshold);
    return attribute == cudaMemPoolAttrReleaseThreshold ? sizeof(std::uint64_t) : sizeof(int);
}

} // namespace

size_t bytes_set_aside(const Context &context)
{
    size_t bytes = 0;
    for (const Context::SetAside &freed : context.set_aside)
        bytes += freed.bytes;
    return bytes;
}

void synchronize_device(Context &context)
{
    // Other threads may free more during the wait, or reset the device.
    const unsigned resets = context.resets;
    const std::vector<Context::SetAside> freed = std::exchange(context.set_aside, {});
    context.streams.synchronize_all();
    if (context.resets == resets)
        for (const Context::SetAside &memory : freed)
            context.memory.release(*context.memory.allocation_at(memory.start));
}

void *allocate_for_program(Context &context, size_t bytes)
{
    if (!context.set_aside.empty() && bytes > (context.device.memory - context.memory.bytes_in_use()) / 2)
        synchronize_device(context);
    return bytes ? pointer_to(context.memory.allocate(bytes, Owner::Program).start) : nullptr;
}

} // namespace clport::runtime

using namespace clport::runtime;

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream)
{
    return cudaMallocFromPoolAsync(pointer, bytes, DEFAULT_POOL, stream);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    return with_context([&](Context &context) {
        require(pointer && pool == DEFAULT_POOL);
        *pointer = nullptr;
        const Address in = context.streams.find(stream).handle;
        for (auto freed = context.set_aside.begin(); freed != context.set_aside.end(); ++freed)
            if (freed->stream == in && freed->bytes == bytes) {
                context.memory.allocation_at(freed->start)->owner = Owner::Program;
                *pointer = pointer_to(freed->start);
                context.set_aside.erase(freed);
                return;
            }
        *pointer = allocate_for_program(context, bytes);
    });
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    return with_context([&](Context &context) {
        if (context.set_aside.size() >= MOST_SET_ASIDE ||
            bytes_set_aside(context) > context.device.memory / SHARE_SET_ASIDE)
            synchronize_device(context);
        Stream &in = context.streams.find(stream);
        if (!pointer)
            return;
        Allocation *allocation = context.memory.allocation_at(address_of(pointer));
        require(allocation && allocation->start == address_of(pointer) && allocation->owner == Owner::Program);
        context.streams.submit(in);
        allocation->owner = Owner::Runtime;
        context.set_aside.push_back({allocation->start, allocation->bytes, in.handle});
    });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    return guarded([&] {
        require_ordinal(device);
        require(pool);
        *pool = DEFAULT_POOL;
    });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) { return cudaDeviceGetDefaultMemPool(pool, device); }

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes)
{
    return with_context([&](Context &context) {
        require(pool == DEFAULT_POOL);
        synchronize_device(context);
        context.memory.trim(kept_bytes);
    });
}

// Tuning hints, which are only remembered.

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value)
{
    return with_context([&](Context &context) {
        require(pool == DEFAULT_POOL && value);
        const size_t bytes = attribute_bytes(attribute);
        std::memcpy(&context.settings.pool_attributes[attribute - 1], value, bytes);
    });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value)
{
    return with_context([&](Context &context) {
        require(pool == DEFAULT_POOL && value);
        const size_t bytes = attribute_bytes(attribute);
        std::memcpy(value, &context.settings.pool_attributes[attribute - 1], bytes);
    });
}
