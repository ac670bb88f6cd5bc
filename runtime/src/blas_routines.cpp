// cuBLAS's arithmetic. Each routine checks its arguments, does the cases that BLAS sets apart, and hands the rest to
// CLBlast or to our own kernels.
#include <climits>
#include <tuple>

#include "blas.h"

namespace clport::blas
{
namespace
{

using Status = cublasStatus_t;
using Op = cublasOperation_t;

// With a negative increment the first element is the last in memory.
template <class T> Operand vector_at(const T *x, long n, long increment)
{
    return {x && increment < 0 ? x - (n - 1) * increment : x, increment};
}

Operand matrix_at(const void *a, long ld, Op op = CUBLAS_OP_N)
{
    return op == CUBLAS_OP_N ? Operand{a, 1, ld} : Operand{a, ld, 1, op == CUBLAS_OP_C};
}

// BLAS does not read what it would multiply by zero.
Operand unless_zero(Scalar factor, Operand operand)
{
    demand(factor == 0.0 || operand.pointer);
    return factor == 0.0 ? Operand{} : operand;
}

void scale(const Call &call, long m, long n, Scalar factor, Operand operand)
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

// A matrix as it is stored. It becomes three of CLBlast's arguments, and with a stride four.
struct Stored {
    const void *pointer;
    long rows, columns, ld;
};

struct Strided {
    Stored first;
    long stride, count;
};

// An m by n matrix before `op` is applied. Checks its sizes.
Stored stored(const void *a, long m, long n, long ld, Op op = CUBLAS_OP_N)
{
    const Stored it = op == CUBLAS_OP_N ? Stored{a, m, n, ld} : Stored{a, n, m, ld};
    demand(unsigned(op) <= CUBLAS_OP_C && m >= 0 && n >= 0 && ld >= std::max(it.rows, 1L));
    return it;
}

// Turns our arguments into CLBlast's.
template <class T> struct ForClblast {
    const Call &call;
    runtime::Context &context;
    cl_command_queue queue;

    auto operator()(int size) const { return std::tuple(size_t(size)); }
    auto operator()(Scalar value) const { return std::tuple(element_of<T>(value)); }
    auto operator()(Op op) const
    {
        return std::tuple(op == CUBLAS_OP_C && !call.type.is_complex ? 112 : 111 + int(op));
    }
    auto operator()(cublasFillMode_t part) const { return std::tuple(122 - int(part)); }
    auto operator()(cublasDiagType_t diagonal) const { return std::tuple(131 + int(diagonal)); }
    auto operator()(cublasSideMode_t side) const { return std::tuple(141 + int(side)); }

    auto operator()(const Stored &it, long beyond = 0) const
    {
        const long reach = (it.columns - 1) * it.ld + it.rows + beyond;
        const Located place = call.locate(context, queue, {it.pointer, 1}, reach, 1);
        if (place.offset + reach > INT_MAX)
            runtime::fail(cudaErrorNotSupported, "CLBlast cannot reach past element 2^31 of an allocation.\n  Divide "
                                                 "the matrices among smaller allocations.");
        return std::tuple(place.buffer, place.offset, size_t(it.ld));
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
        const auto run = [&](auto... all) {
            using Function = int (*)(int, decltype(all)..., cl_command_queue *, cl_event *);
            return reinterpret_cast<Function>(clblast_function(call.type, name))(column_major, all..., &queue, nullptr);
        };
        check_clblast(std::apply(run, std::tuple_cat(ForClblast<T>{call, context, queue}(arguments)...)), name);
    });
}

template <class T> Status copy(cublasHandle_t handle, int n, const T *x, int incx, T *y, int incy)
{
    return typed<T>(handle, [&](const Call &call) {
        combine(call, Combining::Copy, n, 1, vector_at(y, n, incy), 1, vector_at(x, n, incx));
    });
}

template <class T> Status swap(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy)
{
    return typed<T>(
        handle, [&](const Call &call) { rotate(call, n, vector_at(x, n, incx), vector_at(y, n, incy), 0, 0, true); });
}

template <class T> Status rot(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const T *c, const T *s)
{
    return typed<T>(handle, [&](const Call &call) {
        rotate(call, n, vector_at(x, n, incx), vector_at(y, n, incy), scalar_at(call, c).real(),
               scalar_at(call, s).real(), false);
    });
}

template <class T, class Factor> Status scal(cublasHandle_t handle, int n, const Factor *alpha, T *x, int incx)
{
    return typed<T>(handle, [&](const Call &call) {
        combine(call, Combining::Sum, incx > 0 ? n : 0, 1, {x, incx}, scalar_at(call, alpha), {x, incx});
    });
}

template <class T> Status axpy(cublasHandle_t handle, int n, const T *alpha, const T *x, int incx, T *y, int incy)
{
    return typed<T>(handle, [&](const Call &call) {
        const Scalar factor = scalar_at(call, alpha);
        const Operand out = vector_at(y, n, incy);
        if (n > 0 && factor != 0.0)
            combine(call, Combining::Sum, n, 1, out, factor, unless_zero(factor, vector_at(x, n, incx)), 1, out);
    });
}

template <bool Conjugates, class T>
Status dot(cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy, T *result)
{
    return typed<T>(handle, [&](const Call &call) {
        Operand first = vector_at(x, n, incx);
        first.is_conjugated = Conjugates;
        give(call, result, element_of<T>(reduce(call, Reducing::Dot, n, first, vector_at(y, n, incy)).value));
    });
}

template <class T, class R> Status asum(cublasHandle_t handle, int n, const T *x, int incx, R *result)
{
    return typed<T>(handle, [&](const Call &call) {
        give(call, result, R(reduce(call, Reducing::Magnitudes, incx > 0 ? n : 0, {x, incx}).value.real()));
    });
}

template <class T, class R> Status nrm2(cublasHandle_t handle, int n, const T *x, int incx, R *result)
{
    return typed<T>(handle, [&](const Call &call) {
        give(call, result, R(reduce(call, Reducing::Norm, incx > 0 ? n : 0, {x, incx}).value.real()));
    });
}

template <bool Greatest, class T> Status place_of(cublasHandle_t handle, int n, const T *x, int incx, int *result)
{
    return typed<T>(handle, [&](const Call &call) {
        give(call, result,
             int(reduce(call, Greatest ? Reducing::Greatest : Reducing::Least, incx > 0 ? n : 0, {x, incx}).place + 1));
    });
}

template <bool Conjugates, class T>
Status ger(cublasHandle_t handle, int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *a,
           int lda)
{
    return typed<T>(handle, [&](const Call &call) {
        stored(a, m, n, lda);
        demand(incx != 0 && incy != 0);
        const Operand row{vector_at(y, n, incy).pointer, 0, incy, Conjugates};
        if (const Scalar factor = scalar_at(call, alpha); factor != 0.0)
            combine(call, Combining::AddProduct, m, n, matrix_at(a, lda), factor, vector_at(x, m, incx), 0, row);
    });
}

template <class T>
Status gemv(cublasHandle_t handle, Op op, int m, int n, const T *alpha, const T *a, int lda, const T *x, int incx,
            const T *beta, T *y, int incy)
{
    return typed<T>(handle, [&](const Call &call) {
        const Stored matrix = stored(a, m, n, lda);
        demand(unsigned(op) <= CUBLAS_OP_C && incx != 0 && incy != 0);
        if (m == 0 || n == 0)
            return;
        if (incx < 0 || incy < 0) {
            runtime::report("clport's gemv takes no negative increment.\n  Reverse the vector with a copy first.");
            throw CUBLAS_STATUS_NOT_SUPPORTED;
        }
        const int inputs = op == CUBLAS_OP_N ? n : m, outputs = op == CUBLAS_OP_N ? m : n;
        const Scalar factor = scalar_at(call, alpha), kept = scalar_at(call, beta);
        // CLBlast would multiply what is in y by a beta of zero.
        if (factor == 0.0 || kept == 0.0)
            scale(call, outputs, 1, kept, {y, incy});
        if (factor != 0.0)
            clblast<T>(call, "gemv", op, m, n, factor, matrix, Stored{x, 1, inputs, incx}, kept,
                       Stored{y, 1, outputs, incy});
    });
}

template <class T>
Status gemm_strided(cublasHandle_t handle, Op op_a, Op op_b, int m, int n, int k, const T *alpha, const T *a, int lda,
                    long long stride_a, const T *b, int ldb, long long stride_b, const T *beta, T *c, int ldc,
                    long long stride_c, int count)
{
    return typed<T>(handle, [&](const Call &call) {
        const Stored left = stored(a, m, k, lda, op_a), right = stored(b, k, n, ldb, op_b), out = stored(c, m, n, ldc);
        demand(count >= 0);
        const Scalar factor = scalar_at(call, alpha), kept = scalar_at(call, beta);
        if (m == 0 || n == 0)
            return;
        const bool only_scales = k == 0 || factor == 0.0;
        if (count > 1 && !only_scales && stride_a >= 0 && stride_b >= 0 && stride_c >= 0)
            return clblast<T>(call, "gemmStridedBatched", op_a, op_b, m, n, k, factor, Strided{left, stride_a, count},
                              Strided{right, stride_b, count}, kept, Strided{out, stride_c, count}, count);
        for (long i = 0; i < count; i++) {
            if (only_scales)
                scale(call, m, n, kept, matrix_at(c + i * stride_c, ldc));
            else
                clblast<T>(call, "gemm", op_a, op_b, m, n, k, factor, stored(a + i * stride_a, m, k, lda, op_a),
                           stored(b + i * stride_b, k, n, ldb, op_b), kept, stored(c + i * stride_c, m, n, ldc));
        }
    });
}

template <class T>
Status gemm(cublasHandle_t handle, Op op_a, Op op_b, int m, int n, int k, const T *alpha, const T *a, int lda,
            const T *b, int ldb, const T *beta, T *c, int ldc)
{
    return gemm_strided(handle, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}

// The lists are in device memory, and each matrix may be in an allocation of its own.
template <class T>
Status gemm_listed(cublasHandle_t handle, Op op_a, Op op_b, int m, int n, int k, const T *alpha, const T *const *a,
                   int lda, const T *const *b, int ldb, const T *beta, T *const *c, int ldc, int count)
{
    return typed<T>(handle, [&](const Call &call) {
        demand(count >= 0);
        const auto list = [&](const void *on_device) {
            std::vector<T *> pointers(count);
            call.download(pointers.data(), on_device, count * sizeof(T *));
            return pointers;
        };
        const std::vector<T *> left = list(a), right = list(b), out = list(c);
        for (int i = 0; i < count; i++) {
            const Status status =
                gemm(handle, op_a, op_b, m, n, k, alpha, left[i], lda, right[i], ldb, beta, out[i], ldc);
            demand(status == CUBLAS_STATUS_SUCCESS, status);
        }
    });
}

template <class T>
Status symm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t part, int m, int n, const T *alpha,
            const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc)
{
    return typed<T>(handle, [&](const Call &call) {
        const int order = side == CUBLAS_SIDE_LEFT ? m : n;
        const Stored square = stored(a, order, order, lda), other = stored(b, m, n, ldb), out = stored(c, m, n, ldc);
        demand(unsigned(side) <= 1 && unsigned(part) <= 1);
        const Scalar factor = scalar_at(call, alpha), kept = scalar_at(call, beta);
        if (m == 0 || n == 0 || factor == 0.0)
            return scale(call, m, n, kept, matrix_at(c, ldc));
        clblast<T>(call, "symm", side, part, m, n, factor, square, other, kept, out);
    });
}

template <class T>
Status syrk(cublasHandle_t handle, cublasFillMode_t part, Op op, int n, int k, const T *alpha, const T *a, int lda,
            const T *beta, T *c, int ldc)
{
    return typed<T>(handle, [&](const Call &call) {
        const Stored in = stored(a, n, k, lda, op), out = stored(c, n, n, ldc);
        demand(unsigned(part) <= 1 && !(op == CUBLAS_OP_C && call.type.is_complex));
        const Scalar factor = scalar_at(call, alpha), kept = scalar_at(call, beta);
        if (n > 0 && k > 0 && factor != 0.0)
            return clblast<T>(call, "syrk", part, op, n, k, factor, in, kept, out);
        const bool is_upper = part == CUBLAS_FILL_MODE_UPPER;
        for (long j = 0; j < n; j++)
            scale(call, is_upper ? j + 1 : n - j, 1, kept, {c + j * ldc + (is_upper ? 0 : j), 1});
    });
}

template <class T>
Status trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t part, Op op, cublasDiagType_t diagonal,
            int m, int n, const T *alpha, const T *a, int lda, T *b, int ldb)
{
    return typed<T>(handle, [&](const Call &call) {
        const int order = side == CUBLAS_SIDE_LEFT ? m : n;
        const Stored triangle = stored(a, order, order, lda, op), out = stored(b, m, n, ldb);
        demand(unsigned(side) <= 1 && unsigned(part) <= 1 && unsigned(diagonal) <= 1);
        const Scalar factor = scalar_at(call, alpha);
        if (m == 0 || n == 0 || factor == 0.0)
            return scale(call, m, n, 0, matrix_at(b, ldb));
        // CLBlast rewrites its output's buffer from the start, where another stream may be working.
        T *packed;
        demand(cudaMallocAsync(&packed, sizeof(T) * m * n, call.handle.stream) == cudaSuccess,
               CUBLAS_STATUS_ALLOC_FAILED);
        const auto release = [&](T *memory) { cudaFreeAsync(memory, call.handle.stream); };
        const std::unique_ptr<T, decltype(release)> owner(packed, release);
        combine(call, Combining::Copy, m, n, matrix_at(packed, m), 1, matrix_at(b, out.ld));
        clblast<T>(call, "trsm", side, part, op, diagonal, m, n, factor, triangle, stored(packed, m, n, m));
        combine(call, Combining::Copy, m, n, matrix_at(b, out.ld), 1, matrix_at(packed, m));
    });
}

template <class T>
Status geam(cublasHandle_t handle, Op op_a, Op op_b, int m, int n, const T *alpha, const T *a, int lda, const T *beta,
            const T *b, int ldb, T *c, int ldc)
{
    return typed<T>(handle, [&](const Call &call) {
        stored(a, m, n, lda, op_a);
        stored(b, m, n, ldb, op_b);
        stored(c, m, n, ldc);
        const Scalar of_a = scalar_at(call, alpha), of_b = scalar_at(call, beta);
        demand(a != c || of_a == 0.0 || (op_a == CUBLAS_OP_N && lda == ldc));
        demand(b != c || of_b == 0.0 || (op_b == CUBLAS_OP_N && ldb == ldc));
        if (m > 0 && n > 0)
            combine(call, Combining::Sum, m, n, matrix_at(c, ldc), of_a, unless_zero(of_a, matrix_at(a, lda, op_a)),
                    of_b, unless_zero(of_b, matrix_at(b, ldb, op_b)));
    });
}

template <class T>
Status dgmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n, const T *a, int lda, const T *x, int incx, T *c,
            int ldc)
{
    return typed<T>(handle, [&](const Call &call) {
        stored(a, m, n, lda);
        stored(c, m, n, ldc);
        demand(unsigned(side) <= 1);
        const Operand diagonal =
            side == CUBLAS_SIDE_LEFT ? vector_at(x, m, incx) : Operand{vector_at(x, n, incx).pointer, 0, incx};
        combine(call, Combining::Product, m, n, matrix_at(c, ldc), 1, matrix_at(a, lda), 0, diagonal);
    });
}

} // namespace
} // namespace clport::blas

#define CLPORT_BLAS_DEFINE(name, function, parameters, arguments)                                                      \
    cublasStatus_t name parameters { return clport::blas::function arguments; }
CLPORT_BLAS_CALLS(CLPORT_BLAS_DEFINE)
#undef CLPORT_BLAS_DEFINE

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m,
                                          int n, int k, const void *alpha, const void *a, cudaDataType type_a, int lda,
                                          long long stride_a, const void *b, cudaDataType type_b, int ldb,
                                          long long stride_b, const void *beta, void *c, cudaDataType type_c, int ldc,
                                          long long stride_c, int count, int compute, cublasGemmAlgo_t)
{
    const auto as = [&](auto element) {
        using T = decltype(element);
        const bool computes_double = compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC ||
                                     compute == CUDA_R_64F || compute == CUDA_C_64F;
        if (type_a != type_c || type_b != type_c || computes_double != clport::blas::type_of<T>.is_double)
            return CUBLAS_STATUS_NOT_SUPPORTED;
        return clport::blas::gemm_strided<T>(handle, op_a, op_b, m, n, k, (const T *)alpha, (const T *)a, lda, stride_a,
                                             (const T *)b, ldb, stride_b, (const T *)beta, (T *)c, ldc, stride_c,
                                             count);
    };
    switch (type_c) {
    case CUDA_R_32F:
        return as(float());
    case CUDA_R_64F:
        return as(double());
    case CUDA_C_32F:
        return as(cuComplex());
    case CUDA_C_64F:
        return as(cuDoubleComplex());
    }
    return CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
                            const void *alpha, const void *a, cudaDataType type_a, int lda, const void *b,
                            cudaDataType type_b, int ldb, const void *beta, void *c, cudaDataType type_c, int ldc,
                            int compute, cublasGemmAlgo_t algorithm)
{
    return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, 0, b, type_b, ldb, 0, beta, c,
                                      type_c, ldc, 0, 1, compute, algorithm);
}
