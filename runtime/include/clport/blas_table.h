/* cuBLAS's calls that come in several types. X gets a call's name, the runtime's template for it, its parameters and
 * their names. T is the element's type and R that of its parts. P, p, Q and r are the letters that stand for them. */
#ifndef CLPORT_BLAS_TABLE_H
#define CLPORT_BLAS_TABLE_H

/* clang-format off */
#define CLPORT_BLAS_COMMON(X, T, R, P, p, Q) \
    X(cublas##P##copy_v2, copy, (cublasHandle_t handle, int n, const T *x, int incx, T *y, int incy), (handle, n, x, \
      incx, y, incy)) \
    X(cublas##P##swap_v2, swap, (cublasHandle_t handle, int n, T *x, int incx, T *y, int incy), (handle, n, x, incx, \
      y, incy)) \
    X(cublas##P##scal_v2, scal, (cublasHandle_t handle, int n, const T *alpha, T *x, int incx), (handle, n, alpha, \
      x, incx)) \
    X(cublas##P##axpy_v2, axpy, (cublasHandle_t handle, int n, const T *alpha, const T *x, int incx, T *y, int \
      incy), (handle, n, alpha, x, incx, y, incy)) \
    X(cublas##P##gemv_v2, gemv, (cublasHandle_t handle, cublasOperation_t op, int m, int n, const T *alpha, const T \
      *a, int lda, const T *x, int incx, const T *beta, T *y, int incy), (handle, op, m, n, alpha, a, lda, x, incx, \
      beta, y, incy)) \
    X(cublas##P##gemm_v2, gemm, (cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int \
      n, int k, const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc), (handle, \
      op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) \
    X(cublas##P##symm_v2, symm, (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t part, int m, int n, \
      const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc), (handle, side, part, \
      m, n, alpha, a, lda, b, ldb, beta, c, ldc)) \
    X(cublas##P##syrk_v2, syrk, (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, int n, int k, \
      const T *alpha, const T *a, int lda, const T *beta, T *c, int ldc), (handle, part, op, n, k, alpha, a, lda, \
      beta, c, ldc)) \
    X(cublas##P##trsm_v2, trsm, (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t part, \
      cublasOperation_t op, cublasDiagType_t diagonal, int m, int n, const T *alpha, const T *a, int lda, T *b, int \
      ldb), (handle, side, part, op, diagonal, m, n, alpha, a, lda, b, ldb)) \
    X(cublas##P##gemmBatched, gemm_listed, (cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, \
      int m, int n, int k, const T *alpha, const T *const *a, int lda, const T *const *b, int ldb, const T *beta, T \
      *const *c, int ldc, int count), (handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count)) \
    X(cublas##P##gemmStridedBatched, gemm_strided, (cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t \
      op_b, int m, int n, int k, const T *alpha, const T *a, int lda, long long stride_a, const T *b, int ldb, long \
      long stride_b, const T *beta, T *c, int ldc, long long stride_c, int count), (handle, op_a, op_b, m, n, k, \
      alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count)) \
    X(cublas##P##geam, geam, (cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, \
      const T *alpha, const T *a, int lda, const T *beta, const T *b, int ldb, T *c, int ldc), (handle, op_a, op_b, \
      m, n, alpha, a, lda, beta, b, ldb, c, ldc)) \
    X(cublas##P##dgmm, dgmm, (cublasHandle_t handle, cublasSideMode_t side, int m, int n, const T *a, int lda, const \
      T *x, int incx, T *c, int ldc), (handle, side, m, n, a, lda, x, incx, c, ldc)) \
    X(cublasI##p##amax_v2, place_of<true>, (cublasHandle_t handle, int n, const T *x, int incx, int *result), \
      (handle, n, x, incx, result)) \
    X(cublasI##p##amin_v2, place_of<false>, (cublasHandle_t handle, int n, const T *x, int incx, int *result), \
      (handle, n, x, incx, result)) \
    X(cublas##Q##asum_v2, asum, (cublasHandle_t handle, int n, const T *x, int incx, R *result), (handle, n, x, \
      incx, result)) \
    X(cublas##Q##nrm2_v2, nrm2, (cublasHandle_t handle, int n, const T *x, int incx, R *result), (handle, n, x, \
      incx, result))

#define CLPORT_BLAS_REAL(X, T, P) \
    X(cublas##P##dot_v2, dot<false>, (cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy, T \
      *result), (handle, n, x, incx, y, incy, result)) \
    X(cublas##P##ger_v2, ger<false>, (cublasHandle_t handle, int m, int n, const T *alpha, const T *x, int incx, \
      const T *y, int incy, T *a, int lda), (handle, m, n, alpha, x, incx, y, incy, a, lda)) \
    X(cublas##P##rot_v2, rot, (cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const T *c, const T \
      *s), (handle, n, x, incx, y, incy, c, s))

#define CLPORT_BLAS_COMPLEX(X, T, R, P, r) \
    X(cublas##P##dotu_v2, dot<false>, (cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy, T \
      *result), (handle, n, x, incx, y, incy, result)) \
    X(cublas##P##dotc_v2, dot<true>, (cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy, T \
      *result), (handle, n, x, incx, y, incy, result)) \
    X(cublas##P##geru_v2, ger<false>, (cublasHandle_t handle, int m, int n, const T *alpha, const T *x, int incx, \
      const T *y, int incy, T *a, int lda), (handle, m, n, alpha, x, incx, y, incy, a, lda)) \
    X(cublas##P##gerc_v2, ger<true>, (cublasHandle_t handle, int m, int n, const T *alpha, const T *x, int incx, \
      const T *y, int incy, T *a, int lda), (handle, m, n, alpha, x, incx, y, incy, a, lda)) \
    X(cublas##P##r##scal_v2, scal, (cublasHandle_t handle, int n, const R *alpha, T *x, int incx), (handle, n, \
      alpha, x, incx))

#define CLPORT_BLAS_CALLS(X) \
    CLPORT_BLAS_COMMON(X, float, float, S, s, S) CLPORT_BLAS_REAL(X, float, S) \
    CLPORT_BLAS_COMMON(X, double, double, D, d, D) CLPORT_BLAS_REAL(X, double, D) \
    CLPORT_BLAS_COMMON(X, cuComplex, float, C, c, Sc) CLPORT_BLAS_COMPLEX(X, cuComplex, float, C, s) \
    CLPORT_BLAS_COMMON(X, cuDoubleComplex, double, Z, z, Dz) CLPORT_BLAS_COMPLEX(X, cuDoubleComplex, double, Z, d)
/* clang-format on */

#endif
