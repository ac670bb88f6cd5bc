// Stream-ordered allocation. Memory is there as soon as it is asked for, so only freeing has to mind the order. What is
// freed is set aside: its own stream may have it again at once, and anyone after the next wait for the whole device.
#include <utility>

#include "pools.h"

namespace clport::runtime
{
namespace
{

// Beyond these, a free waits for the device. Otherwise a host that runs ahead of it would take all the memory.
constexpr size_t MOST_SET_ASIDE = 1024, SHARE_SET_ASIDE = 8;

void limit_set_aside(Context &context)
{
    if (context.set_aside.size() >= MOST_SET_ASIDE ||
        bytes_set_aside(context) > context.device.memory / SHARE_SET_ASIDE)
        release_set_aside(context);
}

Allocation &allocate_with_room(Context &context, size_t bytes, Owner owner)
{
    if (!context.set_aside.empty() && bytes > (context.device.memory - context.memory.bytes_in_use()) / 2)
        release_set_aside(context);
    return context.memory.allocate(bytes, owner);
}

Address take_set_aside(Context &context, const std::shared_ptr<Pool> &pool, size_t bytes, Address stream)
{
    const auto &drawn_from = pools_of(context).drawn_from;
    for (auto freed = context.set_aside.begin(); freed != context.set_aside.end(); ++freed) {
        const Address start = freed->start;
        if (freed->stream != stream || freed->bytes != bytes || !drawn_from.count(start) ||
            drawn_from.at(start) != pool)
            continue;
        context.memory.allocation_at(start)->owner = Owner::Program;
        context.set_aside.erase(freed);
        return start;
    }
    return 0;
}

// Without a handle, uses the device's current pool.
cudaError_t allocate_in_order(void **pointer, size_t bytes, const cudaMemPool_t *pool_handle, cudaStream_t handle)
{
    return with_context_of(handle, [&](Context &context) {
        require(pointer);
        *pointer = nullptr;
        const std::shared_ptr<Pool> pool = find_pool(pool_handle ? *pool_handle : pools_of(context).current);
        Stream &stream = context.streams.find(handle);
        if (!bytes)
            return;
        if (Capture *capture = stream.recorder()) {
            *pointer = capture->add_allocation(context, stream, bytes);
            return;
        }
        require(!pool->most_bytes || bytes <= pool->most_bytes - pool->used.current, cudaErrorMemoryAllocation);
        Context &home = *pool->context;
        Address start = take_set_aside(home, pool, bytes, stream.handle);
        if (!start) {
            start = allocate_with_room(home, bytes, Owner::Program).start;
            pools_of(home).drawn_from[start] = pool;
            pool->reserved.add(bytes);
        }
        pool->used.add(bytes);
        *pointer = pointer_to(start);
    });
}

} // namespace

std::map<cudaMemPool_t, std::shared_ptr<Pool>> &all_pools()
{
    static auto &all = *new std::map<cudaMemPool_t, std::shared_ptr<Pool>>;
    return all;
}

cudaMemPool_t add_pool(Pool pool)
{
    static Address last_handle = 0;
    const auto handle = static_cast<cudaMemPool_t>(pointer_to(last_handle += 16));
    all_pools()[handle] = std::make_shared<Pool>(pool);
    return handle;
}

const std::shared_ptr<Pool> &find_pool(cudaMemPool_t handle)
{
    const auto found = all_pools().find(handle);
    require(found != all_pools().end());
    return found->second;
}

Pools &pools_of(Context &context)
{
    static auto &all = *new std::map<Context *, Pools>;
    Pools &pools = all[&context];
    if (pools.resets != context.resets) {
        for (auto pool = all_pools().begin(); pool != all_pools().end();)
            pool = pool->second->context == &context ? all_pools().erase(pool) : std::next(pool);
        pools = {};
        pools.resets = context.resets;
    }
    if (!pools.first)
        pools.first = pools.current = add_pool({&context});
    return pools;
}

GraphMemory::GraphMemory(Context &home, size_t size) : context(home), resets(home.resets), bytes(size)
{
    limit_set_aside(context);
    start = allocate_with_room(context, bytes, Owner::Runtime).start;
    pools_of(context).graph_usage.add(bytes);
}

GraphMemory::~GraphMemory()
{
    if (resets != context.resets)
        return;
    Pools &pools = pools_of(context);
    pools.graph_memory.erase(start);
    pools.graph_usage.current -= bytes;
    context.set_aside.push_back({start, bytes, 0});
}

size_t bytes_set_aside(const Context &context)
{
    size_t bytes = 0;
    for (const Context::SetAside &freed : context.set_aside)
        bytes += freed.bytes;
    return bytes;
}

void release_set_aside(Context &context)
{
    // Other threads may free more during the wait, or reset the device.
    const unsigned resets = context.resets;
    const std::vector<Context::SetAside> freed = std::exchange(context.set_aside, {});
    context.streams.synchronize_all();
    if (context.resets != resets)
        return;
    for (const Context::SetAside &memory : freed) {
        if (const auto pool = pools_of(context).drawn_from.extract(memory.start))
            pool.mapped()->reserved.current -= memory.bytes;
        context.memory.release(*context.memory.allocation_at(memory.start));
    }
}

void synchronize_device(Context &context)
{
    forbid_during_capture();
    release_set_aside(context);
}

void *allocate_for_program(Context &context, size_t bytes)
{
    forbid_during_capture();
    prepare_programs(context);
    return bytes ? pointer_to(allocate_with_room(context, bytes, Owner::Program).start) : nullptr;
}

bool free_if_ordered(Context &context, Address start)
{
    Pools &pools = pools_of(context);
    if (pools.graph_allocations.extract(start))
        return true;
    const auto pool = pools.drawn_from.find(start);
    Allocation *allocation = pool == pools.drawn_from.end() ? nullptr : context.memory.allocation_at(start);
    if (!allocation || allocation->owner != Owner::Program)
        return false;
    pool->second->used.current -= allocation->bytes;
    pool->second->reserved.current -= allocation->bytes;
    pools.drawn_from.erase(pool);
    context.memory.release(*allocation);
    return true;
}

} // namespace clport::runtime

using namespace clport::runtime;

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream)
{
    return allocate_in_order(pointer, bytes, nullptr, stream);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    return allocate_in_order(pointer, bytes, &pool, stream);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    return with_context_of(stream, [&](Context &context) {
        Context &home = device_holding(pointer, context);
        limit_set_aside(home);
        Stream &in = context.streams.find(stream);
        if (!pointer)
            return;
        if (Capture *capture = in.recorder())
            return capture->add_free(context, in, pointer);
        const Address start = address_of(pointer);
        context.streams.submit(in);
        // What a device has set aside waits only for its own streams.
        if (&home != &context)
            context.streams.finish(in);
        Pools &pools = pools_of(home);
        if (pools.graph_allocations.extract(start))
            return;
        Allocation *allocation = home.memory.allocation_at(start);
        require(allocation && allocation->start == start && allocation->owner == Owner::Program);
        allocation->owner = Owner::Runtime;
        if (const auto pool = pools.drawn_from.find(start); pool != pools.drawn_from.end())
            pool->second->used.current -= allocation->bytes;
        home.set_aside.push_back({start, allocation->bytes, &home == &context ? in.handle : 0});
    });
}
