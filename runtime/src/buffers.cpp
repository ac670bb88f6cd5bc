// The calls through which host code uses the runtime's allocations and streams as OpenCL's buffers and queues.
#include <utility>

#include "context.h"
#include "profile.h"

#include "clport/buffers.h"

using namespace clport::runtime;

namespace
{

// An entry may outlive its allocation, which the program can also free by its address.
std::map<cl_mem, Address> &addresses()
{
    static auto &all = *new std::map<cl_mem, Address>;
    return all;
}

// The stream of this thread's command that clport_status has yet to hear of.
thread_local cudaStream_t pending_stream;
thread_local bool has_pending = false;
thread_local Timed *pending_time = nullptr;

} // namespace

cudaError_t clport_create_buffer(cl_mem *buffer, size_t bytes)
{
    return with_context([&](Context &context) {
        require(buffer);
        *buffer = nullptr;
        if (!bytes)
            return;
        Allocation &allocation = *context.memory.allocation_at(address_of(allocate_for_program(context, bytes)));
        *buffer = context.memory.buffer_of(allocation);
        addresses()[*buffer] = allocation.start;
    });
}

void *clport_buffer_address(cl_mem buffer)
{
    Address address = 0;
    if (buffer)
        guarded([&] {
            const auto found = addresses().find(buffer);
            address = found == addresses().end() ? 0 : found->second;
        });
    return pointer_to(address);
}

cudaError_t clport_release_buffer(cl_mem buffer)
{
    void *address = clport_buffer_address(buffer);
    const cudaError_t known = guarded([&] { require(!buffer || addresses().erase(buffer)); });
    return known == cudaSuccess ? cudaFree(address) : known;
}

cudaError_t clport_find_buffer(const void *pointer, size_t bytes, cl_command_queue queue, cl_mem *buffer,
                               size_t *offset)
{
    return with_context([&](Context &context) {
        const Address start = address_of(pointer);
        Allocation *allocation = context.memory.allocation_at(start);
        if (!allocation || start + bytes > allocation->start + allocation->bytes)
            fail(cudaErrorInvalidValue, "An array that a library was given does not lie within one allocation.\n  "
                                        "Check its sizes, and take its memory from cudaMalloc or cudaMallocManaged.");
        context.memory.lend(start, bytes, queue);
        *buffer = context.memory.buffer_of(*allocation);
        *offset = start - allocation->start;
    });
}

cl_command_queue clport_stream_queue(cudaStream_t stream)
{
    cl_command_queue queue = nullptr;
    with_context([&](Context &context) { queue = context.streams.submit(context.streams.find(stream)); });
    pending_stream = stream;
    has_pending = queue != nullptr;
    if (queue && profile_setting())
        delete std::exchange(pending_time, new Timed(queue, Timed::Over::Lifetime, "(cuFFT, or OpenCL host code)"));
    return queue;
}

cudaError_t clport_status(cl_int status)
{
    const bool had_pending = has_pending;
    has_pending = false;
    delete std::exchange(pending_time, nullptr);
    return with_context([&](Context &context) {
        require(status != CL_INVALID_COMMAND_QUEUE, cudaErrorInvalidResourceHandle);
        require(status != CL_INVALID_VALUE && status != CL_INVALID_MEM_OBJECT && status != CL_MEM_COPY_OVERLAP);
        check_wait(status, "a copy");
        if (!had_pending)
            return;
        // The command counts only now: another thread may have seen the stream idle since the queue was handed out.
        Stream &stream = context.streams.find(pending_stream);
        clFlush(context.streams.submit(stream));
        if (context.streams.has_unread_log())
            context.streams.finish(stream);
    });
}
