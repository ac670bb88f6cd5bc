// A launch takes NVIDIA's driver a few microseconds, and working it out in full adds a tenth to that. So each thread
// remembers how its last launches went, and one that differs only in its grid and its arguments is done the same way.
//
// Nothing here knows what else could change that way. Instead, only a launch of the present epoch is repeated, and
// every call but a launch or a wait starts a new one.
#include <utility>

#include "profile.h"
#include "program.h"

namespace clport::runtime
{
namespace
{

// Plain data, because kernels may be launched after thread-local destructors have run.
struct Repeat {
    const void *function;
    unsigned long long epoch; // the pointers last as long as it does
    unsigned long long serial;
    cudaStream_t handle;
    unsigned block[3];
    bool has_log, has_heap;
    size_t shared_bytes;
    Context *context;
    Stream *stream;
    Kernel *kernel;
    Entry *entry;
    double unnoted_threads;
};
// The plan for specialising hears of small launches only now and then.
constexpr double MOST_UNNOTED_THREADS = 1 << 20;
constexpr int REPEAT_BITS = 5;
thread_local Repeat repeats[1 << REPEAT_BITS];

Repeat &repeat_for(const void *function)
{
    return repeats[uint64_t{address_of(function)} * 0x9e3779b97f4a7c15 >> (64 - REPEAT_BITS)];
}

bool is_like(const Repeat &repeat, cudaStream_t handle, const KernelCall &call)
{
    return repeat.function == call.function && repeat.handle == (handle ? handle : default_stream) &&
           repeat.block[0] == call.block.x && repeat.block[1] == call.block.y && repeat.block[2] == call.block.z &&
           repeat.shared_bytes == call.shared_bytes && is_legal_grid(call.grid) && call.arguments && !call.cooperative;
}

bool is_given(const Parameter &parameter)
{
    return parameter.kind == CLPORT_PARAMETER_VALUE || parameter.kind == CLPORT_PARAMETER_POINTER ||
           parameter.kind == CLPORT_PARAMETER_SPILLED;
}

bool still_has_entry(Repeat &repeat, const KernelCall &call)
{
    Entry *const general = &repeat.kernel->direct;
    repeat.unnoted_threads += Configuration{call.grid, call.block, 0}.threads();
    if (repeat.entry == general && repeat.unnoted_threads < MOST_UNNOTED_THREADS)
        return true;
    Entry *special = special_entry(*repeat.context, *repeat.kernel, call.block, call.arguments,
                                   std::exchange(repeat.unnoted_threads, 0));
    return repeat.entry == (special ? special : general);
}

bool do_again(Repeat &repeat, const KernelCall &call)
{
    if (repeat.epoch != present_epoch || repeat.serial != repeat.entry->serial || sticky_error() != cudaSuccess ||
        !still_has_entry(repeat, call))
        return false;
    Entry &entry = *repeat.entry;
    for (const auto &[index, offset, bytes] : entry.given) {
        // With a constant size it needs no call.
        if (bytes == 8)
            entry.pack(offset, call.arguments[index], 8);
        else if (bytes == 4)
            entry.pack(offset, call.arguments[index], 4);
        else
            entry.pack(offset, call.arguments[index], bytes);
    }
    if (entry.is_packed_stale && !entry.given.empty()) {
        if (clSetKernelArg(entry.kernel, 0, entry.packed.size(), entry.packed.data()) != CL_SUCCESS)
            return false;
        entry.is_packed_stale = false;
    }

    Stream &stream = *repeat.stream;
    const cl_command_queue queue = repeat.context->streams.submit(stream);
    if (enqueue_grid(queue, entry.kernel, call.grid, call.block, nullptr) != CL_SUCCESS)
        return false;
    if (repeat.has_log)
        stream.last_logged = stream.submitted;
    if (repeat.has_heap)
        stream.last_heap_use = stream.submitted;
    return true;
}

} // namespace

void remember_launch(Context &context, Stream &stream, cudaStream_t handle, const KernelCall &call, Entry &entry)
{
    if (context.service.pointers() != Pointers::Raw || context.memory.heeds_pointers() || all_contexts().size() > 1 ||
        profile_setting())
        return;
    Kernel &kernel = find_kernel(call.function);
    if (kernel.provide_textures || kernel.waits_for_blocks)
        return;
    bool has_log = false, has_heap = false;
    entry.given.clear();
    for (size_t i = 0; i < kernel.parameters.size(); i++) {
        const Parameter &it = kernel.parameters[i];
        const bool is_packed = entry.packing.bytes && entry.packing.slots[i].bytes == it.bytes;
        const bool is_held = is_packed && (it.kind != CLPORT_PARAMETER_SPILLED || entry.packing.holds_spills);
        if ((is_given(it) && !is_held) || (it.kind == CLPORT_PARAMETER_CONSTANT && !it.variable))
            return;
        if (is_given(it))
            entry.given.push_back({i, entry.packing.slots[i].offset, it.bytes});
        has_log |= it.kind == CLPORT_PARAMETER_LOG;
        has_heap |= it.kind == CLPORT_PARAMETER_HEAP;
    }
    const dim3 block = call.block;
    repeat_for(call.function) = {call.function,
                                 present_epoch,
                                 entry.serial,
                                 handle ? handle : default_stream,
                                 {block.x, block.y, block.z},
                                 has_log,
                                 has_heap,
                                 call.shared_bytes,
                                 &context,
                                 &stream,
                                 &kernel,
                                 &entry,
                                 0};
}

bool repeat_launch(cudaStream_t handle, const KernelCall &call)
{
    Repeat &repeat = repeat_for(call.function);
    bool is_done = false;
    wants_context = true;
    // What fails here fails again in the full launch, which returns the error.
    if (repeat.entry && is_like(repeat, handle, call))
        guarded([&] { is_done = do_again(repeat, call); });
    return is_done;
}

} // namespace clport::runtime
