// Lays out the heap that clport/heap.clh allocates from. There is one for the whole process.
#include "context.h"

#include <atomic>
#include <signal.h>
#include <unistd.h>

namespace clport::runtime
{
namespace
{

// Must agree with heap.clh.
struct HeapHeader {
    cl_uint units, cursor, exhausted, unused;
};
constexpr size_t UNIT_BYTES = 16, UNIT_MULTIPLE = 128;

// On a CPU, a kernel that uses the null from a full heap crashes the process before anything can be reported.
std::atomic<const volatile HeapHeader *> watched;
struct sigaction earlier_action;

void explain_crash(int)
{
    static const char message[] = "clport: a kernel crashed after malloc or new found the device heap full.\n"
                                  "  Raise it with cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes).\n";
    const volatile HeapHeader *header = watched.exchange(nullptr);
    [[maybe_unused]] const bool is_told = header && header->exhausted && write(2, message, sizeof message - 1) > 0;
    // The access is tried again on return, and then meets the earlier action.
    sigaction(SIGSEGV, &earlier_action, nullptr);
}

void watch(const Allocation &heap)
{
    struct sigaction action = {}, earlier;
    action.sa_handler = explain_crash;
    watched = reinterpret_cast<const HeapHeader *>(heap.start);
    if (sigaction(SIGSEGV, &action, &earlier) == 0 && earlier.sa_handler != explain_crash)
        earlier_action = earlier;
}

} // namespace

void forget_heap(Context &context)
{
    watched = nullptr;
    context.heap = nullptr;
}

Allocation &device_heap(Context &context)
{
    if (context.heap)
        return *context.heap;
    const size_t units = round_up(context.settings.heap_bytes / UNIT_BYTES, UNIT_MULTIPLE);
    const size_t bookkeeping = sizeof(HeapHeader) + units / 8;
    Allocation *heap;
    try {
        heap = &context.memory.allocate(bookkeeping + units * UNIT_BYTES, Owner::Runtime);
    } catch (const Failure &failure) {
        fail(failure.error, "there is no room for a device heap of %zu bytes.\n  Lower cudaLimitMallocHeapSize.",
             context.settings.heap_bytes);
    }
    const HeapHeader header = {static_cast<cl_uint>(units), 0, 0, 0};
    context.service.clear(heap->place(), bookkeeping);
    context.service.write(heap->place(), &header, sizeof header);
    if (context.device.cpu && context.device.svm)
        watch(*heap);
    return *(context.heap = heap);
}

void warn_if_heap_ran_out(Context &context)
{
    HeapHeader header;
    context.service.read(context.heap->place(), &header, sizeof header);
    if (header.exhausted)
        report("malloc or new in a kernel returned null: the device heap of %zu bytes had no room.\n"
               "  Raise it with cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes) before the first launch.",
               context.settings.heap_bytes);
}

} // namespace clport::runtime
