// cuBLAS's routines that name their types when they are called. Numbers of 16 bits are widened to float for the work.
#include <optional>

#include "blas_routines.h"

#include "cuda_bf16.h"
#include "cuda_fp16.h"

namespace clport::blas
{
namespace
{

bool is_narrow(int type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }

void demand_supported(bool condition)
{
    if (!condition)
        runtime::report(
            "cuBLAS on OpenCL does not have this mix of types.\n  Use one floating-point type throughout, or "
            "16-bit data with a float result.");
    demand(condition, CUBLAS_STATUS_NOT_SUPPORTED);
}

// The type in which such data is worked on.
Type working_type(int type)
{
    demand_supported(type == CUDA_R_32F || type == CUDA_R_64F || type == CUDA_C_32F || type == CUDA_C_64F ||
                     is_narrow(type));
    const Type types[] = {type_of<float>, type_of<double>, type_of<cuComplex>, type_of<cuDoubleComplex>};
    return types[(type == CUDA_R_64F || type == CUDA_C_64F) + 2 * (type == CUDA_C_32F || type == CUDA_C_64F)];
}

size_t bytes_of(int type) { return is_narrow(type) ? 2 : working_type(type).bytes; }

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

Scalar read_as(const Call &call, const void *scalar, int type)
{
    if (!is_narrow(type))
        return call.read(scalar, working_type(type));
    unsigned short bits;
    call.fetch(&bits, scalar, sizeof bits);
    return type == CUDA_R_16F ? __half2float(__ushort_as_half(bits)) : __bfloat162float(__ushort_as_bfloat16(bits));
}

void answer_as(const Call &call, void *result, Scalar value, int type)
{
    const std::complex<float> single(value);
    const unsigned short bits = type == CUDA_R_16F ? __half_as_ushort(__float2half(single.real()))
                                                   : __bfloat16_as_ushort(__float2bfloat16(single.real()));
    const void *source = is_narrow(type) ? &bits : call.type.is_double ? (const void *)&value : &single;
    call.answer(result, source, bytes_of(type));
}

// Some elements in the working type: themselves, or a copy if they are narrow.
class Widened
{
public:
    Widened(const Call &call, const void *data, int type, long count) : call_(call), data_(data), type_(type)
    {
        if (is_narrow(type) && count > 0)
            convert(call, type == CUDA_R_16BF, true, count, 1, {data, 1}, {copy_.emplace(call, count), 1});
    }

    const char *at(long i) const { return static_cast<const char *>(copy_ ? *copy_ : data_) + i * call_.type.bytes; }

    // Brings an m by n matrix from element `first` on back from the copy.
    void store(long first, long m, long n, long ld) const
    {
        if (copy_)
            convert(call_, type_ == CUDA_R_16BF, false, m, n, matrix_at(static_cast<const short *>(data_) + first, ld),
                    matrix_at(at(first), ld));
    }

private:
    const Call &call_;
    const void *data_;
    int type_;
    std::optional<Scratch> copy_;
};

struct Vector : Widened {
    long n, increment;

    Vector(const Call &call, const void *x, int type, long n, long increment)
        : Widened(call, x, type, n > 0 ? (n - 1) * labs(increment) + 1 : 0), n(n), increment(increment)
    {
    }

    operator Operand() const { return {at(increment < 0 ? (1 - n) * increment : 0), increment}; }
    void store() const { Widened::store(0, 1, n, labs(increment)); }
};

long reach_of(const Strided &it)
{
    return it.first.rows * it.first.columns * it.count == 0
               ? 0
               : (it.count - 1) * it.stride + (it.first.columns - 1) * it.first.ld + it.first.rows;
}

void multiply_mixed(const Call &call, Product it, int type_in, int type_out)
{
    demand_supported(!is_narrow(type_in) || (it.a.stride >= 0 && it.b.stride >= 0 && it.c.stride >= 0));
    const Widened a(call, it.a.first.pointer, type_in, reach_of(it.a)),
        b(call, it.b.first.pointer, type_in, reach_of(it.b)), c(call, it.c.first.pointer, type_out, reach_of(it.c));
    it.a.first.pointer = a.at(0);
    it.b.first.pointer = b.at(0);
    it.c.first.pointer = c.at(0);
    multiply(call, it);
    const long ld = it.c.first.ld, together = it.c.stride == ld * it.n ? std::max(it.c.count, 1L) : 1;
    for (long i = 0; i < it.c.count; i += together)
        c.store(i * it.c.stride, it.m, it.n * together, ld);
}

// With `is_listed`, the matrices' pointers are lists in device memory.
Status gemm_mixed(cublasHandle_t handle, const std::function<Product()> &describe, const void *alpha, const void *beta,
                  int type_a, int type_b, int type_c, int compute, bool is_listed)
{
    return mixed(handle, {type_a, type_b, type_c}, [&](const Call &call) {
        const bool in_half =
            compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC || compute == CUDA_R_16F;
        const bool in_double = compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC ||
                               compute == CUDA_R_64F || compute == CUDA_C_64F;
        demand_supported(type_a == type_b && (type_c == type_a || !is_narrow(type_c)) &&
                         in_double == call.type.is_double && (!in_half || type_c == CUDA_R_16F));
        const int scalars = in_half ? CUDA_R_16F : is_narrow(type_c) ? CUDA_R_32F : type_c;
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
