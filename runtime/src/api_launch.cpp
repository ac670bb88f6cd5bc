// The CUDA calls that launch a kernel. They check its configuration as CUDA would.
#include <cstdio>

#include "clport/launch.h"
#include "watch.h"

using namespace clport::runtime;

namespace
{

void check_configuration(const Device &device, const Kernel &kernel, const Configuration &configuration)
{
    const auto [grid, block, shared_bytes] = configuration;
    require(is_legal_grid(grid), cudaErrorInvalidConfiguration);
    const size_t threads = size_t{block.x} * block.y * block.z;
    require(block.x <= 1024 && block.y <= 1024 && block.z <= 64 && threads >= 1 && threads <= 1024,
            cudaErrorInvalidConfiguration);
    require(!kernel.max_threads || threads <= kernel.max_threads);

    if (threads > device.block_threads || block.x > device.block_size[0] || block.y > device.block_size[1] ||
        block.z > device.block_size[2])
        fail(cudaErrorInvalidConfiguration,
             "kernel `%s` cannot run: its blocks of %u x %u x %u threads are too large for %s, which takes %zu.\n"
             "  Use smaller blocks, or choose another device with CLPORT_DEVICE.",
             kernel.name, block.x, block.y, block.z, device.name.c_str(), device.block_threads);

    if (kernel.static_shared <= device.shared_bytes && shared_bytes <= dynamic_shared_limit(device, kernel))
        return;
    // The default limit is CUDA's own, unless the device has less.
    require(device.shared_bytes < 48 * KB || kernel.static_shared > device.shared_bytes);
    fail(cudaErrorInvalidValue,
         "kernel `%s` cannot run: it needs %zu bytes of shared memory, and %s has %zu.\n  Choose another device with "
         "CLPORT_DEVICE.",
         kernel.name, kernel.static_shared + shared_bytes, device.name.c_str(), device.shared_bytes);
}

// What <<< >>> has pushed. A plain array, because kernels may be launched after thread-local destructors have run.
struct Pushed {
    unsigned grid[3], block[3];
    size_t shared_bytes;
    cudaStream_t stream;
    Site site;
};
// An exception in a launch's arguments leaves its entry behind for good, so the stack wraps around.
constexpr size_t PUSHED_SLOTS = 32;
thread_local Pushed pushed[PUSHED_SLOTS];
thread_local size_t pushed_count = 0;

Kernel &prepare(Context &context, const KernelCall &call)
{
    Kernel &kernel = find_kernel(call.function);
    const Configuration configuration = {call.grid, call.block, call.shared_bytes};
    check_configuration(context.device, kernel, configuration);
    require(call.arguments || kernel.parameters.empty() || kernel.parameters[0].bytes == 0);
    load_variables(context, *kernel.program);

    if (!kernel.waits_for_blocks || (kernel.warned_of_waiting && !call.cooperative) ||
        runs_together(context, kernel, configuration))
        return kernel;
    const unsigned long long blocks = 1ull * call.grid.x * call.grid.y * call.grid.z;
    if (call.cooperative)
        fail(cudaErrorCooperativeLaunchTooLarge,
             "kernel `%s` cannot run: %s cannot run its %llu blocks together.\n  Launch no more than "
             "cudaOccupancyMaxActiveBlocksPerMultiprocessor allows for each multiprocessor.",
             kernel.name, context.device.name.c_str(), blocks);
    kernel.warned_of_waiting = true;
    std::fprintf(stderr,
                 "clport: warning: blocks of kernel `%s` wait for one another, and %s may not run all %llu "
                 "together.\n  If it hangs, launch no more than cudaOccupancyMaxActiveBlocksPerMultiprocessor "
                 "allows.\n",
                 kernel.name, context.device.name.c_str(), blocks);
    return kernel;
}

// Intel's CPU driver counts the thread that waits for a kernel among its compute units, so blocks that need all of
// those get it at once. The lock stays held, which keeps other such launches out.
bool lends_thread(Context &context, const Kernel &kernel, Stream &stream)
{
    const bool is_needed = kernel.waits_for_blocks && context.device.cpu && !context.device.pocl;
    if (is_needed)
        check_wait(clFinish(stream.queue), "clFinish");
    return is_needed;
}

Entry &enqueue_launch(Context &context, Stream &stream, const KernelCall &call)
{
    Kernel &kernel = prepare(context, call);
    Streams &streams = context.streams;
    // Such launches run one after another: each may need the whole device, and they share the grid barrier's count.
    if (call.cooperative && streams.last_cooperative_launch)
        streams.wait_for(stream, streams.last_cooperative_launch);
    Entry &entry = launch(context, kernel, {call.grid, call.block, call.shared_bytes}, stream, call.arguments);
    if (!lends_thread(context, kernel, stream) && call.cooperative)
        streams.last_cooperative_launch = streams.mark(stream);
    return entry;
}

} // namespace

namespace clport::runtime
{

// All that is accepted but `cooperative` is a hint. Overlap with the kernel before is allowed, and never required.
void check_launch_attribute(cudaLaunchAttributeID id, const cudaLaunchAttributeValue &value)
{
    require(static_cast<unsigned>(id) <= cudaLaunchAttributePriority);
    if (id == cudaLaunchAttributeAccessPolicyWindow)
        require(value.accessPolicyWindow.hitRatio >= 0 && value.accessPolicyWindow.hitRatio <= 1 &&
                value.accessPolicyWindow.missProp != cudaAccessPropertyPersisting);
    if (id == cudaLaunchAttributeClusterDimension &&
        size_t{value.clusterDim.x} * value.clusterDim.y * value.clusterDim.z > 1)
        fail(cudaErrorInvalidClusterSize, "a kernel cannot run in clusters of blocks, which OpenCL lacks.\n  Leave out "
                                          "cudaLaunchAttributeClusterDimension.");
    if (id == cudaLaunchAttributeProgrammaticEvent)
        fail(cudaErrorNotSupported, "an OpenCL kernel cannot trigger an event.\n  Call cudaEventRecord after the "
                                    "launch, in place of cudaLaunchAttributeProgrammaticEvent.");
}

void validate(Context &context, const KernelCall &call) { prepare(context, call); }

void perform(Context &context, Stream &stream, const KernelCall &call)
{
    if (is_watching())
        watch_launch(context, stream, call, [&] { enqueue_launch(context, stream, call); });
    else
        enqueue_launch(context, stream, call);
}

cudaError_t launch_in(cudaStream_t handle, const KernelCall &call)
{
    const SameEpoch same;
    return repeat_launch(handle, call) ? cudaSuccess : with_context([&](Context &context) {
        Stream &stream = context.streams.find(handle);
        if (Capture *capture = stream.recorder())
            capture->add(context, stream, call);
        else if (is_watching())
            perform(context, stream, call);
        else
            remember_launch(context, stream, handle, call, enqueue_launch(context, stream, call));
    });
}

} // namespace clport::runtime

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream)
{
    const Site site = {nullptr, 0, __builtin_return_address(0)};
    return launch_in(stream, {function, grid, block, shared_bytes, arguments, false, site});
}

cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream)
{
    const Site site = {nullptr, 0, __builtin_return_address(0)};
    return launch_in(stream, {function, grid, block, shared_bytes, arguments, true, site});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function, void **arguments)
{
    const Site site = {nullptr, 0, __builtin_return_address(0)};
    bool cooperative = false;
    const cudaError_t error = guarded([&] {
        require(config && (config->attrs || !config->numAttrs));
        for (const cudaLaunchAttribute *it = config->attrs; it != config->attrs + config->numAttrs; it++) {
            check_launch_attribute(it->id, it->val);
            cooperative |= it->id == cudaLaunchAttributeCooperative && it->val.cooperative;
        }
    });
    if (error != cudaSuccess)
        return error;
    const KernelCall call = {
        function, config->gridDim, config->blockDim, config->dynamicSmemBytes, arguments, cooperative, site};
    return launch_in(config->stream, call);
}

void clport_configure_at(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream, const char *file, int line)
{
    const Site site = {file, line, __builtin_return_address(0)};
    pushed[pushed_count++ % PUSHED_SLOTS] = {
        {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream, site};
}

void clport_configure(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    clport_configure_at(grid, block, shared_bytes, stream, nullptr, 0);
}

cudaError_t clport_launch(const void *function, void **arguments)
{
    if (pushed_count == 0)
        return guarded([&] {
            fail(cudaErrorMissingConfiguration,
                 "kernel `%s` did not run: it was called like a host function.\n  Call clport::configure(grid, block) "
                 "first.",
                 find_kernel(function).name);
        });
    const auto &[grid, block, shared_bytes, stream, site] = pushed[--pushed_count % PUSHED_SLOTS];
    return launch_in(stream, {function, dim3(grid[0], grid[1], grid[2]), dim3(block[0], block[1], block[2]),
                              shared_bytes, arguments, false, site});
}
