// What cuBLAS's routines are written with. Each checks its arguments, does the cases that BLAS sets apart, and hands
// the rest to CLBlast or to our own kernels.
#ifndef CLPORT_BLAS_ROUTINES_H
#define CLPORT_BLAS_ROUTINES_H

#include <climits>
#include <tuple>

#include "blas.h"
#include "c_random.h"
#include "profile.h"

// Makes a line of clport/blas_table.h a function.
#define CLPORT_BLAS_DEFINE(name, function, parameters, arguments)                                                      \
    cublasStatus_t name parameters { return clport::blas::function arguments; }

namespace clport::blas
{

using Status = cublasStatus_t;
using Op = cublasOperation_t;
using Part = cublasFillMode_t;
using Side = cublasSideMode_t;
using Diagonal = cublasDiagType_t;

template <class... Choices> void demand_valid(Choices... choices)
{
    demand(((unsigned(choices) <= (std::is_same_v<Choices, Op> ? 2 : 1)) && ...));
}

// With a negative increment the first element is the last in memory.
template <class T> Operand vector_at(const T *x, long n, long increment)
{
    return {x && increment < 0 ? x - (n - 1) * increment : x, increment};
}

inline Operand matrix_at(const void *a, long ld, Op op = CUBLAS_OP_N)
{
    return op == CUBLAS_OP_N ? Operand{a, 1, ld} : Operand{a, ld, 1, op == CUBLAS_OP_C};
}

// BLAS does not read what it would multiply by zero.
inline Operand unless_zero(Scalar factor, Operand operand)
{
    demand(factor == 0.0 || operand.pointer);
    return factor == 0.0 ? Operand{} : operand;
}

inline void scale(const Call &call, long m, long n, Scalar factor, Operand operand)
{
    if (factor != 1.0 && m > 0 && n > 0)
        combine(call, Combining::Sum, m, n, operand, factor, unless_zero(factor, operand));
}

template <class T> T element_of(Scalar value)
{
    if constexpr (type_of<T>.is_complex)
        return {decltype(T::x)(value.real()), decltype(T::x)(value.imag())};
    else
        return T(value.real());
}

template <class T, class Body> Status typed(cublasHandle_t handle, Body body)
{
    return with_handle(handle, type_of<T>, body);
}
template <class T> Scalar scalar_at(const Call &call, const T *place) { return call.read(place, type_of<T>); }
template <class T> void give(const Call &call, T *result, T value) { call.answer(result, &value, sizeof value); }

// A matrix as it is stored. It becomes three of CLBlast's arguments, and with a stride four. A vector is one row.
struct Stored {
    const void *pointer;
    long rows, columns, ld;
};

struct Strided {
    Stored first;
    long stride, count;
};

// One triangle of a matrix, column after column without gaps.
struct Triangle {
    const void *pointer;
    long order;
};

// A scalar that CLBlast takes as a real number.
struct Real {
    Scalar value;
};

// An m by n matrix before `op` is applied. Checks its sizes.
inline Stored stored(const void *a, long m, long n, long ld, Op op = CUBLAS_OP_N)
{
    const Stored it = op == CUBLAS_OP_N ? Stored{a, m, n, ld} : Stored{a, n, m, ld};
    demand(unsigned(op) <= CUBLAS_OP_C && m >= 0 && n >= 0 && ld >= std::max(it.rows, 1L));
    return it;
}

// Device memory for the time of one call.
class Scratch
{
public:
    Scratch(const Call &call, long elements) : stream_(call.handle.stream)
    {
        demand(cudaMallocAsync(&pointer_, elements * call.type.bytes, stream_) == cudaSuccess,
               CUBLAS_STATUS_ALLOC_FAILED);
    }
    Scratch(const Scratch &) = delete;
    ~Scratch() { cudaFreeAsync(pointer_, stream_); }

    void *pointer() const { return pointer_; }
    operator void *() const { return pointer_; }

private:
    cudaStream_t stream_;
    void *pointer_ = nullptr;
};

// Runs `work` on a packed copy of an m by n operand, and stores that in `out`. CLBlast takes no negative increment, and
// where it works in place it rewrites its buffer from the start, where another stream may be working.
template <class Work> void through_copy(const Call &call, long m, long n, Operand in, Operand out, Work work)
{
    const Scratch copy(call, m * n);
    combine(call, Combining::Copy, m, n, matrix_at(copy, m), 1, in);
    work(Stored{copy, m, n, m});
    if (out.pointer)
        combine(call, Combining::Copy, m, n, out, 1, matrix_at(copy, m));
}

// Turns our arguments into CLBlast's.
template <class T> struct ForClblast {
    const Call &call;
    runtime::Context &context;
    cl_command_queue queue;

    auto operator()(int size) const { return std::tuple(size_t(size)); }
    auto operator()(Scalar value) const { return std::tuple(element_of<T>(value)); }
    auto operator()(Real it) const
    {
        return std::tuple(std::conditional_t<type_of<T>.is_double, double, float>(it.value.real()));
    }
    auto operator()(Op op) const
    {
        return std::tuple(op == CUBLAS_OP_C && !call.type.is_complex ? 112 : 111 + int(op));
    }
    auto operator()(Part part) const { return std::tuple(122 - int(part)); }
    auto operator()(Diagonal diagonal) const { return std::tuple(131 + int(diagonal)); }
    auto operator()(Side side) const { return std::tuple(141 + int(side)); }

    auto operator()(const Stored &it, long beyond = 0) const
    {
        const long reach = (it.columns - 1) * it.ld + it.rows + beyond;
        const Located place = call.locate(context, queue, {it.pointer, 1}, reach, 1);
        if (place.offset + reach > INT_MAX)
            runtime::fail(cudaErrorNotSupported, "CLBlast cannot reach past element 2^31 of an allocation.\n  Divide "
                                                 "the matrices among smaller allocations.");
        return std::tuple(place.buffer, place.offset, size_t(it.ld));
    }
    auto operator()(const Triangle &it) const
    {
        const auto all = (*this)(Stored{it.pointer, it.order * (it.order + 1) / 2, 1, 1});
        return std::tuple(std::get<0>(all), std::get<1>(all));
    }
    auto operator()(const Strided &it) const
    {
        return std::tuple_cat((*this)(it.first, (it.count - 1) * it.stride), std::tuple(size_t(it.stride)));
    }
};

template <class T, class... Arguments> void clblast(const Call &call, const char *name, Arguments... arguments)
{
    constexpr int column_major = 102;
    call.enqueue([&](runtime::Context &context, cl_command_queue queue) {
        const runtime::Timed timed(queue, runtime::Timed::Over::Lifetime, "(cuBLAS)");
        const runtime::DriverRandom random;
        const auto run = [&](auto... all) {
            using Function = int (*)(int, decltype(all)..., cl_command_queue *, cl_event *);
            return reinterpret_cast<Function>(clblast_function(context.device, call.type, name))(column_major, all...,
                                                                                                 &queue, nullptr);
        };
        check_clblast(std::apply(run, std::tuple_cat(ForClblast<T>{call, context, queue}(arguments)...)), name);
    });
}

template <class T> std::vector<T> listed(const Call &call, const void *on_device, int count)
{
    demand(count >= 0);
    std::vector<T> pointers(count);
    call.download(pointers.data(), on_device, count * sizeof(T));
    return pointers;
}

// Makes `batch` stand for all the matrices, if it can.
bool find_stride(const Call &call, const std::vector<const char *> &matrices, size_t bytes, Strided &batch);

// A product of matrices, or `count` of them. blas_level3.cpp has this for the four types.
struct Product {
    Op op_a, op_b;
    int m, n, k;
    Scalar alpha;
    Strided a, b;
    Scalar beta;
    Strided c;
};

// Checks the sizes.
Product product_of(Op op_a, Op op_b, int m, int n, int k, const void *a, int lda, long stride_a, const void *b, int ldb,
                   long stride_b, const void *c, int ldc, long stride_c, int count);
void multiply(const Call &call, const Product &product);
// blas_small_products.cpp. False if it has left the product to CLBlast.
bool multiply_if_small(const Call &call, const Product &product);
// Reads the lists of a batch from device memory, and gives `work` the products. Matrices that are evenly spaced in one
// allocation make one strided product. The first of `bytes` is an element's size in A and B, and the second that in C.
void for_listed(const Call &call, Product product, std::pair<size_t, size_t> bytes,
                const std::function<void(const Product &)> &work);

} // namespace clport::blas

#endif
