// Lays out the heap that clport/heap.clh allocates from. There is one for the whole process.
#include "context.h"

namespace clport::runtime
{
namespace
{

// Must agree with heap.clh.
struct HeapHeader {
    cl_uint units, cursor, exhausted, unused;
};
constexpr size_t UNIT_BYTES = 16, UNIT_MULTIPLE = 128;

} // namespace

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
