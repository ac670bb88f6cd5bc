// Copies and fills. A plain copy is a rectangle of one row.
//
// As in CUDA, the addresses decide a copy's direction. The host waits when CUDA's would: for a synchronous copy that
// involves the host, and for any copy whose pageable memory could not be staged.
#include <cstring>
#include <optional>

#include "context.h"
#include "profile.h"

using namespace clport::runtime;

namespace
{

struct Shape {
    size_t width, height;
};

// One end of a copy.
struct End {
    char *pointer;
    size_t pitch;
    Place place;   // with no buffer for host memory
    bool pageable; // host memory that the device cannot use while the program goes on

    bool mapped; // host memory that kernels can reach
    bool managed;
    size_t reach;

    bool on_device() const { return place.buffer; }
};

End locate(Context &context, const void *pointer, size_t pitch, Shape shape)
{
    const Address address = context.memory.for_copies(address_of(pointer));
    size_t reach;
    require(pointer && !__builtin_mul_overflow(pitch, shape.height - 1, &reach) &&
            !__builtin_add_overflow(reach, shape.width, &reach));

    End end{static_cast<char *>(pointer_to(address)), pitch, {nullptr, 0}, false, false, false, reach};
    if (const Allocation *allocation = context.memory.allocation_at(address)) {
        require(reach <= allocation->start + allocation->bytes - address);
        end.place = allocation->place(address - allocation->start);
        end.managed = allocation->arena->managed;
    } else if (const Pinned *pinned = context.memory.pinned_at(address)) {
        require(reach <= pinned->start + pinned->bytes - address);
        end.mapped = pinned->device_visible;
    } else {
        // Freed device memory, or padding.
        require(!context.memory.arena_near(address));
        end.pageable = true;
    }
    return end;
}

bool lend(Context &context, const End &end, const Stream &stream)
{
    return context.memory.has_views() && context.memory.lend(address_of(end.pointer), end.reach, stream.queue);
}

void enqueue_copy(cl_command_queue queue, Place to, Place from, size_t bytes)
{
    check(clEnqueueCopyBuffer(queue, from.buffer, to.buffer, from.offset, to.offset, bytes, 0, nullptr, nullptr),
          "clEnqueueCopyBuffer");
}

void copy_on_device(Context &context, cl_command_queue queue, const End &to, const End &from, Shape shape)
{
    if (shape.height > 1)
        return context.service.enqueue_copy_rows(queue, to.place, to.pitch, from.place, from.pitch, shape.width,
                                                 shape.height);
    const Address a = address_of(to.pointer), b = address_of(from.pointer);
    const bool apart = (a > b ? a - b : b - a) >= shape.width;
    if (apart && context.service.copies_faster(a, b, shape.width, true))
        return context.service.enqueue_copy(queue, a, b, shape.width);
    if (apart)
        return enqueue_copy(queue, to.place, from.place, shape.width);

    // OpenCL refuses an overlap, while CUDA leaves it undefined and programs get away with it.
    cl_int status;
    const ClBuffer between(clCreateBuffer(context.service.context, CL_MEM_READ_WRITE, shape.width, nullptr, &status));
    check(status, "clCreateBuffer");
    enqueue_copy(queue, {between, 0}, from.place, shape.width);
    enqueue_copy(queue, to.place, {between, 0}, shape.width);
}

// Exactly one end is on the device.
cl_int enqueue_host_copy(cl_command_queue queue, cl_bool blocking, const End &to, const End &from, Shape shape)
{
    const bool upload = to.on_device();
    const End &device = upload ? to : from, &host = upload ? from : to;
    const cl_mem buffer = device.place.buffer;
    const size_t offset = device.place.offset;
    if (shape.height == 1)
        return upload ? clEnqueueWriteBuffer(queue, buffer, blocking, offset, shape.width, host.pointer, 0, nullptr,
                                             nullptr)
                      : clEnqueueReadBuffer(queue, buffer, blocking, offset, shape.width, host.pointer, 0, nullptr,
                                            nullptr);

    const size_t device_origin[] = {offset, 0, 0}, host_origin[] = {0, 0, 0}, region[] = {shape.width, shape.height, 1};
    return upload ? clEnqueueWriteBufferRect(queue, buffer, blocking, device_origin, host_origin, region, device.pitch,
                                             0, host.pitch, 0, host.pointer, 0, nullptr, nullptr)
                  : clEnqueueReadBufferRect(queue, buffer, blocking, device_origin, host_origin, region, device.pitch,
                                            0, host.pitch, 0, host.pointer, 0, nullptr, nullptr);
}

// Takes a short cut for a small copy to or from the host, if there is one.
bool copy_small(Context &context, const End &to, const End &from, size_t bytes, Stream &stream, Timing timing)
{
    Streams &streams = context.streams;
    const Address target = address_of(to.pointer), source = address_of(from.pointer);
    if (from.pageable) {
        if (!streams.stage_write(stream, to.place, from.pointer, bytes))
            return false;
        // Even a synchronous copy need not wait if everything that could tell is ordered after it.
        if (timing == Timing::Synchronous && (!streams.orders_all(stream) || streams.has_unread_log()))
            streams.finish(stream);
        return true;
    }
    if (!context.service.copies_faster(target, source, bytes, false))
        return false;
    if (to.mapped || from.mapped) {
        context.service.enqueue_copy(stream.queue, target, source, bytes);
        if (timing == Timing::Synchronous)
            streams.finish(stream);
        return true;
    }
    const void *landing = to.pageable ? streams.stage(stream, bytes) : nullptr;
    if (!landing || !stream.staging->device_visible)
        return false;
    context.service.enqueue_copy(stream.queue, address_of(landing), source, bytes);
    streams.finish(stream);
    std::memcpy(to.pointer, landing, bytes);
    return true;
}

// Does in the stream's order what involves only host memory.
template <class Work> void on_host(Context &context, const End &to, Stream &stream, Timing timing, Work work)
{
    if (timing == Timing::Deferred) {
        perform_on_host(context, stream, [=](cudaError_t) { work(); });
    } else {
        context.streams.synchronize(stream);
        work();
    }
    // What went to a stand-in has yet to reach the program's memory.
    context.has_progressed |= lend(context, to, stream);
}

void copy(Context &context, const End &to, const End &from, Shape shape, Stream &stream, Timing timing)
{
    const bool lends_target = lend(context, to, stream), lends = lend(context, from, stream) || lends_target;
    if (!to.on_device() && !from.on_device())
        return on_host(context, to, stream, timing, [=] {
            for (size_t row = 0; row < shape.height; row++)
                std::memmove(to.pointer + row * to.pitch, from.pointer + row * from.pitch, shape.width);
        });

    Streams &streams = context.streams;
    const cl_command_queue queue = streams.submit(stream);
    const char *way = !to.on_device()    ? "(copy to the host)"
                      : from.on_device() ? "(copy on the device)"
                                         : "(copy to the device)";
    const Timed timed(queue, Timed::Over::Lifetime, way, shape.width * shape.height);
    if (to.on_device() && from.on_device())
        return copy_on_device(context, queue, to, from, shape);

    if (shape.height == 1 && copy_small(context, to, from, shape.width, stream, timing))
        return;
    if (timing != Timing::Synchronous && !to.pageable && !from.pageable)
        return check(enqueue_host_copy(queue, CL_FALSE, to, from, shape), "an asynchronous copy");

    // What has been lent must be in the queue before the lock is released.
    if (lends) {
        check(enqueue_host_copy(queue, CL_FALSE, to, from, shape), "a copy");
        return streams.finish(stream);
    }
    const End &host = to.on_device() ? from : to;
    const bool is_relayed = host.pageable && shape.height == 1 && context.relay.pays(shape.width, to.on_device());
    streams.block_on(stream, "a copy", [&] {
        if (is_relayed)
            return context.relay.copy(queue, (to.on_device() ? to : from).place, host.pointer, shape.width,
                                      to.on_device());
        const cl_int status = enqueue_host_copy(queue, CL_TRUE, to, from, shape);
        // A blocking write promises only that its source has been read.
        return status == CL_SUCCESS && to.on_device() ? clFinish(queue) : status;
    });
}

void tell_follower(Context &context, Stream &stream, const CopyCall &call, Timing timing)
{
    const Allocation *written = context.memory.allocation_at(address_of(call.to));
    if (!written || !written->follower)
        return;
    written->follower->follow(context, stream, call);
    if (timing == Timing::Synchronous && !context.streams.orders_all(stream))
        context.streams.finish(stream);
}

// The context whose device holds this memory, or null for the host's.
Context *holder_of(const void *pointer, size_t pitch, Shape shape)
{
    Context *owner = owner_of(address_of(pointer));
    return owner && locate(*owner, pointer, pitch, shape).on_device() ? owner : nullptr;
}

// Whether a copy involves another device than its stream's. With a `stream` it is then done, once that has got there.
bool copies_with_peer(Context &context, const CopyCall &call, Stream *stream)
{
    if (all_contexts().size() == 1 || !call.width || !call.height ||
        call.width > smaller(call.to_pitch, call.from_pitch))
        return false;
    const Shape shape = {call.width, call.height};
    Context *const to = holder_of(call.to, call.to_pitch, shape), *const from =
                                                                      holder_of(call.from, call.from_pitch, shape);
    if ((!to || to == &context) && (!from || from == &context))
        return false;
    if (stream) {
        context.streams.synchronize(*stream);
        for (Context *holder : {to, from})
            if (holder && stream == &context.streams.legacy())
                holder->streams.synchronize(holder->streams.legacy());
        copy_between(to, from, call);
    }
    return true;
}

// Gives nothing for a copy of no bytes.
std::optional<std::pair<End, End>> ends_of(Context &context, const CopyCall &call)
{
    const cudaMemcpyKind kind = call.kind;
    const Shape shape = {call.width, call.height};
    require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    if (!shape.width || !shape.height)
        return {};
    require(shape.width <= call.to_pitch && shape.width <= call.from_pitch, cudaErrorInvalidPitchValue);
    const End to = locate(context, call.to, call.to_pitch, shape),
              from = locate(context, call.from, call.from_pitch, shape);
    require(!to.pageable || (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToDevice));
    require(!from.pageable || (kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyDeviceToDevice));
    return {{to, from}};
}

std::optional<End> end_of(Context &context, const FillCall &call)
{
    const size_t element = call.element_bytes;
    require(element == 1 || element == 2 || element == 4);
    if (!call.width || !call.height)
        return {};
    require(call.height == 1 || (call.width <= call.pitch && call.pitch % element == 0));
    require(address_of(call.to) % element == 0);
    const End to = locate(context, call.to, call.pitch, {call.width, call.height});
    require(!to.pageable);
    return to;
}

// For elements whose bytes differ.
void fill_elements(Context &context, cl_command_queue queue, Place to, const FillCall &call, size_t bytes)
{
    const size_t element = call.element_bytes;
    // NVIDIA's clEnqueueFillBuffer goes wrong from 2^31 elements of count or offset.
    if ((to.offset + bytes) / element <= INT_MAX)
        return check(clEnqueueFillBuffer(queue, to.buffer, &call.value, element, to.offset, bytes, 0, nullptr, nullptr),
                     "clEnqueueFillBuffer");
    for (size_t i = 0; i < element; i++)
        context.service.enqueue_fill_rows(queue, {to.buffer, to.offset + i}, element, call.value >> 8 * i, 1,
                                          bytes / element);
}

cudaError_t copy(void *to, size_t to_pitch, const void *from, size_t from_pitch, Shape shape, cudaMemcpyKind kind,
                 cudaStream_t handle, Timing timing)
{
    return with_context_of(handle, [&](Context &context) {
        const CopyCall call = {to, to_pitch, from, from_pitch, shape.width, shape.height, kind};
        Stream &stream = context.streams.find(handle);
        if (Capture *capture = timing == Timing::Synchronous ? nullptr : stream.recorder())
            capture->add(context, stream, call);
        else
            perform(context, stream, call, timing);
    });
}

cudaError_t fill(void *to, size_t pitch, int value, Shape shape, cudaStream_t handle, Timing timing)
{
    return fill_in(handle, {to, pitch, shape.width, shape.height, static_cast<unsigned char>(value), 1}, timing);
}

cudaError_t check_peers(int to_device, int from_device)
{
    return guarded([&] {
        require_ordinal(to_device);
        require_ordinal(from_device);
    });
}

} // namespace

namespace clport::runtime
{

void validate(Context &context, const CopyCall &call)
{
    if (!copies_with_peer(context, call, nullptr))
        ends_of(context, call);
}

void validate(Context &context, const FillCall &call) { end_of(context, call); }

void perform(Context &context, Stream &stream, const CopyCall &call, Timing timing)
{
    if (copies_with_peer(context, call, &stream))
        return;
    auto ends = ends_of(context, call);
    if (!ends)
        return;
    auto &[to, from] = *ends;
    if (timing == Timing::Deferred)
        to.pageable = from.pageable = false;
    Shape shape = {call.width, call.height};
    if (shape.width == to.pitch && shape.width == from.pitch)
        shape = {shape.width * shape.height, 1};
    copy(context, to, from, shape, stream, timing);
    if (to.on_device())
        tell_follower(context, stream, call, timing);
    // The host may look at managed memory as soon as a synchronous call returns.
    if (timing == Timing::Synchronous && (to.managed || from.managed))
        context.streams.finish(stream);
}

void perform(Context &context, Stream &stream, const FillCall &call, Timing timing)
{
    const std::optional<End> to = end_of(context, call);
    if (!to)
        return;
    const Shape shape = call.width == call.pitch ? Shape{call.width * call.height, 1} : Shape{call.width, call.height};
    const auto *bytes = reinterpret_cast<const unsigned char *>(&call.value);
    const bool is_one_byte = std::memcmp(bytes, bytes + 1, call.element_bytes - 1) == 0;
    lend(context, *to, stream);
    if (!to->on_device())
        return on_host(context, *to, stream, timing, [=] {
            for (size_t row = 0; row < shape.height; row++) {
                char *start = to->pointer + row * to->pitch;
                if (is_one_byte)
                    std::memset(start, static_cast<unsigned char>(call.value), shape.width);
                else
                    for (size_t at = 0; at < shape.width; at += call.element_bytes)
                        std::memcpy(start + at, &call.value, call.element_bytes);
            }
        });

    const cl_command_queue queue = context.streams.submit(stream);
    const Timed timed(queue, Timed::Over::Lifetime, "(fill)", shape.width * shape.height);
    const Place place = to->place;
    if (!is_one_byte)
        for (size_t row = 0; row < shape.height; row++)
            fill_elements(context, queue, {place.buffer, place.offset + row * call.pitch}, call, shape.width);
    else if (shape.height == 1)
        context.service.enqueue_fill(queue, place, bytes[0], shape.width);
    else
        context.service.enqueue_fill_rows(queue, place, call.pitch, bytes[0], shape.width, shape.height);
    // CUDA's fill starts at once, so programs that then use a non-blocking stream seldom lose the race there.
    if (timing == Timing::Synchronous && (to->managed || !context.streams.orders_all(stream)))
        context.streams.synchronize(stream);
}

cudaError_t fill_in(cudaStream_t handle, const FillCall &call, Timing timing)
{
    return with_context_of(handle, [&](Context &own) {
        // The default stream fills another device's memory there.
        Context *const owner = handle || all_contexts().size() == 1 ? nullptr : owner_of(address_of(call.to));
        Context &context = owner ? *owner : own;
        Stream &stream = context.streams.find(handle);
        if (Capture *capture = timing == Timing::Synchronous ? nullptr : stream.recorder())
            capture->add(context, stream, call);
        else
            perform(context, stream, call, timing);
    });
}

} // namespace clport::runtime

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind)
{
    return copy(to, bytes, from, bytes, {bytes, 1}, kind, nullptr, Timing::Synchronous);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(to, bytes, from, bytes, {bytes, 1}, kind, stream, Timing::Asynchronous);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind)
{
    return copy(to, to_pitch, from, from_pitch, {width, height}, kind, nullptr, Timing::Synchronous);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(to, to_pitch, from, from_pitch, {width, height}, kind, stream, Timing::Asynchronous);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes)
{
    const cudaError_t error = check_peers(to_device, from_device);
    return error != cudaSuccess ? error : cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t bytes,
                                cudaStream_t stream)
{
    const cudaError_t error = check_peers(to_device, from_device);
    return error != cudaSuccess ? error : cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemset(void *to, int value, size_t bytes)
{
    return fill(to, bytes, value, {bytes, 1}, nullptr, Timing::Synchronous);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return fill(to, bytes, value, {bytes, 1}, stream, Timing::Asynchronous);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return fill(to, pitch, value, {width, height}, nullptr, Timing::Synchronous);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream)
{
    return fill(to, pitch, value, {width, height}, stream, Timing::Asynchronous);
}
