// Each stream is an in-order OpenCL queue. CUDA's legacy stream also waits for every blocking stream, and they for it.
// Those waits are put in just before an operation, and only for work that is neither done nor waited for already.
#include <cstring>

#include "context.h"

namespace clport::runtime
{
namespace
{

// CUDA also returns at once from copies up to this size.
constexpr size_t LARGEST_STAGED = 64 * KB;
constexpr size_t STAGING_BYTES = 512 * KB;

// Nothing can end a capture once the stream that began it is gone.
void abandon_capture(Stream &stream)
{
    if (stream.began_capture && stream.captured.active())
        stream.captured.capture->ended = true;
    stream.captured = {};
}

struct PerThreadStream {
    std::map<size_t, cudaStream_t> handles; // by slot
    // The driver's own thread-local objects may be gone by now, so a later call releases the stream.
    ~PerThreadStream()
    {
        for (const auto &own : handles)
            if (!exiting())
                guarded([&] {
                    const OnDevice there(own.first);
                    Stream &stream = current_context().streams.find(own.second);
                    stream.destroyed = true;
                    abandon_capture(stream);
                });
    }
};

// From the cl_khr_priority_hints extension.
constexpr cl_queue_properties QUEUE_PRIORITY_KHR = 0x1096, QUEUE_PRIORITY_HIGH_KHR = 1;

// Of OpenCL's three priorities the middle one is the default, and CUDA has none below its default.
ClQueue queue_with_priority(const Context &context, int priority)
{
    const cl_device_id device = context.device.id;
    if (priority < LEAST_PRIORITY &&
        query_text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find("cl_khr_priority_hints") != std::string::npos) {
        const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, QUEUE_PRIORITY_KHR,
                                                  QUEUE_PRIORITY_HIGH_KHR, 0};
        if (ClQueue queue{clCreateCommandQueueWithProperties(context.service.context, device, properties, nullptr)})
            return queue;
    }
    return context.service.create_queue(CL_QUEUE_PROFILING_ENABLE);
}

} // namespace

thread_local cudaStream_t default_stream = cudaStreamLegacy;

bool has_completed(cl_event event)
{
    cl_int state = CL_QUEUED;
    check_wait(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr),
               "clGetEventInfo");
    check_wait(state < 0 ? state : CL_SUCCESS, "clGetEventInfo");
    return state == CL_COMPLETE;
}

Stream &Streams::create(bool blocking, int priority)
{
    ClQueue queue = queue_with_priority(context_, priority);
    const Address handle = new_handle();
    Stream &stream = streams_[handle];
    stream.queue = std::move(queue);
    stream.handle = handle;
    stream.blocking = blocking;
    stream.priority = priority;
    // A staged cudaMemcpy has returned, so the program takes its data to be there, whichever stream looks.
    if (!blocking && legacy_ && legacy_->last_staged > legacy_->completed)
        wait_for(stream, tail(*legacy_));
    return stream;
}

void Streams::destroy(Stream &stream)
{
    stream.destroyed = true;
    abandon_capture(stream);
    remove_finished();
}

void Streams::remove_finished()
{
    for (auto entry = streams_.begin(); entry != streams_.end();) {
        Stream &stream = entry->second;
        if (!stream.destroyed || stream.waiters || !is_done(stream)) {
            ++entry;
            continue;
        }
        if (stream.staging)
            context_.memory.release(*stream.staging);
        for (Allocation *allocation : {stream.spill, stream.log})
            if (allocation)
                context_.memory.release(*allocation);
        entry = streams_.erase(entry);
    }
}

Stream &Streams::legacy()
{
    if (!legacy_)
        legacy_ = &create(true);
    return *legacy_;
}

Stream &Streams::find(cudaStream_t handle)
{
    if (!handle)
        handle = default_stream;
    if (handle == cudaStreamLegacy)
        return legacy();
    if (handle == cudaStreamPerThread) {
        static thread_local PerThreadStream per_thread;
        cudaStream_t &own = per_thread.handles[context_.slot];
        if (!streams_.count(address_of(own))) {
            remove_finished();
            own = static_cast<cudaStream_t>(pointer_to(create(true).handle));
        }
        handle = own;
    }
    const auto found = streams_.find(address_of(handle));
    require(found != streams_.end() && !found->second.destroyed, cudaErrorInvalidResourceHandle);
    return found->second;
}

bool Streams::orders_all(const Stream &stream) const
{
    for (const auto &[handle, other] : streams_)
        if (!other.blocking)
            return false;
    return &stream == legacy_;
}

Capture *Streams::blocking_capture() const
{
    for (const auto &[handle, stream] : streams_)
        if (stream.blocking && stream.captured.active())
            return stream.captured.active();
    return nullptr;
}

void Streams::require_uncaptured(const Stream &stream) const
{
    if (Capture *capture = stream.recorder())
        capture->spoil(cudaErrorStreamCaptureUnsupported);
    if (Capture *capture = &stream == legacy_ ? blocking_capture() : nullptr)
        capture->spoil(cudaErrorStreamCaptureImplicit);
}

cl_command_queue Streams::submit(Stream &stream)
{
    if (streams_.size() == 1 && !stream.captured.capture) {
        stream.submitted++;
        return stream.queue;
    }
    require_uncaptured(stream);
    if (&stream == legacy_) {
        for (auto &[handle, other] : streams_) {
            if (&other == legacy_ || !other.blocking || other.submitted <= other.completed ||
                other.submitted <= other.followed_by_legacy)
                continue;
            wait_for(stream, tail(other));
            other.followed_by_legacy = other.submitted;
            other.followed_at = stream.submitted + 1;
        }
    } else if (stream.blocking && legacy_ && legacy_->submitted > legacy_->completed &&
               legacy_->submitted > stream.follows_legacy) {
        wait_for(stream, tail(*legacy_));
        stream.follows_legacy = legacy_->submitted;
    }
    stream.submitted++;
    return stream.queue;
}

ClEvent Streams::mark(Stream &stream)
{
    cl_event event = nullptr;
    check(clEnqueueMarkerWithWaitList(stream.queue, 0, nullptr, &event), "clEnqueueMarkerWithWaitList");
    ClEvent marker(event);
    check(clFlush(stream.queue), "clFlush");
    return marker;
}

cl_event Streams::tail(Stream &stream)
{
    if (!stream.tail || stream.tail_serial != stream.submitted) {
        stream.tail = mark(stream);
        stream.tail_serial = stream.submitted;
    }
    return stream.tail;
}

void Streams::wait_for(Stream &stream, cl_event event)
{
    check(clEnqueueBarrierWithWaitList(stream.queue, 1, &event, nullptr), "clEnqueueBarrierWithWaitList");
}

void *Streams::stage(Stream &stream, size_t bytes)
{
    // A waiting thread may have yet to collect what it staged.
    if (stream.completed >= stream.last_staged && !stream.waiters)
        stream.staged_bytes = 0;
    if (bytes > LARGEST_STAGED || stream.staged_bytes + bytes > STAGING_BYTES)
        return nullptr;
    if (!stream.staging)
        stream.staging = &context_.memory.pin(STAGING_BYTES, Owner::Runtime);
    const Address start = stream.staging->start + stream.staged_bytes;
    stream.staged_bytes += round_up(bytes, 64);
    stream.last_staged = stream.submitted;
    return pointer_to(start);
}

bool Streams::stage_write(Stream &stream, Place to, const void *from, size_t bytes)
{
    void *copy = stage(stream, bytes);
    if (!copy)
        return false;
    std::memcpy(copy, from, bytes);
    if (stream.staging->device_visible && context_.service.copies_faster(to.address, address_of(copy), bytes, false))
        context_.service.enqueue_copy(stream.queue, to.address, address_of(copy), bytes);
    else
        check(clEnqueueWriteBuffer(stream.queue, to.buffer, CL_FALSE, to.offset, bytes, copy, 0, nullptr, nullptr),
              "clEnqueueWriteBuffer");
    return true;
}

void Streams::finish(Stream &stream)
{
    if (stream.completed < stream.submitted)
        block_on(stream, "clFinish", [&] { return clFinish(stream.queue); });
}

void Streams::synchronize(Stream &stream)
{
    require_uncaptured(stream);
    if (&stream == legacy_ && streams_.size() > 1)
        submit(stream);
    finish(stream);
}

void Streams::synchronize_all()
{
    // Streams may come and go during each wait, so no iterator is kept.
    for (auto entry = streams_.begin(); entry != streams_.end();) {
        const Address handle = entry->first;
        finish(entry->second);
        entry = streams_.upper_bound(handle);
    }
    remove_finished();
}

void Streams::drain_queues()
{
    for (const auto &[handle, stream] : streams_)
        if (stream.completed < stream.submitted)
            check_wait(clFinish(stream.queue), "clFinish");
}

Stream *Streams::short_of(Address handle, Serial serial)
{
    const auto found = streams_.find(handle);
    return found != streams_.end() && found->second.completed < serial ? &found->second : nullptr;
}

bool Streams::is_done(Stream &stream)
{
    if (stream.completed < stream.submitted && has_completed(tail(stream)))
        note_completed(stream, stream.submitted);
    if (stream.completed < stream.submitted)
        return false;
    if (&stream == legacy_)
        for (auto &[handle, other] : streams_)
            if (&other != legacy_ && other.blocking && !is_done(other))
                return false;
    return true;
}

void Streams::note_completed(Address handle, Serial serial)
{
    if (const auto found = streams_.find(handle); found != streams_.end())
        note_completed(found->second, serial);
}

void Streams::note_completed(Stream &stream, Serial serial)
{
    if (serial <= stream.completed)
        return;
    stream.completed = serial;
    context_.has_progressed = true;

    // What this stream waited for is done too, and printed first.
    if (&stream == legacy_) {
        for (auto &[handle, other] : streams_)
            if (&other != legacy_ && other.followed_at <= serial)
                note_completed(other, other.followed_by_legacy);
    } else if (legacy_ && serial == stream.submitted) {
        note_completed(*legacy_, stream.follows_legacy);
    }

    if (stream.last_heap_use && stream.last_heap_use <= serial) {
        stream.last_heap_use = 0;
        warn_if_heap_ran_out(context_);
    }
    if (stream.last_logged && stream.last_logged <= serial) {
        stream.last_logged = 0;
        drain_log(context_, *stream.log);
    }
}

bool Streams::has_unread_log() const
{
    for (const auto &[handle, stream] : streams_)
        if (stream.last_logged || stream.last_heap_use)
            return true;
    return false;
}

void Streams::clear()
{
    for (auto &[handle, stream] : streams_) {
        clFinish(stream.queue);
        abandon_capture(stream);
    }
    events.clear();
    last_cooperative_launch = ClEvent();
    streams_.clear();
    legacy_ = nullptr;
}

} // namespace clport::runtime
