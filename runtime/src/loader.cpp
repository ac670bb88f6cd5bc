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

[[noreturn]] void refuse_stale(const Kernel &kernel, const std::string &difference)
{
    fail(cudaErrorInvalidDeviceFunction,
         "kernel `%s` cannot run: %s.\n  Make %s and the host code agree, or translate the program again.", kernel.name,
         difference.c_str(), kernel.program->name);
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

void build_program(Context &context, const Kernel &wanted)
{
    Program &program = *wanted.program;
    require(!program.build_failed, cudaErrorInvalidKernelImage);
    present_epoch++;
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
    present_epoch++;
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
