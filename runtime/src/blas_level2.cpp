// cuBLAS's routines on a matrix and vectors.
#include "blas_routines.h"

namespace clport::blas
{
namespace
{

// Gives `work` a vector as CLBlast takes it.
template <class T, class Work> void with_vector(const Call &call, T *x, long n, long increment, Work work)
{
    if (increment > 0)
        return work(Stored{x, 1, n, increment});
    const Operand vector = vector_at(x, n, increment);
    through_copy(call, n, 1, vector, std::is_const_v<T> ? Operand{} : vector,
                 [&](Stored copy) { work(Stored{copy.pointer, 1, n, 1}); });
}

// `bands` counts the diagonals beside the main one.
Stored banded(const void *a, long bands, long n, long ld)
{
    demand(bands >= 0);
    return stored(a, bands + 1, n, ld);
}

// CLBlast has one name for symmetric matrices and another for Hermitian ones.
template <class T> const char *by_kind(const char *real, const char *complex)
{
    return type_of<T>.is_complex ? complex : real;
}

// y = alpha A x + beta y. `shape` is what CLBlast's routine takes before alpha.
template <class T, class Matrix, class... Shape>
void multiply_vector(const Call &call, const char *name, int outputs, int inputs, const T *alpha, Matrix a, const T *x,
                     int incx, const T *beta, T *y, int incy, Shape... shape)
{
    demand(outputs >= 0 && inputs >= 0 && incx != 0 && incy != 0);
    if (outputs == 0 || inputs == 0)
        return;
    const Scalar factor = scalar_at(call, alpha), kept = scalar_at(call, beta);
    // CLBlast would multiply what is in y by a beta of zero.
    if (factor == 0.0 || kept == 0.0)
        scale(call, outputs, 1, kept, vector_at(y, outputs, incy));
    if (factor == 0.0)
        return;
    with_vector(call, x, inputs, incx, [&](Stored in) {
        with_vector(call, y, outputs, incy,
                    [&](Stored out) { clblast<T>(call, name, shape..., factor, a, in, kept, out); });
    });
}

template <class T>
Status gemv(cublasHandle_t handle, Op op, int m, int n, const T *alpha, const T *a, int lda, const T *x, int incx,
            const T *beta, T *y, int incy)
{
    return typed<T>(handle, [&](const Call &call) {
        demand_valid(op);
        multiply_vector(call, "gemv", op ? n : m, op ? m : n, alpha, stored(a, m, n, lda), x, incx, beta, y, incy, op,
                        m, n);
    });
}

template <class T>
Status gbmv(cublasHandle_t handle, Op op, int m, int n, int below, int above, const T *alpha, const T *a, int lda,
            const T *x, int incx, const T *beta, T *y, int incy)
{
    return typed<T>(handle, [&](const Call &call) {
        demand_valid(op);
        demand(below >= 0 && above >= 0);
        multiply_vector(call, "gbmv", op ? n : m, op ? m : n, alpha, banded(a, long(below) + above, n, lda), x, incx,
                        beta, y, incy, op, m, n, below, above);
    });
}

template <class T>
Status symv(cublasHandle_t handle, Part part, int n, const T *alpha, const T *a, int lda, const T *x, int incx,
            const T *beta, T *y, int incy)
{
    return typed<T>(handle, [&](const Call &call) {
        demand_valid(part);
        multiply_vector(call, by_kind<T>("symv", "hemv"), n, n, alpha, stored(a, n, n, lda), x, incx, beta, y, incy,
                        part, n);
    });
}

template <class T>
Status sbmv(cublasHandle_t handle, Part part, int n, int k, const T *alpha, const T *a, int lda, const T *x, int incx,
            const T *beta, T *y, int incy)
{
    return typed<T>(handle, [&](const Call &call) {
        demand_valid(part);
        multiply_vector(call, by_kind<T>("sbmv", "hbmv"), n, n, alpha, banded(a, k, n, lda), x, incx, beta, y, incy,
                        part, n, k);
    });
}

template <class T>
Status spmv(cublasHandle_t handle, Part part, int n, const T *alpha, const T *a, const T *x, int incx, const T *beta,
            T *y, int incy)
{
    return typed<T>(handle, [&](const Call &call) {
        demand_valid(part);
        multiply_vector(call, by_kind<T>("spmv", "hpmv"), n, n, alpha, Triangle{a, n}, x, incx, beta, y, incy, part, n);
    });
}

// Multiplies x by a triangular matrix or by its inverse. `matrix` is what CLBlast's routine takes after n.
template <class T, class... Matrix>
void apply_triangle(const Call &call, const char *name, Part part, Op op, Diagonal diagonal, int n, T *x, int incx,
                    Matrix... matrix)
{
    demand_valid(part, op, diagonal);
    demand(n >= 0 && incx != 0);
    if (n > 0)
        through_copy(call, n, 1, vector_at(x, n, incx), vector_at(x, n, incx), [&](Stored copy) {
            clblast<T>(call, name, part, op, diagonal, n, matrix..., Stored{copy.pointer, 1, n, 1});
        });
}

template <class T>
Status trmv(cublasHandle_t handle, Part part, Op op, Diagonal diagonal, int n, const T *a, int lda, T *x, int incx)
{
    return typed<T>(handle, [&](const Call &call) {
        apply_triangle(call, "trmv", part, op, diagonal, n, x, incx, stored(a, n, n, lda));
    });
}

template <class T>
Status trsv(cublasHandle_t handle, Part part, Op op, Diagonal diagonal, int n, const T *a, int lda, T *x, int incx)
{
    return typed<T>(handle, [&](const Call &call) {
        apply_triangle(call, "trsv", part, op, diagonal, n, x, incx, stored(a, n, n, lda));
    });
}

template <class T>
Status tbmv(cublasHandle_t handle, Part part, Op op, Diagonal diagonal, int n, int k, const T *a, int lda, T *x,
            int incx)
{
    return typed<T>(handle, [&](const Call &call) {
        apply_triangle(call, "tbmv", part, op, diagonal, n, x, incx, k, banded(a, k, n, lda));
    });
}

template <class T>
Status tpmv(cublasHandle_t handle, Part part, Op op, Diagonal diagonal, int n, const T *a, T *x, int incx)
{
    return typed<T>(handle, [&](const Call &call) {
        apply_triangle(call, "tpmv", part, op, diagonal, n, x, incx, Triangle{a, n});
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

// Adds alpha x x* to a triangle.
template <class T, class R, class Matrix>
void add_square(const Call &call, const char *name, Part part, int n, const R *alpha, const T *x, int incx, Matrix a)
{
    demand_valid(part);
    demand(n >= 0 && incx != 0);
    if (const Scalar factor = scalar_at(call, alpha); n > 0 && factor != 0.0)
        with_vector(call, x, n, incx, [&](Stored in) { clblast<T>(call, name, part, n, Real{factor}, in, a); });
}

// Adds alpha x y* and its conjugate transpose to a triangle.
template <class T, class Matrix>
void add_pair(const Call &call, const char *name, Part part, int n, const T *alpha, const T *x, int incx, const T *y,
              int incy, Matrix a)
{
    demand_valid(part);
    demand(n >= 0 && incx != 0 && incy != 0);
    if (const Scalar factor = scalar_at(call, alpha); n > 0 && factor != 0.0)
        with_vector(call, x, n, incx, [&](Stored first) {
            with_vector(call, y, n, incy,
                        [&](Stored second) { clblast<T>(call, name, part, n, factor, first, second, a); });
        });
}

template <class T, class R>
Status syr(cublasHandle_t handle, Part part, int n, const R *alpha, const T *x, int incx, T *a, int lda)
{
    return typed<T>(handle, [&](const Call &call) {
        add_square(call, by_kind<T>("syr", "her"), part, n, alpha, x, incx, stored(a, n, n, lda));
    });
}

template <class T, class R>
Status spr(cublasHandle_t handle, Part part, int n, const R *alpha, const T *x, int incx, T *a)
{
    return typed<T>(handle, [&](const Call &call) {
        add_square(call, by_kind<T>("spr", "hpr"), part, n, alpha, x, incx, Triangle{a, n});
    });
}

template <class T>
Status syr2(cublasHandle_t handle, Part part, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *a,
            int lda)
{
    return typed<T>(handle, [&](const Call &call) {
        add_pair(call, by_kind<T>("syr2", "her2"), part, n, alpha, x, incx, y, incy, stored(a, n, n, lda));
    });
}

template <class T>
Status spr2(cublasHandle_t handle, Part part, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *a)
{
    return typed<T>(handle, [&](const Call &call) {
        add_pair(call, by_kind<T>("spr2", "hpr2"), part, n, alpha, x, incx, y, incy, Triangle{a, n});
    });
}

} // namespace
} // namespace clport::blas

CLPORT_BLAS_LEVEL_2(CLPORT_BLAS_DEFINE)
