/* cuBLAS's old interface, which has one handle, takes scalars by value, and keeps an error until it is asked for. */
#ifndef CLPORT_CUBLAS_H
#define CLPORT_CUBLAS_H

#include "cublas_api.h"

#ifdef CLPORT_CUBLAS_V2_H
#error "cublas.h and cublas_v2.h give the same names different meanings: include only one"
#endif

typedef cublasStatus_t cublasStatus;

#ifdef __cplusplus
extern "C" {
#endif
cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
cublasStatus cublasGetError(void);
cublasStatus cublasAlloc(int n, int size, void **memory);
cublasStatus cublasFree(void *memory);
cublasStatus cublasSetKernelStream(cudaStream_t stream);
cublasHandle_t clport_blas_handle(void);
void clport_blas_keep(cublasStatus status);
#ifdef __cplusplus
}
#endif

static __inline__ cublasOperation_t clport_blas_op(char letter)
{
    return (cublasOperation_t)((letter | 32) == 'n' ? 0 : (letter | 32) == 't' ? 1 : (letter | 32) == 'c' ? 2 : 3);
}

/* clang-format off */
#define CLPORT_BLAS_OLD(name, parameters, ...)                                                                         \
    static __inline__ void name parameters { clport_blas_keep(name##_v2(clport_blas_handle(), __VA_ARGS__)); }
#define CLPORT_BLAS_OLD_RESULT(R, name, parameters, ...)                                                               \
    static __inline__ R name parameters                                                                                \
    {                                                                                                                  \
        R result = 0;                                                                                                  \
        clport_blas_keep(name##_v2(clport_blas_handle(), __VA_ARGS__, &result));                                       \
        return result;                                                                                                 \
    }

#define CLPORT_BLAS_OLD_COMMON(T, R, P, p, Q)                                                                          \
    CLPORT_BLAS_OLD(cublas##P##copy, (int n, const T *x, int incx, T *y, int incy), n, x, incx, y, incy)               \
    CLPORT_BLAS_OLD(cublas##P##swap, (int n, T *x, int incx, T *y, int incy), n, x, incx, y, incy)                     \
    CLPORT_BLAS_OLD(cublas##P##scal, (int n, T alpha, T *x, int incx), n, &alpha, x, incx)                             \
    CLPORT_BLAS_OLD(cublas##P##axpy, (int n, T alpha, const T *x, int incx, T *y, int incy),                           \
                    n, &alpha, x, incx, y, incy)                                                                       \
    CLPORT_BLAS_OLD(cublas##P##gemv,                                                                                   \
                    (char op, int m, int n, T alpha, const T *a, int lda, const T *x, int incx, T beta, T *y, int incy),\
                    clport_blas_op(op), m, n, &alpha, a, lda, x, incx, &beta, y, incy)                                 \
    CLPORT_BLAS_OLD(cublas##P##gemm,                                                                                   \
                    (char op_a, char op_b, int m, int n, int k, T alpha, const T *a, int lda, const T *b, int ldb,     \
                     T beta, T *c, int ldc),                                                                           \
                    clport_blas_op(op_a), clport_blas_op(op_b), m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc)        \
    CLPORT_BLAS_OLD_RESULT(int, cublasI##p##amax, (int n, const T *x, int incx), n, x, incx)                           \
    CLPORT_BLAS_OLD_RESULT(int, cublasI##p##amin, (int n, const T *x, int incx), n, x, incx)                           \
    CLPORT_BLAS_OLD_RESULT(R, cublas##Q##asum, (int n, const T *x, int incx), n, x, incx)                              \
    CLPORT_BLAS_OLD_RESULT(R, cublas##Q##nrm2, (int n, const T *x, int incx), n, x, incx)

CLPORT_BLAS_OLD_COMMON(float, float, S, s, S)
CLPORT_BLAS_OLD_COMMON(double, double, D, d, D)
CLPORT_BLAS_OLD_COMMON(cuComplex, float, C, c, Sc)
CLPORT_BLAS_OLD_COMMON(cuDoubleComplex, double, Z, z, Dz)
CLPORT_BLAS_OLD_RESULT(float, cublasSdot, (int n, const float *x, int incx, const float *y, int incy),
                       n, x, incx, y, incy)
CLPORT_BLAS_OLD_RESULT(double, cublasDdot, (int n, const double *x, int incx, const double *y, int incy),
                       n, x, incx, y, incy)
/* clang-format on */

#endif
