// The context's life from first use to exit, and the calls that act on the device as a whole.
#include "context.h"

#include <atomic>
#include <cstdlib>
#include <sys/syscall.h>
#include <unistd.h>

#include "cuda_profiler_api.h"

// A port that has no use for MPI lacks these files.
#if __has_include("mpi_library.h")
#define CLPORT_HAS_MPI
#include "mpi_library.h"
#endif

namespace clport::runtime
{
namespace
{

// Never destroyed: static destructors in the program may still free memory.
std::vector<Context *> &contexts()
{
    static auto &made = *new std::vector<Context *>;
    return made;
}

Context *context_in(size_t slot)
{
    for (Context *context : contexts())
        if (context->slot == slot)
            return context;
    return nullptr;
}

std::atomic<bool> context_made{false};
pid_t owning_process = 0;

#ifdef CLPORT_HAS_MPI
// Whatever has device memory also has the MPI calls that understand it.
__attribute__((used)) const char *const mpi_calls[] = {&mpi::point_to_point_calls, &mpi::request_calls,
                                                       &mpi::collective_calls, &mpi::refused_calls};
#endif

// Shows what kernels have printed. A CPU driver's threads must also be idle, or they crash as the process goes.
void finish_work()
{
    // The driver may itself have called exit(), and a forked child has none of the driver's threads.
    if (this_thread_holds_lock() || !context_made || getpid() != owning_process)
        return;
    if (const auto stop = stop_specialising.load())
        stop();
    guarded([] {
        for (size_t i = 0; i < contexts().size(); i++)
            if (Context &context = *contexts()[i]; !context.device.gpu || context.streams.has_unread_log()) {
                context.streams.synchronize_all();
                context.host_functions.join();
            }
    });
    begin_exit();
}

// Drivers make static objects as they go, which are destroyed before an earlier atexit function runs. The main thread's
// thread-local objects are destroyed before them all.
struct FinishWork {
    ~FinishWork() { finish_work(); }
};

size_t &limit_setting(Context &context, cudaLimit limit)
{
    switch (limit) {
    case cudaLimitStackSize:
        return context.settings.stack_bytes;
    case cudaLimitPrintfFifoSize:
        return context.settings.log_bytes;
    case cudaLimitMallocHeapSize:
        return context.settings.heap_bytes;
    case cudaLimitPersistingL2CacheSize:
        return context.settings.persisting_bytes;
    default:
        fail(cudaErrorUnsupportedLimit);
    }
}

} // namespace

void (*restore_managed_variables)(Context &) = nullptr;

Context &current_context()
{
    const size_t slot = slot_of(current_ordinal());
    if (Context *context = context_in(slot))
        return *context;
    contexts().push_back(new Context(chosen_device(), slot));
    if (!context_made.exchange(true)) {
        owning_process = getpid();
        std::atexit(finish_work);
#ifdef CLPORT_HAS_MPI
        mpi::warn_if_bypassed();
#endif
    }
    return *contexts().back();
}

const std::vector<Context *> &all_contexts() { return contexts(); }

Context *owner_of(Address address)
{
    for (Context *context : contexts())
        if (context->memory.arena_near(address) || context->memory.pinned_at(address))
            return context;
    return nullptr;
}

size_t slot_of_handle(const void *handle)
{
    const Address number = address_of(handle);
    const bool is_known = number > address_of(cudaStreamPerThread) && context_in(number >> Context::SLOT_SHIFT);
    return is_known ? number >> Context::SLOT_SHIFT : slot_of(current_ordinal());
}

bool has_context() { return context_made; }

void finish_work_when_thread_exits()
{
    if (syscall(SYS_gettid) == getpid()) {
        static thread_local FinishWork finisher;
        static_cast<void>(finisher);
    }
}

} // namespace clport::runtime

using namespace clport::runtime;

cudaError_t cudaDeviceSynchronize()
{
    const SameEpoch same;
    return with_context([](Context &context) { synchronize_device(context); });
}

// The OpenCL context and the built programs stay, since nothing can observe them.
cudaError_t cudaDeviceReset()
{
    if (exiting()) {
        finish_work();
        return cudaSuccess;
    }
    return guarded([] {
        if (!context_in(slot_of(current_ordinal())))
            return;
        Context &context = current_context();
        try {
            context.streams.synchronize_all();
        } catch (const Failure &) {
            // It has been reported, and a reset is how a program gets past it.
        }
        context.streams.clear();
        context.set_aside.clear();
        forget_heap(context);
        context.memory.release_all();
        context.settings = {};
        context.resets++;
        context.peers.clear();
        set_sticky_error(cudaSuccess);
        if (restore_managed_variables)
            restore_managed_variables(context);
    });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value)
{
    return with_context([&](Context &context) {
        size_t &setting = limit_setting(context, limit);
        if (limit == cudaLimitStackSize)
            require(value <= 512 * KB);
        else if (limit == cudaLimitPrintfFifoSize)
            require(!context.settings.log_used && value <= 4 * GB);
        else if (limit == cudaLimitMallocHeapSize)
            require(!context.heap && value <= 32 * GB);
        require(value <= context.device.memory, cudaErrorMemoryAllocation);
        setting = round_up(value || limit == cudaLimitPersistingL2CacheSize ? value : 1, 16);
    });
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit)
{
    return with_context([&](Context &context) {
        require(value);
        *value = limit_setting(context, limit);
    });
}

// Tuning hints, for which OpenCL has no counterpart. They are only remembered.

cudaError_t cudaSetDeviceFlags(unsigned int flags)
{
    return with_context([&](Context &context) {
        require(!(flags & ~cudaDeviceMask));
        context.settings.flags = flags;
    });
}

cudaError_t cudaGetDeviceFlags(unsigned int *flags)
{
    return with_context([&](Context &context) {
        require(flags);
        *flags = context.settings.flags;
    });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference)
{
    return with_context([&](Context &context) { context.settings.cache_preference = preference; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *preference)
{
    return with_context([&](Context &context) {
        require(preference);
        *preference = context.settings.cache_preference;
    });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks)
{
    return with_context([&](Context &context) { context.settings.banks = banks; });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *banks)
{
    return with_context([&](Context &context) {
        require(banks);
        *banks = context.settings.banks;
    });
}

cudaError_t cudaProfilerStart()
{
    return with_context([](Context &) {});
}
cudaError_t cudaProfilerStop()
{
    return with_context([](Context &) {});
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }
cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit) { return cudaDeviceGetLimit(value, limit); }
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache preference) { return cudaDeviceSetCacheConfig(preference); }
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *preference) { return cudaDeviceGetCacheConfig(preference); }
