/* cuBLAS's calls that come in several types. X gets a call's name, the runtime's template for it, its parameters and
 * their names. T is the element's type and R that of its parts. P, p, Q and r are the letters that stand for them. */
#ifndef CLPORT_BLAS_TABLE_H
#define CLPORT_BLAS_TABLE_H

/* clang-format off */
#define CLPORT_BLAS_IN_REALS(X, CALLS) CALLS(X, float, float, S, s, S, s) CALLS(X, double, double, D, d, D, d)
#define CLPORT_BLAS_IN_COMPLEX(X, CALLS) \
    CALLS(X, cuComplex, float, C, c, Sc, s) CALLS(X, cuDoubleComplex, double, Z, z, Dz, d)
#define CLPORT_BLAS_IN_ALL(X, CALLS) CLPORT_BLAS_IN_REALS(X, CALLS) CLPORT_BLAS_IN_COMPLEX(X, CALLS)

#define CLPORT_BLAS_ALL_1(X, T, R, P, p, Q, r) \
    X(cublas##P##copy_v2, copy, \
      (cublasHandle_t handle, int n, const T *x, int incx, T *y, int incy), (handle, n, x, incx, y, incy)) \
    X(cublas##P##swap_v2, swap, \
      (cublasHandle_t handle, int n, T *x, int incx, T *y, int incy), (handle, n, x, incx, y, incy)) \
    X(cublas##P##scal_v2, scal, \
      (cublasHandle_t handle, int n, const T *alpha, T *x, int incx), (handle, n, alpha, x, incx)) \
    X(cublas##P##axpy_v2, axpy, \
      (cublasHandle_t handle, int n, const T *alpha, const T *x, int incx, T *y, int incy), \
      (handle, n, alpha, x, incx, y, incy)) \
    X(cublas##P##rot_v2, rot, \
      (cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const R *c, const T *s), \
      (handle, n, x, incx, y, incy, c, s)) \
    X(cublas##P##rotg_v2, rotg, (cublasHandle_t handle, T *a, T *b, R *c, T *s), (handle, a, b, c, s)) \
    X(cublasI##p##amax_v2, place_of<true>, \
      (cublasHandle_t handle, int n, const T *x, int incx, int *result), (handle, n, x, incx, result)) \
    X(cublasI##p##amin_v2, place_of<false>, \
      (cublasHandle_t handle, int n, const T *x, int incx, int *result), (handle, n, x, incx, result)) \
    X(cublas##Q##asum_v2, asum, \
      (cublasHandle_t handle, int n, const T *x, int incx, R *result), (handle, n, x, incx, result)) \
    X(cublas##Q##nrm2_v2, nrm2, \
      (cublasHandle_t handle, int n, const T *x, int incx, R *result), (handle, n, x, incx, result)) \
    X(cublas##P##geam, geam, \
      (cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, const T *alpha, \
       const T *a, int lda, const T *beta, const T *b, int ldb, T *c, int ldc), \
      (handle, op_a, op_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc)) \
    X(cublas##P##dgmm, dgmm, \
      (cublasHandle_t handle, cublasSideMode_t side, int m, int n, const T *a, int lda, const T *x, int incx, T *c, \
       int ldc), \
      (handle, side, m, n, a, lda, x, incx, c, ldc))

#define CLPORT_BLAS_REAL_1(X, T, R, P, p, Q, r) \
    X(cublas##P##dot_v2, dot<false>, \
      (cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy, T *result), \
      (handle, n, x, incx, y, incy, result)) \
    X(cublas##P##rotm_v2, rotm, \
      (cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const T *parameters), \
      (handle, n, x, incx, y, incy, parameters)) \
    X(cublas##P##rotmg_v2, rotmg, \
      (cublasHandle_t handle, T *d1, T *d2, T *x1, const T *y1, T *parameters), (handle, d1, d2, x1, y1, parameters))

#define CLPORT_BLAS_COMPLEX_1(X, T, R, P, p, Q, r) \
    X(cublas##P##dotu_v2, dot<false>, \
      (cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy, T *result), \
      (handle, n, x, incx, y, incy, result)) \
    X(cublas##P##dotc_v2, dot<true>, \
      (cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy, T *result), \
      (handle, n, x, incx, y, incy, result)) \
    X(cublas##P##r##scal_v2, scal, \
      (cublasHandle_t handle, int n, const R *alpha, T *x, int incx), (handle, n, alpha, x, incx)) \
    X(cublas##P##r##rot_v2, rot, \
      (cublasHandle_t handle, int n, T *x, int incx, T *y, int incy, const R *c, const R *s), \
      (handle, n, x, incx, y, incy, c, s))

#define CLPORT_BLAS_LEVEL_1(X) \
    CLPORT_BLAS_IN_ALL(X, CLPORT_BLAS_ALL_1) \
    CLPORT_BLAS_IN_REALS(X, CLPORT_BLAS_REAL_1) \
    CLPORT_BLAS_IN_COMPLEX(X, CLPORT_BLAS_COMPLEX_1)

#define CLPORT_BLAS_ALL_2(X, T, R, P, p, Q, r) \
    X(cublas##P##gemv_v2, gemv, \
      (cublasHandle_t handle, cublasOperation_t op, int m, int n, const T *alpha, const T *a, int lda, const T *x, \
       int incx, const T *beta, T *y, int incy), \
      (handle, op, m, n, alpha, a, lda, x, incx, beta, y, incy)) \
    X(cublas##P##gbmv_v2, gbmv, \
      (cublasHandle_t handle, cublasOperation_t op, int m, int n, int below, int above, const T *alpha, const T *a, \
       int lda, const T *x, int incx, const T *beta, T *y, int incy), \
      (handle, op, m, n, below, above, alpha, a, lda, x, incx, beta, y, incy)) \
    X(cublas##P##trmv_v2, trmv, \
      (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, cublasDiagType_t diagonal, int n, \
       const T *a, int lda, T *x, int incx), \
      (handle, part, op, diagonal, n, a, lda, x, incx)) \
    X(cublas##P##tbmv_v2, tbmv, \
      (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, cublasDiagType_t diagonal, int n, int k, \
       const T *a, int lda, T *x, int incx), \
      (handle, part, op, diagonal, n, k, a, lda, x, incx)) \
    X(cublas##P##tpmv_v2, tpmv, \
      (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, cublasDiagType_t diagonal, int n, \
       const T *a, T *x, int incx), \
      (handle, part, op, diagonal, n, a, x, incx)) \
    X(cublas##P##trsv_v2, trsv, \
      (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, cublasDiagType_t diagonal, int n, \
       const T *a, int lda, T *x, int incx), \
      (handle, part, op, diagonal, n, a, lda, x, incx))

#define CLPORT_BLAS_REAL_2(X, T, R, P, p, Q, r) \
    X(cublas##P##ger_v2, ger<false>, \
      (cublasHandle_t handle, int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *a, \
       int lda), \
      (handle, m, n, alpha, x, incx, y, incy, a, lda)) \
    X(cublas##P##symv_v2, symv, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const T *alpha, const T *a, int lda, const T *x, int incx, \
       const T *beta, T *y, int incy), \
      (handle, part, n, alpha, a, lda, x, incx, beta, y, incy)) \
    X(cublas##P##sbmv_v2, sbmv, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, int k, const T *alpha, const T *a, int lda, const T *x, \
       int incx, const T *beta, T *y, int incy), \
      (handle, part, n, k, alpha, a, lda, x, incx, beta, y, incy)) \
    X(cublas##P##spmv_v2, spmv, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const T *alpha, const T *a, const T *x, int incx, \
       const T *beta, T *y, int incy), \
      (handle, part, n, alpha, a, x, incx, beta, y, incy)) \
    X(cublas##P##syr_v2, syr, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const R *alpha, const T *x, int incx, T *a, int lda), \
      (handle, part, n, alpha, x, incx, a, lda)) \
    X(cublas##P##spr_v2, spr, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const R *alpha, const T *x, int incx, T *a), \
      (handle, part, n, alpha, x, incx, a)) \
    X(cublas##P##syr2_v2, syr2, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const T *alpha, const T *x, int incx, const T *y, \
       int incy, T *a, int lda), \
      (handle, part, n, alpha, x, incx, y, incy, a, lda)) \
    X(cublas##P##spr2_v2, spr2, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const T *alpha, const T *x, int incx, const T *y, \
       int incy, T *a), \
      (handle, part, n, alpha, x, incx, y, incy, a))

#define CLPORT_BLAS_COMPLEX_2(X, T, R, P, p, Q, r) \
    X(cublas##P##geru_v2, ger<false>, \
      (cublasHandle_t handle, int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *a, \
       int lda), \
      (handle, m, n, alpha, x, incx, y, incy, a, lda)) \
    X(cublas##P##gerc_v2, ger<true>, \
      (cublasHandle_t handle, int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *a, \
       int lda), \
      (handle, m, n, alpha, x, incx, y, incy, a, lda)) \
    X(cublas##P##hemv_v2, symv, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const T *alpha, const T *a, int lda, const T *x, int incx, \
       const T *beta, T *y, int incy), \
      (handle, part, n, alpha, a, lda, x, incx, beta, y, incy)) \
    X(cublas##P##hbmv_v2, sbmv, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, int k, const T *alpha, const T *a, int lda, const T *x, \
       int incx, const T *beta, T *y, int incy), \
      (handle, part, n, k, alpha, a, lda, x, incx, beta, y, incy)) \
    X(cublas##P##hpmv_v2, spmv, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const T *alpha, const T *a, const T *x, int incx, \
       const T *beta, T *y, int incy), \
      (handle, part, n, alpha, a, x, incx, beta, y, incy)) \
    X(cublas##P##her_v2, syr, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const R *alpha, const T *x, int incx, T *a, int lda), \
      (handle, part, n, alpha, x, incx, a, lda)) \
    X(cublas##P##hpr_v2, spr, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const R *alpha, const T *x, int incx, T *a), \
      (handle, part, n, alpha, x, incx, a)) \
    X(cublas##P##her2_v2, syr2, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const T *alpha, const T *x, int incx, const T *y, \
       int incy, T *a, int lda), \
      (handle, part, n, alpha, x, incx, y, incy, a, lda)) \
    X(cublas##P##hpr2_v2, spr2, \
      (cublasHandle_t handle, cublasFillMode_t part, int n, const T *alpha, const T *x, int incx, const T *y, \
       int incy, T *a), \
      (handle, part, n, alpha, x, incx, y, incy, a))

#define CLPORT_BLAS_LEVEL_2(X) \
    CLPORT_BLAS_IN_ALL(X, CLPORT_BLAS_ALL_2) \
    CLPORT_BLAS_IN_REALS(X, CLPORT_BLAS_REAL_2) \
    CLPORT_BLAS_IN_COMPLEX(X, CLPORT_BLAS_COMPLEX_2)

#define CLPORT_BLAS_ALL_3(X, T, R, P, p, Q, r) \
    X(cublas##P##gemm_v2, gemm, \
      (cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T *alpha, \
       const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc), \
      (handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) \
    X(cublas##P##gemmBatched, gemm_listed, \
      (cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T *alpha, \
       const T *const *a, int lda, const T *const *b, int ldb, const T *beta, T *const *c, int ldc, int count), \
      (handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count)) \
    X(cublas##P##gemmStridedBatched, gemm_strided, \
      (cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T *alpha, \
       const T *a, int lda, long long stride_a, const T *b, int ldb, long long stride_b, const T *beta, T *c, int ldc, \
       long long stride_c, int count), \
      (handle, op_a, op_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count)) \
    X(cublas##P##symm_v2, symm<false>, \
      (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t part, int m, int n, const T *alpha, const T *a, \
       int lda, const T *b, int ldb, const T *beta, T *c, int ldc), \
      (handle, side, part, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) \
    X(cublas##P##syrk_v2, syrk, \
      (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, int n, int k, const T *alpha, const T *a, \
       int lda, const T *beta, T *c, int ldc), \
      (handle, part, op, n, k, alpha, a, lda, beta, c, ldc)) \
    X(cublas##P##syr2k_v2, syr2k, \
      (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, int n, int k, const T *alpha, const T *a, \
       int lda, const T *b, int ldb, const T *beta, T *c, int ldc), \
      (handle, part, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) \
    X(cublas##P##trmm_v2, trmm, \
      (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t part, cublasOperation_t op, \
       cublasDiagType_t diagonal, int m, int n, const T *alpha, const T *a, int lda, const T *b, int ldb, T *c, \
       int ldc), \
      (handle, side, part, op, diagonal, m, n, alpha, a, lda, b, ldb, c, ldc)) \
    X(cublas##P##trsm_v2, trsm, \
      (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t part, cublasOperation_t op, \
       cublasDiagType_t diagonal, int m, int n, const T *alpha, const T *a, int lda, T *b, int ldb), \
      (handle, side, part, op, diagonal, m, n, alpha, a, lda, b, ldb)) \
    X(cublas##P##trsmBatched, trsm_listed, \
      (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t part, cublasOperation_t op, \
       cublasDiagType_t diagonal, int m, int n, const T *alpha, const T *const *a, int lda, T *const *b, int ldb, \
       int count), \
      (handle, side, part, op, diagonal, m, n, alpha, a, lda, b, ldb, count))

#define CLPORT_BLAS_COMPLEX_3(X, T, R, P, p, Q, r) \
    X(cublas##P##hemm_v2, symm<true>, \
      (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t part, int m, int n, const T *alpha, const T *a, \
       int lda, const T *b, int ldb, const T *beta, T *c, int ldc), \
      (handle, side, part, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) \
    X(cublas##P##herk_v2, syrk, \
      (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, int n, int k, const R *alpha, const T *a, \
       int lda, const R *beta, T *c, int ldc), \
      (handle, part, op, n, k, alpha, a, lda, beta, c, ldc)) \
    X(cublas##P##her2k_v2, syr2k, \
      (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, int n, int k, const T *alpha, const T *a, \
       int lda, const T *b, int ldb, const R *beta, T *c, int ldc), \
      (handle, part, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc))

#define CLPORT_BLAS_LEVEL_3(X) \
    CLPORT_BLAS_IN_ALL(X, CLPORT_BLAS_ALL_3) \
    CLPORT_BLAS_IN_COMPLEX(X, CLPORT_BLAS_COMPLEX_3)

#define CLPORT_BLAS_ALL_SOLVERS(X, T, R, P, p, Q, r) \
    X(cublas##P##tbsv_v2, tbsv, \
      (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, cublasDiagType_t diagonal, int n, int k, \
       const T *a, int lda, T *x, int incx), \
      (handle, part, op, diagonal, n, k, a, lda, x, incx)) \
    X(cublas##P##tpsv_v2, tpsv, \
      (cublasHandle_t handle, cublasFillMode_t part, cublasOperation_t op, cublasDiagType_t diagonal, int n, \
       const T *a, T *x, int incx), \
      (handle, part, op, diagonal, n, a, x, incx)) \
    X(cublas##P##getrfBatched, getrf, \
      (cublasHandle_t handle, int n, T *const *a, int lda, int *pivots, int *verdicts, int count), \
      (handle, n, a, lda, pivots, verdicts, count)) \
    X(cublas##P##getrsBatched, getrs, \
      (cublasHandle_t handle, cublasOperation_t op, int n, int columns, const T *const *a, int lda, const int *pivots, \
       T *const *b, int ldb, int *info, int count), \
      (handle, op, n, columns, a, lda, pivots, b, ldb, info, count)) \
    X(cublas##P##getriBatched, getri, \
      (cublasHandle_t handle, int n, const T *const *a, int lda, const int *pivots, T *const *c, int ldc, \
       int *verdicts, int count), \
      (handle, n, a, lda, pivots, c, ldc, verdicts, count)) \
    X(cublas##P##gelsBatched, gels, \
      (cublasHandle_t handle, cublasOperation_t op, int m, int n, int columns, T *const *a, int lda, T *const *c, \
       int ldc, int *info, int *verdicts, int count), \
      (handle, op, m, n, columns, a, lda, c, ldc, info, verdicts, count))

#define CLPORT_BLAS_SOLVERS(X) CLPORT_BLAS_IN_ALL(X, CLPORT_BLAS_ALL_SOLVERS)
/* clang-format on */

#endif
