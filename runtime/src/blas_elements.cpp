// The parts of cuBLAS that work element by element, in kernels of our own. CLBlast has no negative increments and no
// rotations, and does not promise the first of several greatest elements.
#include "blas_launch.h"

namespace clport::blas
{
namespace
{

#include "blas_kernels.cl"

constexpr long MOST_REDUCING_ITEMS = 1 << 15;

template <class R> Reduced reduce_as(const Call &call, Reducing how, long n, Operand x, Operand y)
{
    const size_t items = runtime::round_up(std::min(n / 16 + 1, MOST_REDUCING_ITEMS), GROUP_ITEMS);
    std::vector<std::complex<R>> values(items);
    std::vector<cl_long> places(items);
    call.enqueue([&](runtime::Context &context, cl_command_queue queue) {
        const auto buffer = [&](size_t size) {
            cl_int status;
            runtime::ClBuffer made(
                clCreateBuffer(context.service.context, CL_MEM_READ_WRITE, items * size, nullptr, &status));
            runtime::check(status, "clCreateBuffer");
            return made;
        };
        const runtime::ClBuffer value_buffer = buffer(sizeof values[0]), place_buffer = buffer(sizeof places[0]);
        Launch launch(call, context, queue, ELEMENT_KERNELS, "reduce");
        launch.plain(how)
            .plain(n)
            .operand(x, n)
            .operand(y, n)
            .plain<cl_mem>(value_buffer)
            .plain<cl_mem>(place_buffer)
            .start(items);
        // A host function in the stream may need the lock.
        context.streams.finish(context.streams.find(call.handle.stream));
        context.service.read({value_buffer, 0}, values.data(), items * sizeof values[0]);
        if (how >= Reducing::Greatest)
            context.service.read({place_buffer, 0}, places.data(), items * sizeof places[0]);
    });
    Reduced all{Scalar(values[0]), places[0]};
    for (size_t i = 1; i < items; i++) {
        const double size = values[i].real(), best = all.value.real();
        if (how == Reducing::Norm)
            all.value = std::hypot(best, size);
        else if (how < Reducing::Greatest)
            all.value += Scalar(values[i]);
        else if (places[i] >= 0 && (size == best                ? places[i] < all.place
                                    : how == Reducing::Greatest ? size > best
                                                                : size < best))
            all = {size, places[i]};
    }
    return all;
}

} // namespace

void combine(const Call &call, Combining how, long m, long n, Operand out, Scalar alpha, Operand a, Scalar beta,
             Operand b)
{
    if (m <= 0 || n <= 0)
        return;
    demand(out.pointer && (how == Combining::Sum || a.pointer) &&
           ((how != Combining::Product && how != Combining::AddProduct) || b.pointer));
    call.enqueue([&](runtime::Context &context, cl_command_queue queue) {
        Launch launch(call, context, queue, ELEMENT_KERNELS, "combine");
        launch.plain(how)
            .plain(m)
            .plain(n)
            .operand(out, m, n)
            .scalar(alpha)
            .operand(a, m, n)
            .scalar(beta)
            .operand(b, m, n)
            .start(m * n);
    });
}

void mix(const Call &call, long n, Operand x, Operand y, std::optional<std::array<Scalar, 4>> matrix)
{
    if (n <= 0)
        return;
    demand(x.pointer && y.pointer);
    call.enqueue([&](runtime::Context &context, cl_command_queue queue) {
        Launch launch(call, context, queue, ELEMENT_KERNELS, "mix_pairs");
        launch.plain<cl_int>(!matrix).plain(n).operand(x, n).operand(y, n);
        for (const Scalar element : matrix.value_or(std::array<Scalar, 4>{}))
            launch.scalar(element);
        launch.start(n);
    });
}

void convert(const Call &call, int type, size_t bytes, bool widens, long m, long n, Operand narrow, Operand wide)
{
    if (m <= 0 || n <= 0)
        return;
    demand(narrow.pointer);
    call.enqueue([&](runtime::Context &context, cl_command_queue queue) {
        Launch launch(call, context, queue, ELEMENT_KERNELS, "convert");
        launch.plain<cl_int>(type).plain<cl_int>(widens).plain(m).plain(n);
        launch.operand(narrow, m, n, {'N', bytes, false, false}).operand(wide, m, n).start(m * n);
    });
}

Reduced reduce(const Call &call, Reducing how, long n, Operand x, Operand y)
{
    if (n <= 0)
        return {0, -1};
    demand(x.pointer && (how != Reducing::Dot || y.pointer));
    return call.type.is_double ? reduce_as<double>(call, how, n, x, y) : reduce_as<float>(call, how, n, x, y);
}

} // namespace clport::blas
