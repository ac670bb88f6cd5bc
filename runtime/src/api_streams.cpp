// The CUDA calls for streams and events. An event is an OpenCL marker, and its time is the marker's profiling time.
#include <algorithm>

#include "context.h"

namespace clport::runtime
{

Event &find_event(Context &context, cudaEvent_t handle)
{
    const auto found = context.streams.events.find(address_of(handle));
    require(found != context.streams.events.end(), cudaErrorInvalidResourceHandle);
    return found->second;
}

void record_event(Context &context, Stream &stream, Event &event)
{
    context.streams.submit(stream);
    event.marker = context.streams.mark(stream);
    event.stream = stream.handle;
    event.serial = stream.submitted;
    event.captured = {};
}

void wait_for_event(Context &context, Stream &stream, const Event &event)
{
    if (event.marker) {
        context.streams.submit(stream);
        context.streams.wait_for(stream, event.marker);
    }
}

} // namespace clport::runtime

using namespace clport::runtime;

namespace
{

// An event that was recorded in a capture stands for nodes, and has neither a state nor a time.
const Event &find_real_event(Context &context, cudaEvent_t handle)
{
    const Event &event = find_event(context, handle);
    if (Capture *capture = event.captured.active())
        capture->spoil(cudaErrorCapturedEvent);
    require(!event.captured.capture);
    return event;
}

// Waiting for an event of a capture brings the stream into that capture.
void join_capture(Context &context, Stream &stream, const Captured &event)
{
    Capture *wanted = event.active(), *own = stream.recorder();
    require(wanted);
    require(!wanted->invalidated, cudaErrorStreamCaptureInvalidated);
    if (&stream == &context.streams.legacy())
        wanted->spoil(cudaErrorStreamCaptureImplicit);
    if (own && own != wanted) {
        own->invalidated = true;
        wanted->spoil(cudaErrorStreamCaptureMerge);
    }
    if (!own) {
        stream.captured = {event.capture, {}};
        stream.began_capture = false;
    }
    for (const cudaGraphNode_t node : event.frontier)
        stream.captured.depend_on(node);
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
template <class Body> cudaError_t ask_if_ready(const void *handle, Body body)
{
    bool ready = false;
    const cudaError_t error = with_context_of(handle, [&](Context &context) { ready = body(context); });
    return error != cudaSuccess || ready ? error : cudaErrorNotReady;
}

} // namespace

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    return with_context([&](Context &) {
        if (least)
            *least = LEAST_PRIORITY;
        if (greatest)
            *greatest = GREATEST_PRIORITY;
    });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    return with_context_of(stream, [&](Context &context) {
        require(priority);
        *priority = context.streams.find(stream).priority;
    });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    return with_context_of(stream, [&](Context &context) {
        require(id);
        *id = context.streams.find(stream).handle;
    });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags)
{
    return with_context_of(stream, [&](Context &context) {
        require(flags);
        *flags = context.streams.find(stream).blocking ? cudaStreamDefault : cudaStreamNonBlocking;
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return with_context_of(stream, [&](Context &context) {
        require(stream && stream != cudaStreamLegacy && stream != cudaStreamPerThread, cudaErrorInvalidResourceHandle);
        context.streams.destroy(context.streams.find(stream));
    });
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return ask_if_ready(stream, [&](Context &context) {
        Stream &asked = context.streams.find(stream);
        context.streams.require_uncaptured(asked);
        forbid_during_capture();
        return context.streams.is_done(asked);
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    const SameEpoch same;
    return with_context_of(stream, [&](Context &context) {
        Stream &awaited = context.streams.find(stream);
        context.streams.require_uncaptured(awaited);
        forbid_during_capture();
        context.streams.synchronize(awaited);
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags)
{
    return with_context_of(stream, [&](Context &context) {
        require(!(flags & ~cudaEventWaitExternal));
        Stream &waiting = context.streams.find(stream);
        Context &recorder = context_of(event);
        const Event &awaited = find_event(recorder, event);
        Capture *capture = waiting.recorder();
        require(capture || !flags, cudaErrorIllegalState);
        if (flags)
            capture->add_event_wait(context, waiting, event);
        else if (awaited.captured.capture)
            join_capture(context, waiting, awaited.captured);
        else if (capture && awaited.marker)
            capture->spoil(cudaErrorStreamCaptureIsolation);
        else if (&recorder != &context && awaited.marker)
            wait_for_peer(context, waiting, awaited.marker);
        else
            wait_for_event(context, waiting, awaited);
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
    return with_context_of(event, [&](Context &context) {
        require(context.streams.events.erase(address_of(event)), cudaErrorInvalidResourceHandle);
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned int flags)
{
    return with_context_of(stream, [&](Context &context) {
        require(!(flags & ~cudaEventRecordExternal));
        Event &recorded = find_event(context, event);
        Stream &in = context.streams.find(stream);
        Capture *capture = in.recorder();
        require(capture || !flags, cudaErrorIllegalState);
        if (flags)
            capture->add_event_record(context, in, event);
        else if (capture)
            recorded.captured = in.captured;
        else
            record_event(context, in, recorded);
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return ask_if_ready(event, [&](Context &context) {
        const Event &asked = find_real_event(context, event);
        forbid_during_capture();
        return is_done(context, asked);
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return with_context_of(event, [&](Context &context) {
        const Event &awaited = find_real_event(context, event);
        forbid_during_capture();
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
    return ask_if_ready(start, [&](Context &context) {
        require(milliseconds);
        const Event &first = find_real_event(context, start), &last = find_real_event(context, end);
        require(first.timed && last.timed && first.marker && last.marker, cudaErrorInvalidResourceHandle);
        if (!is_done(context, first) || !is_done(context, last))
            return false;
        *milliseconds = static_cast<float>(static_cast<cl_long>(nanoseconds_of(last) - nanoseconds_of(first)) * 1e-6);
        return true;
    });
}
