// cuBLAS's routines that name their types when they are called.
#include "blas_types.h"

namespace clport::blas
{
namespace
{

// All of `types` must be worked on in one type, which the call gets.
template <class Body> Status mixed(cublasHandle_t handle, std::initializer_list<int> types, Body body)
{
    return with_handle(handle, {}, [&](const Call &untyped) {
        const Call call{untyped.handle, working_type(*types.begin())};
        for (const int type : types)
            demand_supported(working_type(type).letter == call.type.letter);
        body(call);
    });
}

struct Vector : Widened {
    long n, increment;

    Vector(const Call &call, const void *x, int type, long n, long increment)
        : Widened(call, x, type, n > 0 ? (n - 1) * labs(increment) + 1 : 0), n(n), increment(increment)
    {
    }

    operator Operand() const { return {at(increment < 0 ? (1 - n) * increment : 0), increment}; }
    void store() const { Widened::store(0, 1, n, labs(increment)); }
};

void multiply_mixed(const Call &call, Product it, int type_in, int type_out)
{
    const Widened a(call, it.a, type_in), b(call, it.b, type_in), c(call, it.c, type_out);
    multiply(call, it);
    const long ld = it.c.first.ld, together = it.c.stride == ld * it.n ? std::max(it.c.count, 1L) : 1;
    for (long i = 0; i < it.c.count; i += together)
        c.store(i * it.c.stride, it.m, it.n * together, ld);
}

// With `is_listed`, the matrices' pointers are lists in device memory.
Status gemm_mixed(cublasHandle_t handle, const std::function<Product()> &describe, const void *alpha, const void *beta,
                  int type_a, int type_b, int type_c, int compute, bool is_listed)
{
    return with_handle(handle, {}, [&](const Call &untyped) {
        const Call call{untyped.handle, product_type(type_a, type_b, type_c, compute)};
        const bool in_half =
            compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC || compute == CUDA_R_16F;
        demand_supported(type_c != CUDA_R_8I && (!in_half || type_c == CUDA_R_16F));
        const int scalars = !in_half && bytes_of(type_c) == 2 ? CUDA_R_32F : type_c;
        Product product = describe();
        product.alpha = read_as(call, alpha, scalars);
        product.beta = read_as(call, beta, scalars);
        const auto work = [&](const Product &it) { multiply_mixed(call, it, type_a, type_c); };
        if (is_listed)
            for_listed(call, product, {bytes_of(type_a), bytes_of(type_c)}, work);
        else
            work(product);
    });
}

Status dot_mixed(cublasHandle_t handle, bool conjugates, int n, const void *x, int type_x, int incx, const void *y,
                 int type_y, int incy, void *result, int type_result, int compute)
{
    return mixed(handle, {type_x, type_y, type_result, compute}, [&](const Call &call) {
        const Vector left(call, x, type_x, n, incx), right(call, y, type_y, n, incy);
        Operand first = left;
        first.is_conjugated = conjugates;
        answer_as(call, result, reduce(call, Reducing::Dot, n, first, right).value, type_result);
    });
}

} // namespace
} // namespace clport::blas

namespace blas = clport::blas;

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m,
                                          int n, int k, const void *alpha, const void *a, cudaDataType type_a, int lda,
                                          long long stride_a, const void *b, cudaDataType type_b, int ldb,
                                          long long stride_b, const void *beta, void *c, cudaDataType type_c, int ldc,
                                          long long stride_c, int count, int compute, cublasGemmAlgo_t)
{
    const auto describe = [&] {
        return blas::product_of(op_a, op_b, m, n, k, a, lda, stride_a, b, ldb, stride_b, c, ldc, stride_c, count);
    };
    return blas::gemm_mixed(handle, describe, alpha, beta, type_a, type_b, type_c, compute, false);
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n,
                                   int k, const void *alpha, const void *const *a, cudaDataType type_a, int lda,
                                   const void *const *b, cudaDataType type_b, int ldb, const void *beta, void *const *c,
                                   cudaDataType type_c, int ldc, int count, int compute, cublasGemmAlgo_t)
{
    const auto describe = [&] { return blas::product_of(op_a, op_b, m, n, k, a, lda, 0, b, ldb, 0, c, ldc, 0, count); };
    return blas::gemm_mixed(handle, describe, alpha, beta, type_a, type_b, type_c, compute, true);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
                            const void *alpha, const void *a, cudaDataType type_a, int lda, const void *b,
                            cudaDataType type_b, int ldb, const void *beta, void *c, cudaDataType type_c, int ldc,
                            int compute, cublasGemmAlgo_t algorithm)
{
    return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, 0, b, type_b, ldb, 0, beta, c,
                                      type_c, ldc, 0, 1, compute, algorithm);
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType type_x, int incx, const void *y,
                           cudaDataType type_y, int incy, void *result, cudaDataType type_result, cudaDataType compute)
{
    return blas::dot_mixed(handle, false, n, x, type_x, incx, y, type_y, incy, result, type_result, compute);
}

cublasStatus_t cublasDotcEx(cublasHandle_t handle, int n, const void *x, cudaDataType type_x, int incx, const void *y,
                            cudaDataType type_y, int incy, void *result, cudaDataType type_result, cudaDataType compute)
{
    return blas::dot_mixed(handle, true, n, x, type_x, incx, y, type_y, incy, result, type_result, compute);
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType type_x, int incx, void *result,
                            cudaDataType type_result, cudaDataType)
{
    return blas::mixed(handle, {type_x}, [&](const blas::Call &call) {
        blas::demand_supported(blas::working_type(type_result).is_double == call.type.is_double);
        const blas::Vector in(call, x, type_x, incx > 0 ? n : 0, incx);
        blas::answer_as(call, result, reduce(call, blas::Reducing::Norm, in.n, in).value, type_result);
    });
}

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType type_alpha, const void *x,
                            cudaDataType type_x, int incx, void *y, cudaDataType type_y, int incy, cudaDataType compute)
{
    return blas::mixed(handle, {type_alpha, type_x, type_y, compute}, [&](const blas::Call &call) {
        const blas::Scalar factor = blas::read_as(call, alpha, type_alpha);
        const blas::Vector in(call, x, type_x, n, incx), out(call, y, type_y, n, incy);
        combine(call, blas::Combining::Sum, n, 1, out, factor, blas::unless_zero(factor, in), 1, out);
        out.store();
    });
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType type_alpha, void *x,
                            cudaDataType type_x, int incx, cudaDataType compute)
{
    return blas::mixed(handle, {type_x, compute}, [&](const blas::Call &call) {
        const blas::Vector out(call, x, type_x, incx > 0 ? n : 0, incx);
        combine(call, blas::Combining::Sum, out.n, 1, out, blas::read_as(call, alpha, type_alpha), out);
        out.store();
    });
}
