// The CUDA calls for streams and events. An event is an OpenCL marker, and its time is the marker's profiling time.
#include "context.h"

using namespace clport::runtime;

namespace
{

Event &find_event(Context &context, cudaEvent_t handle)
{
    const auto found = context.streams.events.find(address_of(handle));
    require(found != context.streams.events.end(), cudaErrorInvalidResourceHandle);
    return found->second;
}

bool is_done(Context &context, const Event &event)
{
    if (event.marker && !has_completed(event.marker))
        return false;
    context.streams.note_completed(event.stream, event.serial);
    return true;
}

cl_ulong nanoseconds_of(const Event &event)
{
    cl_ulong time = 0;
    check(clGetEventProfilingInfo(event.marker, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr),
          "clGetEventProfilingInfo");
    return time;
}

// Not being ready is an answer and not an error, so it must not become the last error.
template <class Body> cudaError_t ask_if_ready(Body body)
{
    bool ready = false;
    const cudaError_t error = with_context([&](Context &context) { ready = body(context); });
    return error != cudaSuccess || ready ? error : cudaErrorNotReady;
}

} // namespace

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags)
{
    return with_context([&](Context &context) {
        require(stream && !(flags & ~cudaStreamNonBlocking));
        *stream = static_cast<cudaStream_t>(pointer_to(context.streams.create(!flags).handle));
    });
}

// CUDA clamps a priority to the device's range, which here is the one value 0.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags, int)
{
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    return with_context([&](Context &) {
        for (int *bound : {least, greatest})
            if (bound)
                *bound = 0;
    });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    return with_context([&](Context &context) {
        context.streams.find(stream);
        require(priority);
        *priority = 0;
    });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags)
{
    return with_context([&](Context &context) {
        require(flags);
        *flags = context.streams.find(stream).blocking ? cudaStreamDefault : cudaStreamNonBlocking;
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return with_context([&](Context &context) {
        require(stream && stream != cudaStreamLegacy && stream != cudaStreamPerThread, cudaErrorInvalidResourceHandle);
        context.streams.destroy(context.streams.find(stream));
    });
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return ask_if_ready([&](Context &context) { return context.streams.is_done(context.streams.find(stream)); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return with_context([&](Context &context) { context.streams.synchronize(context.streams.find(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags)
{
    return with_context([&](Context &context) {
        require(flags == cudaEventWaitDefault);
        Stream &waiting = context.streams.find(stream);
        if (const cl_event marker = find_event(context, event).marker) {
            context.streams.submit(waiting);
            context.streams.wait_for(waiting, marker);
        }
    });
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags)
{
    return with_context([&](Context &context) {
        require(event && !(flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)));
        const Address handle = context.streams.new_handle();
        context.streams.events[handle].timed = !(flags & cudaEventDisableTiming);
        *event = static_cast<cudaEvent_t>(pointer_to(handle));
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return with_context([&](Context &context) {
        require(context.streams.events.erase(address_of(event)), cudaErrorInvalidResourceHandle);
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return with_context([&](Context &context) {
        Event &recorded = find_event(context, event);
        Stream &in = context.streams.find(stream);
        context.streams.submit(in);
        recorded.marker = context.streams.mark(in);
        recorded.stream = in.handle;
        recorded.serial = in.submitted;
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return ask_if_ready([&](Context &context) { return is_done(context, find_event(context, event)); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return with_context([&](Context &context) {
        const Event &awaited = find_event(context, event);
        const cl_event marker = awaited.marker;
        if (!marker)
            return;
        // Another thread may record or destroy the event during the wait.
        const Address stream = awaited.stream;
        const Serial serial = awaited.serial;
        clRetainEvent(marker);
        const ClEvent retained(marker);
        check_wait(without_lock(context.device, [&] { return clWaitForEvents(1, &marker); }), "clWaitForEvents");
        context.streams.note_completed(stream, serial);
    });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    return ask_if_ready([&](Context &context) {
        require(milliseconds);
        const Event &first = find_event(context, start), &last = find_event(context, end);
        require(first.timed && last.timed && first.marker && last.marker, cudaErrorInvalidResourceHandle);
        if (!is_done(context, first) || !is_done(context, last))
            return false;
        *milliseconds = static_cast<float>(static_cast<cl_long>(nanoseconds_of(last) - nanoseconds_of(first)) * 1e-6);
        return true;
    });
}
