#include "blas_launch.h"

#include <tuple>

#include "compiler.h"
#include "profile.h"

namespace clport::blas
{
namespace
{

#include "blas_operands.cl"

constexpr long MOST_ITEMS = 1 << 20;

} // namespace

Launch::Launch(const Call &call, runtime::Context &context, cl_command_queue queue, const char *source,
               const char *name)
    : call_(call), context_(context), queue_(queue)
{
    static auto &programs = *new std::map<std::tuple<size_t, char, const void *>, runtime::ClProgram>;
    runtime::ClProgram &program = programs[{context.slot, call.type.letter, source}];
    if (!program) {
        const char *real = call.type.is_double ? "double" : "float";
        const std::string types =
            runtime::formatted("typedef %s R; typedef %s2 R2;\n#define COMPLEX %d\n", real, real, call.type.is_complex);
        runtime::Built built = runtime::build(context.service.context, context.device, {types + OPERANDS + source, ""});
        if (!built.program)
            runtime::fail(cudaErrorInvalidKernelImage, "The driver cannot build cuBLAS's kernels:\n%s",
                          built.log.c_str());
        program = std::move(built.program);
    }
    static auto &kernels = *new std::map<std::pair<cl_program, std::string>, runtime::ClKernel>;
    idle_ = &kernels[{program, name}];
    kernel_ = *idle_ ? std::move(*idle_) : runtime::create_kernel(program, name);
}

Launch &Launch::scalar(Scalar value) { return call_.type.is_double ? plain(value) : plain(std::complex<float>(value)); }

Launch &Launch::local(size_t bytes)
{
    runtime::check(clSetKernelArg(kernel_, next_++, bytes, nullptr), "clSetKernelArg");
    return *this;
}

Launch &Launch::operand(const Operand &it, long m, long n, Type type)
{
    return located(it, it.pointer ? Call{call_.handle, type}.locate(context_, queue_, it, m, n) : Located{});
}

Launch &Launch::reaching(const Operand &it, long elements)
{
    return located(it, call_.locate(context_, queue_, {it.pointer, 1}, elements, 1));
}

Launch &Launch::located(const Operand &it, Located place)
{
    // NVIDIA's driver ignores a null buffer, and would keep that of an earlier launch.
    if (place.buffer)
        last_buffer_ = place.buffer;
    return plain(last_buffer_)
        .plain(cl_long4{{cl_long(place.offset), it.down, it.across, it.pointer ? it.is_conjugated : -1}});
}

void Launch::start(long items) { enqueue(runtime::round_up(std::min(items, MOST_ITEMS), GROUP_ITEMS), nullptr); }

void Launch::start_groups(long groups, size_t items) { enqueue(groups * items, &items); }

void Launch::enqueue(size_t items, const size_t *group)
{
    runtime::Timed timed(queue_, runtime::Timed::Over::Command, "(cuBLAS)");
    runtime::check(clEnqueueNDRangeKernel(queue_, kernel_, 1, nullptr, &items, group, 0, nullptr, timed.event()),
                   "clEnqueueNDRangeKernel");
}

} // namespace clport::blas
