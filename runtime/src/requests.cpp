// Works out how a program is to be built for a device: its options, and what the edits of NVIDIA's PTX need to know.
#include <algorithm>

#include "compiler.h"
#include "global_ids.h"
#include "program.h"

namespace clport::runtime
{
namespace
{

std::string build_options(Context &context, const Kernel &kernel)
{
    const Device &device = context.device;
    const unsigned flags = kernel.program->flags;
    if (flags & CLPORT_PROGRAM_NEEDS_DOUBLE && !device.doubles)
        refuse(context, kernel, "double precision (cl_khr_fp64)");

    std::string options = formatted("-w -DCLPORT_STACK_BYTES=%zu", context.settings.stack_bytes);
    if (device.nvidia)
        options += formatted(" -DCLPORT_NVIDIA=%u", device.nvidia_capability);
    if (device.forms == Forms::Portable)
        options += " -DCLPORT_PORTABLE";
    if (device.cpu)
        options += " -DCLPORT_CPU";

    const auto &kernels = kernel.program->kernels;
    if (std::any_of(kernels.begin(), kernels.end(), [](const Kernel *it) { return it->provide_textures; })) {
        const auto [some, all] = kernel.program->texture_traits;
        options += formatted(" -DCLPORT_SOME_TEXTURES=%#xu -DCLPORT_ALL_TEXTURES=%#xu", some, all);
        if (context.service.pointers() == Pointers::Offsets)
            options += " -DCLPORT_TEXELS_IN_TABLE";
        if (context.service.pointers() == Pointers::Raw)
            options += " -DCLPORT_HANDLES_ARE_ADDRESSES";
    }

    // -cl-fast-relaxed-math would also assume away infinities and NaNs, which --use_fast_math keeps.
    if (flags & CLPORT_PROGRAM_FAST_MATH)
        options += " -DCLPORT_FAST_MATH -cl-mad-enable -cl-denorms-are-zero";
    else if (device.exact_division)
        options += " -cl-fp32-correctly-rounded-divide-sqrt";

    // Real generic pointers come first: a compiler that has them may assume that different spaces never alias.
    if (flags & CLPORT_PROGRAM_NEEDS_GENERIC) {
        if (device.generic_standard)
            options += formatted(" %s%s", device.generic_standard, device.nvidia ? "" : " -cl-uniform-work-group-size");
        else if (context.service.has_flat_memory())
            options += " -DCLPORT_FLAT_MEMORY";
        else
            refuse(context, kernel, "generic pointers, whose address space is chosen at run time");
    }
    if (flags & CLPORT_PROGRAM_HAS_WARPS && context.service.has_warp_sub_groups(kernel.program->source, options))
        options += sub_group_options(device);
#ifdef CLPORT_BUILD_OPTIONS
    options += " " CLPORT_BUILD_OPTIONS;
#endif
    return options;
}

// Those that name a reference, or a variable that only the host writes.
std::map<std::string, std::vector<size_t>> known_parameters(Program &program)
{
    std::map<std::string, Variable *> variables;
    for (Variable *variable : program.variables)
        variables[variable->name] = variable;
    std::vector<const Kernel *> kernels(program.kernels.begin(), program.kernels.end());
    if (program.initializer)
        kernels.push_back(program.initializer);
    const auto variable_of = [&](const Parameter &it) {
        return it.variable_name ? variables[it.variable_name] : nullptr;
    };
    for (const Kernel *kernel : kernels)
        for (const Parameter &parameter : kernel->parameters)
            if (Variable *variable = variable_of(parameter); variable && parameter.kind == CLPORT_PARAMETER_GLOBAL)
                variable->is_known &= parameter.is_read_only;

    std::map<std::string, std::vector<size_t>> known;
    for (const Kernel *kernel : program.kernels)
        for (size_t i = 0; i < kernel->parameters.size(); i++) {
            const Parameter &parameter = kernel->parameters[i];
            Variable *variable = variable_of(parameter);
            const bool is_reference = parameter.kind == CLPORT_PARAMETER_REFERENCE;
            if (variable && !is_reference)
                variable->is_carried = variable->is_known;
            if (variable && (is_reference || variable->is_carried))
                known[kernel->name].push_back(i);
        }
    return known;
}

// Those that point at a variable, each of which has an allocation to itself.
std::map<std::string, std::vector<size_t>> aligned_parameters(const Program &program)
{
    std::map<std::string, std::vector<size_t>> aligned;
    for (const Kernel *kernel : program.kernels)
        for (size_t i = 0; i < kernel->parameters.size(); i++)
            if (const Parameter &it = kernel->parameters[i];
                it.variable_name && (it.kind == CLPORT_PARAMETER_CONSTANT || it.kind == CLPORT_PARAMETER_GLOBAL))
                aligned[kernel->name].push_back(i);
    return aligned;
}

// Kernels with textures are left out, since they get further parameters for images.
std::map<std::string, ptx::Sizes> parameter_sizes(const Program &program)
{
    std::map<std::string, ptx::Sizes> sizes;
    for (const Kernel *kernel : program.kernels) {
        if (kernel->provide_textures || sizes.count(kernel->name))
            continue;
        for (const Parameter &it : kernel->parameters) {
            const bool has_space = it.kind == CLPORT_PARAMETER_CONSTANT || it.kind == CLPORT_PARAMETER_SHARED;
            ptx::Sizes &own = sizes[kernel->name];
            if (it.kind == CLPORT_PARAMETER_SPILLED)
                own.spills[own.parameters.size()] = it.bytes;
            own.parameters.push_back(it.kind == CLPORT_PARAMETER_VALUE ? it.bytes : has_space ? 0 : sizeof(Address));
        }
    }
    return sizes;
}

} // namespace

void refuse(const Context &context, const Kernel &kernel, const char *lack)
{
    fail(cudaErrorNoKernelImageForDevice,
         "kernel `%s` of %s cannot run on %s, which lacks %s.\n  Choose another device with CLPORT_DEVICE.",
         kernel.name, kernel.program->name, context.device.name.c_str(), lack);
}

std::string bounds_of(const Device &device, const Kernel &kernel)
{
    const size_t threads = kernel.max_threads                         ? kernel.max_threads
                           : kernel.fitted || kernel.waits_for_blocks ? 1024
                                                                      : 0;
    const size_t blocks = bound_on_blocks(device, kernel);
    return (threads ? formatted(".maxntid %zu, 1, 1\n", threads) : "") +
           (blocks ? formatted(".minnctapersm %zu\n", blocks) : "");
}

Build request_for(Context &context, const Kernel &wanted)
{
    Program &program = *wanted.program;
    const bool is_raw = context.service.pointers() == Pointers::Raw;
    const bool takes_global_ids = context.device.intel_cpu && !program.has_wide_grids;
    Build request{takes_global_ids ? with_global_ids(program.source) : program.source, build_options(context, wanted),
                  is_raw};
    if (is_raw) {
        request.known_parameters = known_parameters(program);
        request.aligned_parameters = aligned_parameters(program);
        request.parameter_sizes = parameter_sizes(program);
    }
    for (const Kernel *kernel : program.kernels)
        if (std::string bounds = bounds_of(context.device, *kernel); !bounds.empty())
            request.bounds[kernel->name] = std::move(bounds);
    return request;
}

} // namespace clport::runtime
