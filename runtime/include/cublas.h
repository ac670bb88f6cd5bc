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

/* A letter's place among the choices, in either case. Any other letter gives a value that the call refuses. */
static __inline__ int clport_blas_choice(char letter, const char *choices)
{
    int place = 0;
    while (choices[place] && choices[place] != (letter | 32))
        place++;
    return place;
}

#define clport_blas_op(letter) ((cublasOperation_t)clport_blas_choice(letter, "ntc"))
#define clport_blas_part(letter) ((cublasFillMode_t)clport_blas_choice(letter, "lu"))
#define clport_blas_side(letter) ((cublasSideMode_t)clport_blas_choice(letter, "lr"))
#define clport_blas_diagonal(letter) ((cublasDiagType_t)clport_blas_choice(letter, "nu"))

/* clang-format off */
#define CLPORT_BLAS_OLD(name, parameters, ...)                                                                         \
    static __inline__ void name parameters { clport_blas_keep(name##_v2(clport_blas_handle(), __VA_ARGS__)); }
#define CLPORT_BLAS_OLD_RESULT(R, name, parameters, ...)                                                               \
    static __inline__ R name parameters                                                                                \
    {                                                                                                                  \
        R result;                                                                                                      \
        __builtin_memset(&result, 0, sizeof result);                                                                   \
        clport_blas_keep(name##_v2(clport_blas_handle(), __VA_ARGS__, &result));                                       \
        return result;                                                                                                 \
    }

#define CLPORT_BLAS_OLD_ALL(X, T, R, P, p, Q, r) \
    CLPORT_BLAS_OLD(cublas##P##copy, (int n, const T *x, int incx, T *y, int incy), n, x, incx, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##swap, (int n, T *x, int incx, T *y, int incy), n, x, incx, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##scal, (int n, T alpha, T *x, int incx), n, &alpha, x, incx) \
    CLPORT_BLAS_OLD(cublas##P##axpy, \
      (int n, T alpha, const T *x, int incx, T *y, int incy), n, &alpha, x, incx, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##rot, (int n, T *x, int incx, T *y, int incy, R c, T s), n, x, incx, y, incy, &c, &s) \
    CLPORT_BLAS_OLD(cublas##P##rotg, (T *a, T *b, R *c, T *s), a, b, c, s) \
    CLPORT_BLAS_OLD_RESULT(int, cublasI##p##amax, (int n, const T *x, int incx), n, x, incx) \
    CLPORT_BLAS_OLD_RESULT(int, cublasI##p##amin, (int n, const T *x, int incx), n, x, incx) \
    CLPORT_BLAS_OLD_RESULT(R, cublas##Q##asum, (int n, const T *x, int incx), n, x, incx) \
    CLPORT_BLAS_OLD_RESULT(R, cublas##Q##nrm2, (int n, const T *x, int incx), n, x, incx) \
    CLPORT_BLAS_OLD(cublas##P##gemv, \
      (char op, int m, int n, T alpha, const T *a, int lda, const T *x, int incx, T beta, T *y, int incy), \
      clport_blas_op(op), m, n, &alpha, a, lda, x, incx, &beta, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##gbmv, \
      (char op, int m, int n, int below, int above, T alpha, const T *a, int lda, const T *x, int incx, T beta, T *y, \
       int incy), \
      clport_blas_op(op), m, n, below, above, &alpha, a, lda, x, incx, &beta, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##trmv, \
      (char part, char op, char diagonal, int n, const T *a, int lda, T *x, int incx), \
      clport_blas_part(part), clport_blas_op(op), clport_blas_diagonal(diagonal), n, a, lda, x, incx) \
    CLPORT_BLAS_OLD(cublas##P##tbmv, \
      (char part, char op, char diagonal, int n, int k, const T *a, int lda, T *x, int incx), \
      clport_blas_part(part), clport_blas_op(op), clport_blas_diagonal(diagonal), n, k, a, lda, x, incx) \
    CLPORT_BLAS_OLD(cublas##P##tpmv, \
      (char part, char op, char diagonal, int n, const T *a, T *x, int incx), \
      clport_blas_part(part), clport_blas_op(op), clport_blas_diagonal(diagonal), n, a, x, incx) \
    CLPORT_BLAS_OLD(cublas##P##tbsv, \
      (char part, char op, char diagonal, int n, int k, const T *a, int lda, T *x, int incx), \
      clport_blas_part(part), clport_blas_op(op), clport_blas_diagonal(diagonal), n, k, a, lda, x, incx) \
    CLPORT_BLAS_OLD(cublas##P##tpsv, \
      (char part, char op, char diagonal, int n, const T *a, T *x, int incx), \
      clport_blas_part(part), clport_blas_op(op), clport_blas_diagonal(diagonal), n, a, x, incx) \
    CLPORT_BLAS_OLD(cublas##P##trsv, \
      (char part, char op, char diagonal, int n, const T *a, int lda, T *x, int incx), \
      clport_blas_part(part), clport_blas_op(op), clport_blas_diagonal(diagonal), n, a, lda, x, incx) \
    CLPORT_BLAS_OLD(cublas##P##gemm, \
      (char op_a, char op_b, int m, int n, int k, T alpha, const T *a, int lda, const T *b, int ldb, T beta, T *c, \
       int ldc), \
      clport_blas_op(op_a), clport_blas_op(op_b), m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc) \
    CLPORT_BLAS_OLD(cublas##P##symm, \
      (char side, char part, int m, int n, T alpha, const T *a, int lda, const T *b, int ldb, T beta, T *c, int ldc), \
      clport_blas_side(side), clport_blas_part(part), m, n, &alpha, a, lda, b, ldb, &beta, c, ldc) \
    CLPORT_BLAS_OLD(cublas##P##syrk, \
      (char part, char op, int n, int k, T alpha, const T *a, int lda, T beta, T *c, int ldc), \
      clport_blas_part(part), clport_blas_op(op), n, k, &alpha, a, lda, &beta, c, ldc) \
    CLPORT_BLAS_OLD(cublas##P##syr2k, \
      (char part, char op, int n, int k, T alpha, const T *a, int lda, const T *b, int ldb, T beta, T *c, int ldc), \
      clport_blas_part(part), clport_blas_op(op), n, k, &alpha, a, lda, b, ldb, &beta, c, ldc) \
    CLPORT_BLAS_OLD(cublas##P##trmm, \
      (char side, char part, char op, char diagonal, int m, int n, T alpha, const T *a, int lda, T *b, int ldb), \
      clport_blas_side(side), clport_blas_part(part), clport_blas_op(op), clport_blas_diagonal(diagonal), m, n, \
       &alpha, a, lda, b, ldb, b, ldb) \
    CLPORT_BLAS_OLD(cublas##P##trsm, \
      (char side, char part, char op, char diagonal, int m, int n, T alpha, const T *a, int lda, T *b, int ldb), \
      clport_blas_side(side), clport_blas_part(part), clport_blas_op(op), clport_blas_diagonal(diagonal), m, n, \
       &alpha, a, lda, b, ldb)

#define CLPORT_BLAS_OLD_REAL(X, T, R, P, p, Q, r) \
    CLPORT_BLAS_OLD_RESULT(T, cublas##P##dot, \
      (int n, const T *x, int incx, const T *y, int incy), n, x, incx, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##rotm, \
      (int n, T *x, int incx, T *y, int incy, const T *parameters), n, x, incx, y, incy, parameters) \
    CLPORT_BLAS_OLD(cublas##P##rotmg, \
      (T *d1, T *d2, T *x1, const T *y1, T *parameters), d1, d2, x1, y1, parameters) \
    CLPORT_BLAS_OLD(cublas##P##ger, \
      (int m, int n, T alpha, const T *x, int incx, const T *y, int incy, T *a, int lda), \
      m, n, &alpha, x, incx, y, incy, a, lda) \
    CLPORT_BLAS_OLD(cublas##P##symv, \
      (char part, int n, T alpha, const T *a, int lda, const T *x, int incx, T beta, T *y, int incy), \
      clport_blas_part(part), n, &alpha, a, lda, x, incx, &beta, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##sbmv, \
      (char part, int n, int k, T alpha, const T *a, int lda, const T *x, int incx, T beta, T *y, int incy), \
      clport_blas_part(part), n, k, &alpha, a, lda, x, incx, &beta, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##spmv, \
      (char part, int n, T alpha, const T *a, const T *x, int incx, T beta, T *y, int incy), \
      clport_blas_part(part), n, &alpha, a, x, incx, &beta, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##syr, \
      (char part, int n, R alpha, const T *x, int incx, T *a, int lda), \
      clport_blas_part(part), n, &alpha, x, incx, a, lda) \
    CLPORT_BLAS_OLD(cublas##P##spr, \
      (char part, int n, R alpha, const T *x, int incx, T *a), clport_blas_part(part), n, &alpha, x, incx, a) \
    CLPORT_BLAS_OLD(cublas##P##syr2, \
      (char part, int n, T alpha, const T *x, int incx, const T *y, int incy, T *a, int lda), \
      clport_blas_part(part), n, &alpha, x, incx, y, incy, a, lda) \
    CLPORT_BLAS_OLD(cublas##P##spr2, \
      (char part, int n, T alpha, const T *x, int incx, const T *y, int incy, T *a), \
      clport_blas_part(part), n, &alpha, x, incx, y, incy, a)

#define CLPORT_BLAS_OLD_COMPLEX(X, T, R, P, p, Q, r) \
    CLPORT_BLAS_OLD_RESULT(T, cublas##P##dotu, \
      (int n, const T *x, int incx, const T *y, int incy), n, x, incx, y, incy) \
    CLPORT_BLAS_OLD_RESULT(T, cublas##P##dotc, \
      (int n, const T *x, int incx, const T *y, int incy), n, x, incx, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##r##scal, (int n, R alpha, T *x, int incx), n, &alpha, x, incx) \
    CLPORT_BLAS_OLD(cublas##P##r##rot, (int n, T *x, int incx, T *y, int incy, R c, R s), n, x, incx, y, incy, &c, &s) \
    CLPORT_BLAS_OLD(cublas##P##geru, \
      (int m, int n, T alpha, const T *x, int incx, const T *y, int incy, T *a, int lda), \
      m, n, &alpha, x, incx, y, incy, a, lda) \
    CLPORT_BLAS_OLD(cublas##P##gerc, \
      (int m, int n, T alpha, const T *x, int incx, const T *y, int incy, T *a, int lda), \
      m, n, &alpha, x, incx, y, incy, a, lda) \
    CLPORT_BLAS_OLD(cublas##P##hemv, \
      (char part, int n, T alpha, const T *a, int lda, const T *x, int incx, T beta, T *y, int incy), \
      clport_blas_part(part), n, &alpha, a, lda, x, incx, &beta, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##hbmv, \
      (char part, int n, int k, T alpha, const T *a, int lda, const T *x, int incx, T beta, T *y, int incy), \
      clport_blas_part(part), n, k, &alpha, a, lda, x, incx, &beta, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##hpmv, \
      (char part, int n, T alpha, const T *a, const T *x, int incx, T beta, T *y, int incy), \
      clport_blas_part(part), n, &alpha, a, x, incx, &beta, y, incy) \
    CLPORT_BLAS_OLD(cublas##P##her, \
      (char part, int n, R alpha, const T *x, int incx, T *a, int lda), \
      clport_blas_part(part), n, &alpha, x, incx, a, lda) \
    CLPORT_BLAS_OLD(cublas##P##hpr, \
      (char part, int n, R alpha, const T *x, int incx, T *a), clport_blas_part(part), n, &alpha, x, incx, a) \
    CLPORT_BLAS_OLD(cublas##P##her2, \
      (char part, int n, T alpha, const T *x, int incx, const T *y, int incy, T *a, int lda), \
      clport_blas_part(part), n, &alpha, x, incx, y, incy, a, lda) \
    CLPORT_BLAS_OLD(cublas##P##hpr2, \
      (char part, int n, T alpha, const T *x, int incx, const T *y, int incy, T *a), \
      clport_blas_part(part), n, &alpha, x, incx, y, incy, a) \
    CLPORT_BLAS_OLD(cublas##P##hemm, \
      (char side, char part, int m, int n, T alpha, const T *a, int lda, const T *b, int ldb, T beta, T *c, int ldc), \
      clport_blas_side(side), clport_blas_part(part), m, n, &alpha, a, lda, b, ldb, &beta, c, ldc) \
    CLPORT_BLAS_OLD(cublas##P##herk, \
      (char part, char op, int n, int k, R alpha, const T *a, int lda, R beta, T *c, int ldc), \
      clport_blas_part(part), clport_blas_op(op), n, k, &alpha, a, lda, &beta, c, ldc) \
    CLPORT_BLAS_OLD(cublas##P##her2k, \
      (char part, char op, int n, int k, T alpha, const T *a, int lda, const T *b, int ldb, R beta, T *c, int ldc), \
      clport_blas_part(part), clport_blas_op(op), n, k, &alpha, a, lda, b, ldb, &beta, c, ldc)

CLPORT_BLAS_IN_ALL(_, CLPORT_BLAS_OLD_ALL)
CLPORT_BLAS_IN_REALS(_, CLPORT_BLAS_OLD_REAL)
CLPORT_BLAS_IN_COMPLEX(_, CLPORT_BLAS_OLD_COMPLEX)
/* clang-format on */

#endif
