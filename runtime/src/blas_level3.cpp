// cuBLAS's routines on two or three matrices.
#include "blas_routines.h"

namespace clport::blas
{
namespace
{

const void *member(const Strided &batch, long i, size_t bytes)
{
    return static_cast<const char *>(batch.first.pointer) + i * batch.stride * long(bytes);
}

template <class T> void multiply_as(const Call &call, const Product &it)
{
    const bool only_scales = it.k == 0 || it.alpha == 0.0;
    const int count = it.c.count;
    if (!only_scales && multiply_if_small(call, it))
        return;
    if (count > 1 && !only_scales && it.a.stride >= 0 && it.b.stride >= 0 && it.c.stride >= 0)
        return clblast<T>(call, "gemmStridedBatched", it.op_a, it.op_b, it.m, it.n, it.k, it.alpha, it.a, it.b, it.beta,
                          it.c, count);
    for (long i = 0; i < count; i++) {
        const auto one = [&](const Strided &batch) {
            return Stored{member(batch, i, sizeof(T)), batch.first.rows, batch.first.columns, batch.first.ld};
        };
        if (only_scales)
            scale(call, it.m, it.n, it.beta, matrix_at(one(it.c).pointer, it.c.first.ld));
        else
            clblast<T>(call, "gemm", it.op_a, it.op_b, it.m, it.n, it.k, it.alpha, one(it.a), one(it.b), it.beta,
                       one(it.c));
    }
}

template <class T>
Status gemm_strided(cublasHandle_t handle, Op op_a, Op op_b, int m, int n, int k, const T *alpha, const T *a, int lda,
                    long long stride_a, const T *b, int ldb, long long stride_b, const T *beta, T *c, int ldc,
                    long long stride_c, int count)
{
    return typed<T>(handle, [&](const Call &call) {
        Product product = product_of(op_a, op_b, m, n, k, a, lda, stride_a, b, ldb, stride_b, c, ldc, stride_c, count);
        product.alpha = scalar_at(call, alpha);
        product.beta = scalar_at(call, beta);
        multiply(call, product);
    });
}

template <class T>
Status gemm(cublasHandle_t handle, Op op_a, Op op_b, int m, int n, int k, const T *alpha, const T *a, int lda,
            const T *b, int ldb, const T *beta, T *c, int ldc)
{
    return gemm_strided(handle, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}

template <class T>
Status gemm_listed(cublasHandle_t handle, Op op_a, Op op_b, int m, int n, int k, const T *alpha, const T *const *a,
                   int lda, const T *const *b, int ldb, const T *beta, T *const *c, int ldc, int count)
{
    return typed<T>(handle, [&](const Call &call) {
        Product product = product_of(op_a, op_b, m, n, k, a, lda, 0, b, ldb, 0, c, ldc, 0, count);
        product.alpha = scalar_at(call, alpha);
        product.beta = scalar_at(call, beta);
        for_listed(call, product, {sizeof(T), sizeof(T)}, [&](const Product &it) { multiply(call, it); });
    });
}

template <bool Hermitian, class T>
Status symm(cublasHandle_t handle, Side side, Part part, int m, int n, const T *alpha, const T *a, int lda, const T *b,
            int ldb, const T *beta, T *c, int ldc)
{
    return typed<T>(handle, [&](const Call &call) {
        const int order = side == CUBLAS_SIDE_LEFT ? m : n;
        const Stored square = stored(a, order, order, lda), other = stored(b, m, n, ldb), out = stored(c, m, n, ldc);
        demand_valid(side, part);
        const Scalar factor = scalar_at(call, alpha), kept = scalar_at(call, beta);
        if (m == 0 || n == 0 || factor == 0.0)
            return scale(call, m, n, kept, matrix_at(c, ldc));
        clblast<T>(call, Hermitian ? "hemm" : "symm", side, part, m, n, factor, square, other, kept, out);
    });
}

// Checks an update of a triangle by a product. If there is no product to add, it scales the triangle and says false.
template <bool Hermitian, class T>
bool adds_product(const Call &call, Part part, Op op, int n, int k, Scalar factor, Scalar kept, T *c, long ldc)
{
    demand_valid(part, op);
    demand(!call.type.is_complex || op != (Hermitian ? CUBLAS_OP_T : CUBLAS_OP_C));
    if (n > 0 && k > 0 && factor != 0.0)
        return true;
    const bool is_upper = part == CUBLAS_FILL_MODE_UPPER;
    for (long j = 0; j < n; j++)
        scale(call, is_upper ? j + 1 : n - j, 1, kept, {c + j * ldc + (is_upper ? 0 : j), 1});
    // The diagonal of a Hermitian matrix is real: half the sum of itself and its conjugate.
    if (Hermitian && kept != 1.0)
        combine(call, Combining::Sum, n, 1, {c, ldc + 1}, 0.5, {c, ldc + 1}, 0.5, {c, ldc + 1, 0, true});
    return false;
}

// In the Hermitian forms F, the type of a factor, is real.
template <class T, class F>
Status syrk(cublasHandle_t handle, Part part, Op op, int n, int k, const F *alpha, const T *a, int lda, const F *beta,
            T *c, int ldc)
{
    constexpr bool is_hermitian = !std::is_same_v<T, F>;
    using Factor = std::conditional_t<is_hermitian, Real, Scalar>;
    return typed<T>(handle, [&](const Call &call) {
        const Stored in = stored(a, n, k, lda, op), out = stored(c, n, n, ldc);
        const Scalar factor = scalar_at(call, alpha), kept = scalar_at(call, beta);
        if (adds_product<is_hermitian>(call, part, op, n, k, factor, kept, c, ldc))
            clblast<T>(call, is_hermitian ? "herk" : "syrk", part, op, n, k, Factor{factor}, in, Factor{kept}, out);
    });
}

template <class T, class F>
Status syr2k(cublasHandle_t handle, Part part, Op op, int n, int k, const T *alpha, const T *a, int lda, const T *b,
             int ldb, const F *beta, T *c, int ldc)
{
    constexpr bool is_hermitian = !std::is_same_v<T, F>;
    using Factor = std::conditional_t<is_hermitian, Real, Scalar>;
    return typed<T>(handle, [&](const Call &call) {
        const Stored left = stored(a, n, k, lda, op), right = stored(b, n, k, ldb, op), out = stored(c, n, n, ldc);
        const Scalar factor = scalar_at(call, alpha), kept = scalar_at(call, beta);
        if (adds_product<is_hermitian>(call, part, op, n, k, factor, kept, c, ldc))
            clblast<T>(call, is_hermitian ? "her2k" : "syr2k", part, op, n, k, factor, left, right, Factor{kept}, out);
    });
}

// Multiplies B by a triangular matrix or by its inverse, into C.
template <class T>
void apply_triangle(const Call &call, const char *name, Side side, Part part, Op op, Diagonal diagonal, int m, int n,
                    Scalar factor, const T *a, int lda, const T *b, int ldb, T *c, int ldc)
{
    const int order = side == CUBLAS_SIDE_LEFT ? m : n;
    const Stored triangle = stored(a, order, order, lda, op);
    stored(b, m, n, ldb);
    stored(c, m, n, ldc);
    demand_valid(side, part, diagonal);
    if (m == 0 || n == 0 || factor == 0.0)
        return scale(call, m, n, 0, matrix_at(c, ldc));
    through_copy(call, m, n, matrix_at(b, ldb), matrix_at(c, ldc),
                 [&](Stored copy) { clblast<T>(call, name, side, part, op, diagonal, m, n, factor, triangle, copy); });
}

template <class T>
Status trmm(cublasHandle_t handle, Side side, Part part, Op op, Diagonal diagonal, int m, int n, const T *alpha,
            const T *a, int lda, const T *b, int ldb, T *c, int ldc)
{
    return typed<T>(handle, [&](const Call &call) {
        apply_triangle(call, "trmm", side, part, op, diagonal, m, n, scalar_at(call, alpha), a, lda, b, ldb, c, ldc);
    });
}

template <class T>
Status trsm(cublasHandle_t handle, Side side, Part part, Op op, Diagonal diagonal, int m, int n, const T *alpha,
            const T *a, int lda, T *b, int ldb)
{
    return typed<T>(handle, [&](const Call &call) {
        apply_triangle(call, "trsm", side, part, op, diagonal, m, n, scalar_at(call, alpha), a, lda, b, ldb, b, ldb);
    });
}

template <class T>
Status trsm_listed(cublasHandle_t handle, Side side, Part part, Op op, Diagonal diagonal, int m, int n, const T *alpha,
                   const T *const *a, int lda, T *const *b, int ldb, int count)
{
    return typed<T>(handle, [&](const Call &call) {
        const std::vector<T *> triangles = listed<T *>(call, a, count), sides = listed<T *>(call, b, count);
        const Scalar factor = scalar_at(call, alpha);
        for (int i = 0; i < count; i++)
            apply_triangle(call, "trsm", side, part, op, diagonal, m, n, factor, triangles[i], lda, sides[i], ldb,
                           sides[i], ldb);
    });
}

} // namespace

bool find_stride(const Call &call, const std::vector<const char *> &matrices, size_t bytes, Strided &batch)
{
    const long step = matrices.size() > 1 ? matrices[1] - matrices[0] : 0;
    for (size_t i = 0; i < matrices.size(); i++) {
        if (matrices[i] - matrices[0] != long(i) * step)
            return false;
    }
    batch.first.pointer = matrices[0];
    batch.stride = step / long(bytes);
    return step >= 0 && step % bytes == 0 && call.in_one_allocation(matrices.front(), matrices.back());
}

Product product_of(Op op_a, Op op_b, int m, int n, int k, const void *a, int lda, long stride_a, const void *b, int ldb,
                   long stride_b, const void *c, int ldc, long stride_c, int count)
{
    demand(count >= 0);
    const Strided left{stored(a, m, k, lda, op_a), stride_a, count}, right{stored(b, k, n, ldb, op_b), stride_b, count};
    return {op_a, op_b, m, n, k, 1, left, right, 0, {stored(c, m, n, ldc), stride_c, count}};
}

void multiply(const Call &call, const Product &product)
{
    if (product.m == 0 || product.n == 0)
        return;
    if (call.type.is_complex)
        (call.type.is_double ? multiply_as<cuDoubleComplex> : multiply_as<cuComplex>)(call, product);
    else
        (call.type.is_double ? multiply_as<double> : multiply_as<float>)(call, product);
}

void for_listed(const Call &call, Product product, std::pair<size_t, size_t> bytes,
                const std::function<void(const Product &)> &work)
{
    const int count = product.c.count;
    if (count == 0)
        return;
    const auto list = [&](const Strided &it) { return listed<const char *>(call, it.first.pointer, count); };
    const std::vector<const char *> a = list(product.a), b = list(product.b), c = list(product.c);
    if (find_stride(call, a, bytes.first, product.a) && find_stride(call, b, bytes.first, product.b) &&
        find_stride(call, c, bytes.second, product.c))
        return work(product);
    product.a.count = product.b.count = product.c.count = 1;
    for (int i = 0; i < count; i++) {
        product.a.first.pointer = a[i];
        product.b.first.pointer = b[i];
        product.c.first.pointer = c[i];
        work(product);
    }
}

} // namespace clport::blas

CLPORT_BLAS_LEVEL_3(CLPORT_BLAS_DEFINE)
