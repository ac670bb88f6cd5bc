// The programs, kernels and device variables that translated files have described.
#ifndef CLPORT_PROGRAM_REGISTRY_H
#define CLPORT_PROGRAM_REGISTRY_H

#include <climits>
#include <cstring>
#include <memory>
#include <string_view>

#include "clport/runtime.h"
#include "compiler.h"
#include "context.h"
#include "ptx.h"

namespace clport::runtime
{

using Program = clport_program;
using Kernel = clport_kernel;

struct Variable {
    Program *program;
    const void *shadow;
    size_t bytes;
    const char *name, *symbol;
    std::string initial;           // empty for all zeros
    Allocation *storage = nullptr; // valid once its program has been loaded

    // Whether the host sees all that is written to it, so that launches can carry its `contents`. Those are missing
    // where they are zeros.
    bool is_known = true, is_carried = false;
    std::string contents{};
};

struct Parameter {
    clport_parameter_kind kind;
    size_t bytes;
    const char *variable_name;
    Variable *variable = nullptr;
    bool is_read_only = false; // for a variable
};

// An OpenCL kernel object, and what its arguments were last set to.
struct Entry {
    ClKernel kernel;
    std::vector<std::string> arguments;
    unsigned long memory_generation = 0;
    std::vector<ptx::Piece> carried; // in one more parameter, at the end
    ptx::Packing packing;
    std::string packed; // the first argument, if there is a packing
    bool is_packed_stale = true;
    std::vector<ptx::Packing::Slot> given; // for repeats: the launch's arguments by index, and their places there
    unsigned long long serial = 0;         // counts the launches that were worked out in full
    bool is_checked = false;               // against the host code's description, for a direct one
    bool is_refused = false;               // by the driver, for a specialised one

    void pack(size_t offset, const void *value, size_t bytes)
    {
        if (std::memcmp(&packed[offset], value, bytes) == 0)
            return;
        std::memcpy(&packed[offset], value, bytes);
        is_packed_stale = true;
    }
};

struct Specials;

// The traits of clport/texels.clh that some texture has, and those that all have.
struct TextureTraits {
    cl_uint some, all;
};

// What one launch gets of the textures and surfaces.
struct LaunchTextures {
    virtual ~LaunchTextures() = default;
    // Sets the parameters that compiler.cpp has added to the kernel's own `first` ones.
    // Returns the position after them.
    virtual cl_uint pass_images(cl_kernel kernel, cl_uint first) = 0;
    // The bytes of the entry of a parameter that is a reference.
    virtual std::string_view entry_for(size_t parameter) const = 0;
    // These are called around the kernel's enqueueing.
    virtual void before(cl_command_queue) {}
    virtual void after() {}

    Address table = 0;
    std::vector<cl_ulong> handles; // for each parameter that is a reference, at its position
    TextureTraits traits{};
    cl_uint common_traits = 0; // those that add little to the time of a build
};

} // namespace clport::runtime

// registry.cpp copies the description, but not what has been built, for each further device.
struct clport_kernel {
    clport_program *program;
    const void *function;
    const char *name;
    std::vector<clport::runtime::Parameter> parameters{};
    size_t static_shared = 0, max_threads = 0, min_blocks = 0;
    bool follows_pointers = false, recurses = false, waits_for_blocks = false;
    bool warned_of_waiting = false;
    bool fitted = false;          // by fit_largest_block
    long max_dynamic_shared = -1; // as set by cudaFuncSetAttribute
    int carveout = cudaSharedmemCarveoutDefault;
    // Null if it has no use for them.
    std::unique_ptr<clport::runtime::LaunchTextures> (*provide_textures)(clport::runtime::Context &,
                                                                         const clport_kernel &) = nullptr;

    // The kernel as written, and its adapters by their bytes of static shared memory.
    clport::runtime::Entry direct{};
    std::map<size_t, clport::runtime::Entry> adapters{};
    std::shared_ptr<clport::runtime::Specials> specials{};
};

struct clport_program {
    const char *name, *source;
    int architecture = 0;
    unsigned flags = 0;
    std::vector<clport_kernel *> kernels{};
    std::vector<clport::runtime::Variable *> variables{};
    clport_kernel *initializer = nullptr;

    clport::runtime::ClProgram built{}, described{};
    std::shared_ptr<const clport::runtime::Build> request{}; // that gave `built`
    std::shared_ptr<const std::string> ptx{};                // its text, with raw addresses
    std::map<std::string, clport::runtime::ptx::Packing> packings{};
    bool build_failed = false;
    bool has_wide_grids = false;
    size_t stack_bytes = 0;                          // that it was built for
    clport::runtime::TextureTraits texture_traits{}; // likewise
    unsigned texture_builds = 0;
    unsigned loaded = 0; // one more than Context::resets while its variables are on the device
    int ordinal = 0;     // the device number under which they were put there
};

namespace clport::runtime
{

// registry.cpp. The first two fail as CUDA does when there is no such thing.
Kernel &find_kernel(const void *function);
Variable &find_variable(Context &context, const void *symbol);
// Each program that has kernels, for this thread's device.
std::vector<Program *> programs_with_kernels();
// The __CUDA_ARCH__ that the device must appear to have.
int translated_architecture();

// requests.cpp
// `wanted` is the kernel to blame if the device lacks something.
Build request_for(Context &context, const Kernel &wanted);
// The directives of PTX that limit its registers.
std::string bounds_of(const Device &device, const Kernel &kernel);
[[noreturn]] void refuse(const Context &context, const Kernel &kernel, const char *lack);

// loader.cpp
// Puts the program's variables on the device, unless they are there.
void load_variables(Context &context, Program &program);
// Ties the kernel's parameters to the variables that they name.
void resolve_variables(Kernel &kernel);
// Sees to it that the program is built for these textures.
void expect_textures(Program &program, const LaunchTextures &textures);
// Likewise for so many threads along x.
void expect_width(const Device &device, Program &program, size_t threads);
// Builds what is needed, and returns the kernel as written.
Entry &direct_entry(Context &context, Kernel &kernel);
// Rebuilds the kernel with few enough registers for any block, if that can be done and has not been. The driver's
// compiler may use more than nvcc did.
bool fit_largest_block(Context &context, Kernel &kernel);
// Returns a kernel that calls this one. It takes each pointer as a base and, after the other parameters, an offset.
// With `shared_bytes`, it passes a static array of that size as the dynamic shared memory.
Entry &adapter_entry(Context &context, Kernel &kernel, size_t shared_bytes);

// Takes note that a variable may change without the host's knowing how.
void lose_contents(Variable &variable);

// launch.cpp
struct Configuration {
    dim3 grid, block;
    size_t shared_bytes;

    double threads() const { return 1.0 * grid.x * (grid.y * grid.z) * (block.x * block.y * block.z); }
};
// Returns the entry that ran.
Entry &launch(Context &context, Kernel &kernel, const Configuration &configuration, Stream &stream, void **arguments);
size_t dynamic_shared_limit(const Device &device, const Kernel &kernel);

inline cl_int enqueue_grid(cl_command_queue queue, cl_kernel kernel, dim3 grid, dim3 block, cl_event *event)
{
    const size_t local[] = {block.x, block.y, block.z};
    const size_t global[] = {local[0] * grid.x, local[1] * grid.y, local[2] * grid.z};
    return clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, global, local, 0, nullptr, event);
}

inline bool is_legal_grid(dim3 grid) { return grid.x - 1 < INT_MAX && grid.y - 1 < 65535 && grid.z - 1 < 65535; }

// repeats.cpp
// Takes note of a launch that has just been enqueued, if it is of a kind that can be repeated.
void remember_launch(Context &context, Stream &stream, cudaStream_t handle, const KernelCall &call, Entry &entry);
// Does a launch that is like one of those, and takes the lock for that. False if it has not been done.
bool repeat_launch(cudaStream_t handle, const KernelCall &call);

// specials.cpp
// Reads which of its arguments a kernel could be specialised on. False if it never is.
bool prepare_specials(Kernel &kernel);
// Takes note of a launch, and returns a build of the kernel that is specialised for it, if one is ready. The `threads`
// are its own and those of any launches that have gone unnoted.
Entry *special_entry(Context &context, Kernel &kernel, dim3 block, void **arguments, double threads);

// copies.cpp
void check_copies(const Program &program);

// residency.cpp
// The blocks that __launch_bounds__ asks room for, or 0 if it names none or more than the device can hold.
size_t bound_on_blocks(const Device &device, const Kernel &kernel);
// How many blocks of a kernel one compute unit runs together. For a kernel whose blocks wait, it is a number to trust.
size_t resident_blocks(Context &context, const Kernel &kernel, size_t threads, size_t shared_bytes);
bool runs_together(Context &context, const Kernel &kernel, const Configuration &configuration);

} // namespace clport::runtime

#endif
