// What passes between devices. Each has an OpenCL context of its own, so data and events go through the host.
#include <cstring>

#include "context.h"

namespace clport::runtime
{
namespace
{

constexpr size_t BOUNCE_BYTES = 4 * MB;

Place place_of(Context &context, const char *pointer, size_t bytes)
{
    const Address address = address_of(pointer);
    if (context.memory.has_views())
        context.memory.lend(address, bytes, context.streams.legacy().queue);
    const Allocation &allocation = *context.memory.allocation_at(address);
    return allocation.place(address - allocation.start);
}

} // namespace

void wait_for_peer(Context &context, Stream &stream, cl_event event)
{
    cl_int status;
    const ClEvent gate(clCreateUserEvent(context.service.context, &status));
    check(status, "clCreateUserEvent");
    const auto open = [](cl_event, cl_int, void *own) {
        clSetUserEventStatus(static_cast<cl_event>(own), CL_COMPLETE);
        clReleaseEvent(static_cast<cl_event>(own));
    };
    clRetainEvent(gate);
    check(clSetEventCallback(event, CL_COMPLETE, open, cl_event{gate}), "clSetEventCallback");
    context.streams.submit(stream);
    context.streams.wait_for(stream, gate);
}

void check_reach(Context &context, Address pointer, const char *kernel)
{
    const Context *owner = context.device.shares_memory ? nullptr : owner_of(pointer);
    if (owner && owner != &context)
        fail(cudaErrorNotSupported,
             "kernel `%s` cannot run on device %zu: it is given memory that was allocated on device %zu.\n  Copy the "
             "data with cudaMemcpyPeer, or set CLPORT_DEVICE to a number so that the program sees one device.",
             kernel, context.slot, owner->slot);
}

void copy_between(Context *target, Context *source, const CopyCall &call)
{
    char *to = static_cast<char *>(call.to);
    const char *from = static_cast<const char *>(call.from);
    size_t width = call.width, height = call.height;
    if (width == call.to_pitch && width == call.from_pitch)
        width *= std::exchange(height, 1);
    if (const Allocation *written = target ? target->memory.allocation_at(address_of(to)) : nullptr;
        written && written->follower)
        written->follower->lose();
    std::string bounce(smaller(width, BOUNCE_BYTES), '\0');
    for (size_t row = 0; row < height; row++, to += call.to_pitch, from += call.from_pitch)
        for (size_t done = 0; done < width; done += bounce.size()) {
            const size_t bytes = smaller(bounce.size(), width - done);
            if (source)
                source->service.read(place_of(*source, from + done, bytes), bounce.data(), bytes);
            else
                std::memcpy(bounce.data(), from + done, bytes);
            if (target)
                target->service.write(place_of(*target, to + done, bytes), bounce.data(), bytes);
            else
                std::memcpy(to + done, bounce.data(), bytes);
        }
    for (Context *context : {target, source})
        if (context && context->memory.has_eager_views())
            context->memory.settle_views();
}

} // namespace clport::runtime
