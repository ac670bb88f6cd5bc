// cuBLAS's routines on vectors, and those that work on matrices element by element.
#include "blas_routines.h"

namespace clport::blas
{
namespace
{

template <class T> Status copy(cublasHandle_t handle, int n, const T *x, int incx, T *y, int incy)
{
    return typed<T>(handle, [&](const Call &call) {
        combine(call, Combining::Copy, n, 1, vector_at(y, n, incy), 1, vector_at(x, n, incx));
    });
}

template <class T> Status swap(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy)
{
    return typed<T>(handle, [&](const Call &call) { mix(call, n, vector_at(x, n, incx), vector_at(y, n, incy), {}); });
}

template <class T, class R, class S>
Status rot(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const R *c, const S *s)
{
    return typed<T>(handle, [&](const Call &call) {
        const Scalar cosine = scalar_at(call, c), sine = scalar_at(call, s);
        mix(call, n, vector_at(x, n, incx), vector_at(y, n, incy), {{cosine, sine, -conj(sine), cosine}});
    });
}

// The first parameter says which of the matrix's elements are stored, and which are 1, -1 or 0.
template <class T> Status rotm(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const T *parameters)
{
    return typed<T>(handle, [&](const Call &call) {
        const double form = scalar_at(call, parameters).real();
        const auto at = [&](int i, bool is_stored, double otherwise) {
            return is_stored ? scalar_at(call, parameters + i) : otherwise;
        };
        if (form != -2)
            mix(call, n, vector_at(x, n, incx), vector_at(y, n, incy),
                {{at(1, form != 0, 1), at(3, form <= 0, 1), at(2, form <= 0, -1), at(4, form != 0, 1)}});
    });
}

template <class T, class R> Status rotg(cublasHandle_t handle, T *a, T *b, R *c, T *s)
{
    return typed<T>(handle, [&](const Call &call) {
        const Scalar x = scalar_at(call, a), y = scalar_at(call, b);
        const double length = std::hypot(abs(x), abs(y));
        // The result has the phase of a, or among reals the sign of the greater.
        const bool follows_a = call.type.is_complex ? x != 0.0 : abs(x) > abs(y);
        const Scalar leader = follows_a ? x : y, phase = length > 0 ? leader / abs(leader) : 1;
        const double cosine = length > 0 ? (x / phase).real() / length : 1;
        const Scalar sine = length > 0 ? phase * conj(y) / length : 0;
        give(call, a, element_of<T>(phase * length));
        give(call, c, R(cosine));
        give(call, s, element_of<T>(sine));
        if (!call.type.is_complex)
            give(call, b, element_of<T>(follows_a || length == 0 ? sine : cosine != 0 ? 1 / cosine : 1));
    });
}

// The matrix for rotm that clears y, where x and y have the squared weights d1 and d2.
template <class T> Status rotmg(cublasHandle_t handle, T *d1, T *d2, T *x1, const T *y1, T *parameters)
{
    return typed<T>(handle, [&](const Call &call) {
        const auto read = [&](const T *place) { return scalar_at(call, place).real(); };
        double d[2] = {read(d1), read(d2)}, x = read(x1), h[2][2] = {}, form = -1;
        const double y = read(y1), of_x = d[0] * x * x, of_y = d[1] * y * y;
        demand(parameters);
        if (d[0] >= 0 && d[1] * y == 0)
            return give(call, parameters, T(-2));
        if (d[0] >= 0 && std::abs(of_x) > std::abs(of_y)) {
            form = 0;
            h[0][0] = h[1][1] = 1, h[0][1] = d[1] * y / (d[0] * x), h[1][0] = -y / x;
        } else if (d[0] >= 0 && of_y >= 0) {
            form = 1;
            h[0][0] = d[0] * x / (d[1] * y), h[0][1] = 1, h[1][0] = -1, h[1][1] = x / y;
            std::swap(d[0], d[1]);
            x = y;
        }
        const double determinant = h[0][0] * h[1][1] - h[0][1] * h[1][0];
        x *= determinant;
        for (int row = 0; row < 2; row++) {
            d[row] = determinant > 0 ? d[row] / determinant : 0;
            // The weights are kept between 2^-24 and 2^24.
            while (std::isnormal(d[row]) && (std::abs(d[row]) <= 0x1p-24 || std::abs(d[row]) >= 0x1p24)) {
                const double factor = std::abs(d[row]) < 1 ? 0x1p-12 : 0x1p12;
                d[row] /= factor * factor, h[row][0] *= factor, h[row][1] *= factor;
                x *= row == 0 ? factor : 1;
                form = -1;
            }
        }
        give(call, d1, T(d[0]));
        give(call, d2, T(d[1]));
        give(call, x1, T(x));
        give(call, parameters, T(form));
        for (int at = 0; at < 4; at++) {
            if (const bool is_diagonal = at % 3 == 0; form < 0 || is_diagonal == (form > 0))
                give(call, parameters + 1 + at, T(h[at % 2][at / 2]));
        }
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
Status dgmm(cublasHandle_t handle, Side side, int m, int n, const T *a, int lda, const T *x, int incx, T *c, int ldc)
{
    return typed<T>(handle, [&](const Call &call) {
        stored(a, m, n, lda);
        stored(c, m, n, ldc);
        demand_valid(side);
        const Operand diagonal =
            side == CUBLAS_SIDE_LEFT ? vector_at(x, m, incx) : Operand{vector_at(x, n, incx).pointer, 0, incx};
        combine(call, Combining::Product, m, n, matrix_at(c, ldc), 1, matrix_at(a, lda), 0, diagonal);
    });
}

} // namespace
} // namespace clport::blas

CLPORT_BLAS_LEVEL_1(CLPORT_BLAS_DEFINE)
