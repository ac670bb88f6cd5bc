// Brings a described program onto the device when it is first used: builds it, makes its kernel objects and uploads its
// variables.
//
// Some launches need an adapter, a kernel written here that calls the real one. A driver without addresses takes only
// whole buffers, and SVM only pointers into an allocation, so an adapter adds an offset to each pointer:
//
//     __kernel void clport_adapter(__global char *a0, int a1, long offset0)
//     { scale((__global void *)((ulong)a0 + offset0), a1); }
#include <algorithm>
#include <cstring>

#include "compiler.h"
#include "global_ids.h"
#include "pocl.h"
#include "program.h"

namespace clport::runtime
{
namespace
{

constexpr unsigned MOST_TEXTURE_BUILDS = 3;
constexpr size_t MOST_PREPARED = 16;
constexpr size_t MOST_PREPARED_KERNELS = 64;
constexpr size_t LARGEST_CONSTANT = 64 * KB;

[[noreturn]] void refuse(const Context &context, const Kernel &kernel, const char *lack)
{
    fail(cudaErrorNoKernelImageForDevice,
         "kernel `%s` of %s cannot run on %s, which lacks %s.\n  Choose another device with CLPORT_DEVICE.",
         kernel.name, kernel.program->name, context.device.name.c_str(), lack);
}

[[noreturn]] void refuse_stale(const Kernel &kernel, const std::string &difference)
{
    fail(cudaErrorInvalidDeviceFunction,
         "kernel `%s` cannot run: %s.\n  Make %s and the host code agree, or translate the program again.", kernel.name,
         difference.c_str(), kernel.program->name);
}

// `kernel` is the one to blame if the device lacks something.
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

ClProgram require_built(const Context &context, const Program &program, Built built)
{
    if (!built.program)
        fail(cudaErrorInvalidKernelImage,
             "the driver of %s cannot build %s, so its kernels do not run.\n"
             "  If you edited that file, correct it. Otherwise this is a fault in clport or in the driver: report it, "
             "and try "
             "another device with CLPORT_DEVICE. The driver says:\n%s",
             context.device.name.c_str(), program.name, built.log.c_str());
    return std::move(built.program);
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
std::map<std::string, std::vector<size_t>> parameter_sizes(const Program &program)
{
    std::map<std::string, std::vector<size_t>> sizes;
    for (const Kernel *kernel : program.kernels) {
        if (kernel->provide_textures || sizes.count(kernel->name))
            continue;
        for (const Parameter &it : kernel->parameters) {
            const bool has_space = it.kind == CLPORT_PARAMETER_CONSTANT || it.kind == CLPORT_PARAMETER_SHARED;
            sizes[kernel->name].push_back(it.kind == CLPORT_PARAMETER_VALUE ? it.bytes
                                          : has_space                       ? 0
                                                                            : sizeof(Address));
        }
    }
    return sizes;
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

void build_program(Context &context, const Kernel &wanted)
{
    Program &program = *wanted.program;
    require(!program.build_failed, cudaErrorInvalidKernelImage);
    check_copies(program);
    if (!program.request)
        guard_barriers_on_pocl(context.device, program.name, program.source);
    Build request = request_for(context, wanted);
    for (Kernel *kernel : program.kernels) {
        kernel->direct = {};
        kernel->adapters.clear();
        kernel->specials = nullptr;
    }
    if (program.initializer)
        program.initializer->direct = {};
    program.described = ClProgram();

    // PoCL compiles every kernel to give a binary, which takes too long for these. It has a cache of its own.
    const bool is_costly =
        context.device.pocl && (program.flags & CLPORT_PROGRAM_HAS_WARPS || program.kernels.size() > 16);
    const cl_context cl = context.service.context;
    Built built = is_costly ? build_from_source(cl, context.device, request.source, request.options)
                            : build(cl, context.device, request);
    program.build_failed = !built.program;
    program.ptx = request.integer_pointers ? std::make_shared<std::string>(std::move(built.ptx)) : nullptr;
    program.packings = std::move(built.packings);
    program.built = require_built(context, program, std::move(built));
    program.request = std::make_shared<Build>(std::move(request));
    program.stack_bytes = context.settings.stack_bytes;
}

void create_direct(Kernel &kernel)
{
    const Program &program = *kernel.program;
    kernel.direct.kernel = create_kernel(program.built, kernel.name);
    if (program.ptx)
        kernel.direct.carried = ptx::carried_by(*program.ptx, kernel.name);
    if (const auto found = program.packings.find(kernel.name); found != program.packings.end())
        kernel.direct.packing = found->second;
}

// On NVIDIA's driver this takes as long as ten launches, for each kernel.
void prepare_kernels(Program &program)
{
    if (!program.built || !program.ptx || program.kernels.size() > MOST_PREPARED_KERNELS)
        return;
    for (Kernel *kernel : program.kernels) {
        create_direct(*kernel);
        prepare_specials(*kernel);
    }
}

// NVIDIA's driver cannot build a program with -cl-kernel-arg-info if a kernel has no parameters, so each gets one.
std::string describable_source(const Program &program)
{
    std::string macros;
    for (const Kernel *kernel : program.kernels)
        if (kernel->parameters.empty())
            macros += formatted("#define %s(none) %s(int clport_unused)\n", kernel->name, kernel->name);
    return macros + program.source;
}

std::string adapter_source(const Kernel &kernel, cl_kernel described, size_t shared_bytes)
{
    std::string parameters, offsets, arguments;
    for (cl_uint i = 0; i < kernel.parameters.size(); i++) {
        switch (kernel.parameters[i].kind) {
        case CLPORT_PARAMETER_VALUE:
        case CLPORT_PARAMETER_ZERO:
        case CLPORT_PARAMETER_REFERENCE:
            parameters +=
                formatted(", %s a%u", query_text(clGetKernelArgInfo, described, i, CL_KERNEL_ARG_TYPE_NAME).c_str(), i);
            arguments += formatted(", a%u", i);
            break;
        case CLPORT_PARAMETER_CONSTANT:
            parameters += formatted(", __constant char *a%u", i);
            arguments += formatted(", (__constant void *)a%u", i);
            break;
        case CLPORT_PARAMETER_SHARED:
            parameters += formatted(shared_bytes ? ", ulong a%u" : ", __local uint4 *a%u", i);
            arguments += shared_bytes ? ", (__local void *)clport_shared" : formatted(", (__local void *)a%u", i);
            break;
        default:
            parameters += formatted(", __global char *a%u", i);
            offsets += formatted(", long offset%u", i);
            arguments += formatted(", (__global void *)((ulong)a%u + offset%u)", i, i);
        }
    }
    const std::string array = shared_bytes ? formatted("__local uint4 clport_shared[%zu];", shared_bytes / 16) : "";
    return formatted("%s\n__kernel void clport_adapter(%s%s)\n{ %s %s(%s); }\n", kernel.program->source,
                     parameters.c_str() + 2, offsets.c_str(), array.c_str(), kernel.name, arguments.c_str() + 2);
}

} // namespace

void resolve_variables(Kernel &kernel)
{
    for (Parameter &parameter : kernel.parameters) {
        if (!parameter.variable_name || parameter.variable)
            continue;
        for (Variable *variable : kernel.program->variables)
            if (std::strcmp(variable->name, parameter.variable_name) == 0)
                parameter.variable = variable;
        if (!parameter.variable)
            refuse_stale(kernel, formatted("it takes the variable `%s`, which the host code does not describe",
                                           parameter.variable_name));
    }
}

// A program that keeps meeting new kinds of texture is at last built for all the common kinds.
void expect_textures(Program &program, const LaunchTextures &textures)
{
    const TextureTraits built = program.texture_traits, traits = textures.traits;
    if (!(traits.some & ~built.some) && !(built.all & ~traits.all))
        return;
    const TextureTraits general = {built.some | traits.some | textures.common_traits, 0};
    program.texture_traits = ++program.texture_builds > MOST_TEXTURE_BUILDS ? general : traits;
    program.built = ClProgram();
}

void expect_width(const Device &device, Program &program, size_t threads)
{
    if (device.intel_cpu && threads > MOST_GLOBAL_IDS && !std::exchange(program.has_wide_grids, true))
        program.built = ClProgram();
}

Entry &direct_entry(Context &context, Kernel &kernel)
{
    Program &program = *kernel.program;
    if (!program.built || (kernel.recurses && program.stack_bytes != context.settings.stack_bytes))
        build_program(context, kernel);
    if (kernel.direct.is_checked)
        return kernel.direct;

    if (kernel.follows_pointers && context.service.pointers() == Pointers::Offsets)
        refuse(context, kernel,
               "shared virtual memory, and so cannot follow device pointers that are stored in memory or in a struct");
    resolve_variables(kernel);
    if (!kernel.direct.kernel)
        create_direct(kernel);
    if (!kernel.direct.kernel)
        refuse_stale(kernel, "the OpenCL source has no kernel of that name");
    cl_uint count = 0;
    check(clGetKernelInfo(kernel.direct.kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr), "clGetKernelInfo");
    if (kernel.direct.packing.bytes)
        count = kernel.direct.packing.slots.size();
    if (program.ptx)
        count -= !kernel.direct.carried.empty() +
                 (kernel.provide_textures ? image_parameters(*program.ptx, kernel.name) : 0);
    if (count != kernel.parameters.size())
        refuse_stale(kernel,
                     formatted("it has %u parameters, but the host code passes %zu", count, kernel.parameters.size()));
    kernel.direct.is_checked = true;
    return kernel.direct;
}

// Programs time their first launch, which in CUDA builds nothing. A program's only file of kernels is surely needed,
// and one that is in the cache has been. What depends on textures or on the stack's size is not settled yet.
void prepare_programs(Context &context)
{
    if (std::exchange(context.has_prepared, true) || binaries_folder())
        return;
    const std::vector<Program *> programs = programs_with_kernels();
    for (size_t i = 0; i < smaller(programs.size(), MOST_PREPARED); i++) {
        const std::vector<Kernel *> &kernels = programs[i]->kernels;
        const bool may_be_refused =
            (programs[i]->flags & CLPORT_PROGRAM_NEEDS_DOUBLE && !context.device.doubles) ||
            (programs[i]->flags & CLPORT_PROGRAM_NEEDS_GENERIC && !context.device.generic_standard);
        if (programs[i]->built || may_be_refused ||
            std::any_of(kernels.begin(), kernels.end(), [](auto *it) { return it->provide_textures || it->recurses; }))
            continue;
        try {
            if (programs.size() == 1 || !cached_binary(context.device, request_for(context, *kernels[0])).empty())
                build_program(context, *kernels[0]);
            prepare_kernels(*programs[i]);
        } catch (const Failure &) {
            // It has been reported, and a launch gets the error.
        }
    }
}

bool fit_largest_block(Context &context, Kernel &kernel)
{
    if (context.service.pointers() != Pointers::Raw || kernel.max_threads || kernel.fitted)
        return false;
    kernel.fitted = true;
    build_program(context, kernel);
    return true;
}

Entry &adapter_entry(Context &context, Kernel &kernel, size_t shared_bytes)
{
    Entry &entry = kernel.adapters[shared_bytes];
    if (entry.kernel)
        return entry;
    Program &program = *kernel.program;
    const cl_context cl = context.service.context;
    if (!program.described)
        program.described = require_built(context, program,
                                          build_from_source(cl, context.device, describable_source(program),
                                                            program.request->options + " -cl-kernel-arg-info"));

    Build request{adapter_source(kernel, create_kernel(program.described, kernel.name), shared_bytes),
                  program.request->options, context.service.pointers() == Pointers::Raw};
    request.bounds["clport_adapter"] = bounds_of(context.device, kernel);
    entry.kernel = create_kernel(require_built(context, program, build(cl, context.device, request)), "clport_adapter");
    return entry;
}

void lose_contents(Variable &variable)
{
    variable.is_known = false;
    variable.contents.clear();
    if (std::exchange(variable.is_carried, false))
        variable.program->built = ClProgram();
}

void load_variables(Context &context, Program &program)
{
    if (program.loaded == context.resets + 1) {
        if (program.ordinal != current_ordinal() && !program.variables.empty())
            fail(cudaErrorNotSupported,
                 "the device variables of %s are used on two devices, but a rank has only one.\n  Start a rank for "
                 "each device, or set CLPORT_DEVICE to a number so that cudaGetDeviceCount gives 1.",
                 program.name);
        return;
    }
    program.ordinal = current_ordinal();
    if (program.initializer)
        direct_entry(context, *program.initializer);

    std::vector<Allocation *> allocated;
    try {
        for (Variable *variable : program.variables) {
            // A __managed__ variable is already there.
            if (Context *owner = owner_of(address_of(variable->shadow))) {
                lose_contents(*variable);
                variable->storage = owner->memory.allocation_at(address_of(variable->shadow));
                continue;
            }
            variable->storage = &context.memory.allocate(variable->bytes ? variable->bytes : 1, Owner::Runtime);
            allocated.push_back(variable->storage);
            if (variable->bytes > LARGEST_CONSTANT)
                lose_contents(*variable);
            variable->contents = variable->is_known ? variable->initial : "";
            if (variable->initial.empty())
                context.service.clear(variable->storage->place(), variable->storage->bytes);
            else
                context.service.write(variable->storage->place(), variable->initial.data(), variable->bytes);
        }
        if (program.initializer) {
            // A stream of its own keeps it from waiting for other work. The lock stays held, so nobody gets ahead.
            Stream &stream = context.streams.create(false);
            stream.destroyed = true;
            launch(context, *program.initializer, {dim3(1), dim3(1), 0}, stream, nullptr);
            check_wait(clFinish(stream.queue), "clFinish");
            context.streams.note_completed(stream.handle, stream.submitted);
            context.streams.destroy(stream);
        }
    } catch (const Failure &failure) {
        for (Allocation *allocation : allocated)
            context.memory.release(*allocation);
        fail(failure.error, "the device variables of %s could not be set up: %s", program.name,
             cudaGetErrorString(failure.error));
    }
    program.loaded = context.resets + 1;
}

} // namespace clport::runtime
