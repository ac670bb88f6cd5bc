// How many blocks a device runs together, which OpenCL does not report.
//
// For most kernels that is only a hint for choosing a grid. Where blocks wait for one another, a number that is too
// high is a hang, so there only what is certain counts.
#include <algorithm>

#include "program.h"

namespace clport::runtime
{
namespace
{

// What NVIDIA's driver takes from each block's shared memory, and what clport/lanes.clh does without native warps.
constexpr size_t RESERVED_SHARED = KB, EXCHANGE_BYTES = 9 * KB;
// Every multiprocessor of NVIDIA's holds that many small blocks.
constexpr size_t FEWEST_BLOCK_SLOTS = 16;

// The threads that fit on one of NVIDIA's multiprocessors whatever registers the kernel got. The loader has built it
// for its bounds, or for one block of 1,024 threads.
size_t certain_threads(Context &context, const Kernel &kernel)
{
    const size_t blocks = std::max<size_t>(1, bound_on_blocks(context.device, kernel));
    const size_t bound = kernel.max_threads ? blocks * round_up(kernel.max_threads, 32) : 1024;
    return context.service.pointers() == Pointers::Raw && bound > 256 ? bound : 256;
}

} // namespace

size_t bound_on_blocks(const Device &device, const Kernel &kernel)
{
    const bool is_possible = kernel.max_threads && kernel.min_blocks <= FEWEST_BLOCK_SLOTS &&
                             kernel.min_blocks * round_up(kernel.max_threads, 32) <= device.resident_threads;
    return is_possible ? kernel.min_blocks : 0;
}

size_t resident_blocks(Context &context, const Kernel &kernel, size_t threads, size_t shared_bytes)
{
    const Device &device = context.device;
    if (!device.gpu || (kernel.waits_for_blocks && !device.nvidia))
        return 1;
    size_t shared = kernel.static_shared + shared_bytes,
           blocks = smaller(32, device.resident_threads / round_up(threads, 32));
    if (kernel.waits_for_blocks) {
        blocks = smaller(FEWEST_BLOCK_SLOTS, certain_threads(context, kernel) / round_up(threads, 32));
        shared += RESERVED_SHARED + (device.forms == Forms::Best ? 0 : EXCHANGE_BYTES);
    }
    if (shared)
        blocks = smaller(blocks, device.shared_bytes_optin / shared);
    return blocks ? blocks : 1;
}

bool runs_together(Context &context, const Kernel &kernel, const Configuration &configuration)
{
    const auto [grid, block, shared_bytes] = configuration;
    const size_t each = resident_blocks(context, kernel, size_t{block.x} * block.y * block.z, shared_bytes);
    return 1.0 * grid.x * grid.y * grid.z <= each * context.device.query<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
}

} // namespace clport::runtime
