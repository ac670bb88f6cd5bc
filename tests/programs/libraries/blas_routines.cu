// cuBLAS against loops on the host, inside padded managed arrays. What BLAS must not read is NaN.
// nvcc: -lcublas
#include <complex>
#include <cstdio>
#include <cublas_v2.h>
#include <vector>

using Z = std::complex<double>;
constexpr int M = 7, N = 5, K = 6, LD = 9, SIZE = 3 * LD * LD;
static cublasHandle_t handle;

// The array starts inside its allocation. `wanted` is what it should hold.
template <class T> struct Array {
    T *data;
    std::vector<T> wanted;

    explicit Array(int seed)
    {
        cudaMallocManaged(&data, (SIZE + 3) * sizeof(T));
        data += 3;
        for (int i = 0; i < SIZE; i++) {
            const Z z((i * 37 + seed) % 23 / 8.0 - 1, (i * 11 + seed) % 17 / 8.0 - 1);
            if constexpr (std::is_same_v<T, Z>)
                data[i] = seed ? z : NAN;
            else
                data[i] = seed ? z.real() : NAN;
        }
        wanted.assign(data, data + SIZE);
    }
    ~Array() { cudaFree(data - 3); }

    T &operator()(int i, int j = 0) { return wanted[i + j * LD]; }
    operator std::conditional_t<std::is_same_v<T, Z>, cuDoubleComplex, T> *()
    {
        return (std::conditional_t<std::is_same_v<T, Z>, cuDoubleComplex, T> *)data;
    }

    void check(const char *what, cublasStatus_t status)
    {
        cudaDeviceSynchronize();
        int wrong = 0;
        for (int i = 0; i < SIZE; i++)
            wrong += !(std::abs(data[i] - wanted[i]) < 1e-3 || (data[i] != data[i] && wanted[i] != wanted[i]));
        printf("%s: status %d, %d wrong\n", what, status, wrong);
    }
};

#define EACH(i, m, j, n)                                                                                               \
    for (int i = 0; i < m; i++)                                                                                        \
        for (int j = 0; j < n; j++)
static const cuDoubleComplex *raw(const Z &z) { return reinterpret_cast<const cuDoubleComplex *>(&z); }

static void elements()
{
    Array<Z> x(1), y(2), a(3), c(0);
    const Z alpha(0.5, -2), zero = 0;
    for (int i = 0; i < M; i++)
        y(3 * i) += alpha * x(2 * (M - 1 - i));
    y.check("axpy backwards", cublasZaxpy(handle, M, raw(alpha), x, -2, y, 3));
    Z dot, wanted = 0;
    for (int i = 0; i < M; i++)
        wanted += conj(x(i)) * y(M - 1 - i);
    cublasZdotc(handle, M, x, 1, y, -1, (cuDoubleComplex *)&dot);
    printf("dotc agrees %d\n", std::abs(dot - wanted) < 1e-12);
    EACH(i, M, j, N) a(i, j) += alpha * x(i) * conj(y(2 * (N - 1 - j)));
    a.check("gerc", cublasZgerc(handle, M, N, raw(alpha), x, 1, y, -2, a, LD));
    EACH(i, M, j, N) c(i, j) = alpha * conj(a(j, i));
    c.check("geam", cublasZgeam(handle, CUBLAS_OP_C, CUBLAS_OP_N, M, N, raw(alpha), a, LD, raw(zero), c, LD, c, LD));
    EACH(i, M, j, N) c(i, j) = a(i, j) * x(2 * j);
    c.check("dgmm", cublasZdgmm(handle, CUBLAS_SIDE_RIGHT, M, N, a, LD, x, 2, c, LD));
    const double half = 0.5;
    for (int i = 0; i < M; i++)
        x(i) *= half;
    x.check("real scal", cublasZdscal(handle, M, &half, x, 1));

    Array<float> v(4);
    int greatest, least;
    cublasIsamax(handle, SIZE, v, 1, &greatest);
    cublasIsamin(handle, SIZE, v, 1, &least);
    printf("first of equals %d %d\n", greatest, least);
    v.data[0] = 3e30f, v.data[1] = -4e30f;
    float norm;
    cublasSnrm2(handle, SIZE, v, 1, &norm);
    printf("large norm %.5e\n", norm);
}

static void products()
{
    const float two = 2, zero = 0;
    Array<float> a(5), b(6), y(0), c(0), d(0), e(0), f(0);
    for (int j = 0; j < N; j++)
        y(2 * j) = 0;
    EACH(i, M, j, N) y(2 * j) += 2 * a(i, j) * b(i);
    y.check("gemv", cublasSgemv(handle, CUBLAS_OP_T, M, N, &two, a, LD, b, 1, &zero, y, 2));

    EACH(i, M, j, N) c(i, j) = d(i, j) = f(i, j) = f(i, j + LD) = 0;
    c.check("empty gemm", cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, 0, &two, a, LD, b, LD, &zero, c, LD));
    EACH(i, M, j, N)
    for (int k = 0; k < K; k++) f(i, j) += 2 * a(i, k) * b(j, k),
        f(i, j + LD) += 2 * a(i, k) * b(j, k + LD);
    f.check("one matrix for a batch",
            cublasGemmStridedBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_C, M, N, K, &two, a.data, CUDA_R_32F, LD, 0,
                                       b.data, CUDA_R_32F, LD, LD * LD, &zero, f.data, CUDA_R_32F, LD, LD * LD, 2,
                                       CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    EACH(i, M, j, N) for (int k = 0; k < M; k++) d(i, j) += 2 * a(std::min(i, k), std::max(i, k)) * b(k, j);
    d.check("symm",
            cublasSsymm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, M, N, &two, a, LD, b, LD, &zero, d, LD));
    EACH(i, N, j, i + 1) e(i, j) = 0;
    EACH(i, N, j, i + 1) for (int k = 0; k < K; k++) e(i, j) += 2 * a(k, i) * a(k, j);
    e.check("syrk", cublasSsyrk(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, N, K, &two, a, LD, &zero, e, LD));
    EACH(i, M, j, N)
    {
        b(i, j) *= 2;
        for (int k = 0; k < i; k++)
            b(i, j) -= a(k, i) * b(k, j);
    }
    b.check("trsm", cublasStrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_T, CUBLAS_DIAG_UNIT, M, N,
                                &two, a, LD, b, LD));

    Array<Z> p(7), q(8), r(9);
    const Z alpha(1, 2), beta(0, -1);
    EACH(i, M, j, N) r(i, j) *= beta;
    EACH(i, M, j, N) for (int k = 0; k < K; k++) r(i, j) += alpha * conj(p(k, i)) * q(j, k);
    r.check("complex gemm",
            cublasZgemm(handle, CUBLAS_OP_C, CUBLAS_OP_T, M, N, K, raw(alpha), p, LD, q, LD, raw(beta), r, LD));

    c.check("short columns",
            cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, a, M - 1, b, LD, &zero, c, LD));
    c.check("negative size", cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, -1, K, &two, a, LD, b, LD, &zero, c, LD));
    c.check("no increment", cublasSgemv(handle, CUBLAS_OP_N, M, N, &two, a, LD, b, 0, &zero, c, 1));
    c.check("no handle", cublasSscal(nullptr, M, &two, c, 1));
}

int main()
{
    cublasCreate(&handle);
    elements();
    products();
    printf("%s\n", cublasGetStatusName(cublasDestroy(handle)));
}
