// All the state that the runtime keeps for a device. It is made by the first call that needs it.
#ifndef CLPORT_CONTEXT_H
#define CLPORT_CONTEXT_H

#include <atomic>
#include <utility>

#include "host_functions.h"
#include "relay.h"
#include "stream.h"

namespace clport::runtime
{

struct Context {
    Context(const Device &chosen, size_t slot)
        : slot(slot), device(chosen), service(chosen), memory(service, streams), streams(*this, slot << SLOT_SHIFT)
    {
    }

    // The handles of streams and events say whose they are.
    static constexpr int SLOT_SHIFT = 48;

    const size_t slot;
    const Device &device;
    Service service;
    Memory memory;
    Streams streams;
    HostFunctions host_functions;
    Relay relay{service};
    Allocation *heap = nullptr;
    unsigned resets = 0;
    std::set<size_t> peers;      // the slots of the devices whose memory its kernels may use
    bool has_prepared = false;   // its programs
    bool has_progressed = false; // the host has seen work complete since the views last settled

    // What cudaFreeAsync has been given, which pending work may still use.
    struct SetAside {
        Address start;
        size_t bytes;
        Address stream;
    };
    std::vector<SetAside> set_aside;

    // What the program can set.
    struct Settings {
        size_t stack_bytes = KB, log_bytes = 8 * MB, heap_bytes = 8 * MB;
        bool log_used = false;
        unsigned flags = cudaDeviceScheduleAuto;
        cudaFuncCache cache_preference = cudaFuncCachePreferNone;
        cudaSharedMemConfig banks = cudaSharedMemBankSizeFourByte;
        size_t persisting_bytes = 0;
    } settings;
};

// That of this thread's device.
Context &current_context();
// Those that have been made so far.
const std::vector<Context *> &all_contexts();
// Whether any has been. Needs no lock.
bool has_context();
// The one that has this device memory or pinned memory, or else null.
Context *owner_of(Address address);

// Gives the host what it may now look at.
inline void settle(Context &context)
{
    if (context.memory.has_eager_views() && std::exchange(context.has_progressed, false))
        context.memory.settle_views();
}

// Runs the body of a public function that needs the device. A sticky error fails it, whether old or newly found.
template <class Body> cudaError_t with_context(Body body)
{
    wants_context = true;
    return guarded([&] {
        require(sticky_error() == cudaSuccess, sticky_error());
        Context &context = current_context();
        body(context);
        settle(context);
        require(sticky_error() == cudaSuccess, sticky_error());
    });
}

// The slot of the device that a stream or an event belongs to. A default stream belongs to this thread's.
size_t slot_of_handle(const void *handle);

inline Context &context_of(const void *handle)
{
    const OnDevice there(slot_of_handle(handle));
    return current_context();
}

// The same as with_context, for the calls that take a stream or an event of any device.
template <class Body> cudaError_t with_context_of(const void *handle, Body body)
{
    wants_context = true;
    return guarded([&] {
        require(sticky_error() == cudaSuccess, sticky_error());
        const OnDevice there(slot_of_handle(handle));
        Context &context = current_context();
        body(context);
        settle(context);
        require(sticky_error() == cudaSuccess, sticky_error());
    });
}

// Arranges for exit() on this thread to deal with pending work before anything is destroyed.
void finish_work_when_thread_exits();

// api_pools.cpp
// Waits for every stream, and then releases what was set aside.
void synchronize_device(Context &context);
size_t bytes_set_aside(const Context &context);
void *allocate_for_program(Context &context, size_t bytes);

// peers.cpp
// Makes a stream wait for an event of another device.
void wait_for_peer(Context &context, Stream &stream, cl_event event);
// Fails if a kernel is given memory that only another device can reach.
void check_reach(Context &context, Address pointer, const char *kernel);
// Copies rows through the host, now. An end without a context is host memory.
void copy_between(Context *target, Context *source, const CopyCall &call);

// Called after a reset, if it is set.
extern void (*restore_managed_variables)(Context &context);

// Called before the process ends, if it is set.
inline std::atomic<void (*)()> stop_specialising{nullptr};

// loader.cpp
// Builds or loads ahead the programs that are likely to be launched. It never fails.
void prepare_programs(Context &context);

// log.cpp
Allocation &create_log(Context &context);
// Prints and empties a log that no running kernel uses. An assert or a fault in it becomes the sticky error.
void drain_log(Context &context, Allocation &log);

// heap.cpp
Allocation &device_heap(Context &context);
void forget_heap(Context &context);
void warn_if_heap_ran_out(Context &context);

} // namespace clport::runtime

#endif
