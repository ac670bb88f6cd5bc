// cuBLAS's routines for banded, packed, symmetric, Hermitian and triangular matrices, against dense loops on the host.
// What they must not read is NaN.
// nvcc: -lcublas
#include <complex>
#include <cstdio>
#include <cublas_v2.h>
#include <functional>
#include <vector>

using Z = std::complex<double>;
constexpr int N = 6, K = 2, LD = 8, SIZE = LD * LD;
constexpr auto UPPER = CUBLAS_FILL_MODE_UPPER, LOWER = CUBLAS_FILL_MODE_LOWER;
static cublasHandle_t handle;

#define EACH(i, j)                                                                                                     \
    for (int i = 0; i < N; i++)                                                                                        \
        for (int j = 0; j < N; j++)

// Where an element is stored, or -1.
using Layout = std::function<int(int, int)>;
static int full(int i, int j) { return i + j * LD; }
static int upper(int i, int j) { return i <= j ? full(i, j) : -1; }
static int lower(int i, int j) { return i >= j ? full(i, j) : -1; }
static int band(int i, int j) { return i - j <= 1 && j - i <= K ? K + i - j + j * LD : -1; }
static int upper_band(int i, int j) { return i <= j ? band(i, j) : -1; }
static int packed(int i, int j) { return i <= j ? i + j * (j + 1) / 2 : -1; }
static int forwards(int i, int j) { return j == 0 ? 2 * i : -1; }
static int backwards(int i, int j) { return j == 0 ? 3 * (N - 1 - i) : -1; }

template <class T> struct Matrix {
    static constexpr bool is_complex = std::is_same_v<T, Z>;
    T *data;
    Layout layout;
    Z dense[N][N] = {};

    static T narrow(Z z)
    {
        if constexpr (is_complex)
            return z;
        else
            return z.real();
    }

    Matrix(int seed, Layout layout, bool is_mirrored = false) : layout(layout)
    {
        cudaMallocManaged(&data, (SIZE + 1) * sizeof(T));
        std::fill_n(++data, SIZE, T(NAN));
        EACH(i, j) if (layout(i, j) >= 0)
        {
            const Z z = i == j ? Z(4 + i) : Z((i * 7 + j * 3 + seed) % 11 / 4.0 - 1, (i + j * 5 + seed) % 7 / 4.0 - 1);
            dense[i][j] = data[layout(i, j)] = narrow(z);
            if (is_mirrored)
                dense[j][i] = conj(dense[i][j]);
        }
    }
    ~Matrix() { cudaFree(data - 1); }

    Z &operator()(int i, int j = 0) { return dense[i][j]; }
    operator std::conditional_t<is_complex, cuDoubleComplex, T> *()
    {
        return (std::conditional_t<is_complex, cuDoubleComplex, T> *)data;
    }

    void check(const char *what, cublasStatus_t status)
    {
        cudaDeviceSynchronize();
        int wrong = 0, stored = 0;
        EACH(i, j) if (layout(i, j) >= 0)
        {
            wrong += !(abs(Z(data[layout(i, j)]) - dense[i][j]) < 1e-3);
            stored++;
        }
        for (int i = 0; i < SIZE; i++)
            stored -= data[i] == data[i];
        printf("%c%s: status %d, %d wrong, %d stray\n", is_complex ? 'Z' : 'S', what, status, wrong, -stored);
    }
};

#define CALL(real, complex, ...)                                                                                       \
    [&] {                                                                                                              \
        if constexpr (std::is_same_v<T, Z>)                                                                            \
            return cublasZ##complex(handle, __VA_ARGS__);                                                              \
        else                                                                                                           \
            return cublasS##real(handle, __VA_ARGS__);                                                                 \
    }()
#define CHECK(out, real, complex, ...)                                                                                 \
    out.check(std::is_same_v<T, Z> ? #complex : #real, CALL(real, complex, __VA_ARGS__))

template <class T, class Raw, class R> void try_all()
{
    using M = Matrix<T>;
    const T factor = M::narrow({0.5, -2});
    const Raw *alpha = (const Raw *)&factor;
    const Z z = factor;
    const R two = 2;
    M x(1, backwards), y(2, forwards), w(3, backwards);

    const auto multiply = [&](M &out, M &a, bool is_conjugated = false) {
        for (int i = 0; i < N; i++)
            out(i) *= z;
        EACH(i, j) out(i) += z * (is_conjugated ? conj(a(j, i)) : a(i, j)) * x(j);
    };
    M general(4, full), bands(5, band), mirrored(6, lower, true), mirrored_bands(7, upper_band, true);
    M mirrored_packed(8, packed, true);
    multiply(w, general);
    CHECK(w, gemv, gemv, CUBLAS_OP_N, N, N, alpha, general, LD, x, -3, alpha, w, -3);
    multiply(y, bands, true);
    CHECK(y, gbmv, gbmv, CUBLAS_OP_C, N, N, 1, K, alpha, bands, LD, x, -3, alpha, y, 2);
    multiply(y, mirrored);
    CHECK(y, symv, hemv, LOWER, N, alpha, mirrored, LD, x, -3, alpha, y, 2);
    multiply(w, mirrored_bands);
    CHECK(w, sbmv, hbmv, UPPER, N, K, alpha, mirrored_bands, LD, x, -3, alpha, w, -3);
    multiply(y, mirrored_packed);
    CHECK(y, spmv, hpmv, UPPER, N, alpha, mirrored_packed, x, -3, alpha, y, 2);

    M u(9, forwards), v(10, backwards), triangle(11, lower), triangle_bands(12, upper_band),
        triangle_packed(13, packed);
    const auto apply = [](M &vector, M &a) {
        Z sums[N] = {};
        EACH(i, j) sums[i] += a(i, j) * vector(j);
        for (int i = 0; i < N; i++)
            vector(i) = sums[i];
    };
    CALL(trmv, trmv, LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, N, triangle, LD, u, 2);
    CHECK(u, trsv, trsv, LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, N, triangle, LD, u, 2);
    apply(u, triangle);
    CHECK(u, trmv, trmv, LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, N, triangle, LD, u, 2);
    apply(v, triangle_bands);
    CHECK(v, tbmv, tbmv, UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, N, K, triangle_bands, LD, v, -3);
    apply(v, triangle_packed);
    CHECK(v, tpmv, tpmv, UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, N, triangle_packed, v, -3);

    EACH(i, j) mirrored(i, j) += 2.0 * x(i) * conj(x(j)), mirrored_packed(i, j) += 2.0 * x(i) * conj(x(j));
    CHECK(mirrored, syr, her, LOWER, N, &two, x, -3, mirrored, LD);
    CHECK(mirrored_packed, spr, hpr, UPPER, N, &two, x, -3, mirrored_packed);
    EACH(i, j)
    {
        const Z term = z * x(i) * conj(u(j)) + conj(z) * u(i) * conj(x(j));
        mirrored(i, j) += term, mirrored_packed(i, j) += term;
    }
    CHECK(mirrored, syr2, her2, LOWER, N, alpha, x, -3, u, 2, mirrored, LD);
    CHECK(mirrored_packed, spr2, hpr2, UPPER, N, alpha, x, -3, u, 2, mirrored_packed);

    M other(14, full), out(15, full), square(16, upper, true);
    EACH(i, j) out(i, j) *= z;
    EACH(i, j) for (int k = 0; k < N; k++) out(i, j) += z * general(i, k) * square(k, j);
    CHECK(out, symm, hemm, CUBLAS_SIDE_RIGHT, UPPER, N, N, alpha, square, LD, general, LD, alpha, out, LD);
    EACH(i, j) out(i, j) = 0;
    EACH(i, j) for (int k = 0; k < N; k++) out(i, j) += z * conj(triangle(k, i)) * general(k, j);
    CHECK(out, trmm, trmm, CUBLAS_SIDE_LEFT, LOWER, CUBLAS_OP_C, CUBLAS_DIAG_NON_UNIT, N, N, alpha, triangle, LD,
          general, LD, out, LD);
    EACH(i, j) square(i, j) *= 2;
    EACH(i, j) for (int k = 0; k < K; k++) square(i, j) += 2.0 * conj(general(k, i)) * general(k, j);
    CHECK(square, syrk, herk, UPPER, CUBLAS_OP_C, N, K, &two, general, LD, &two, square, LD);
    EACH(i, j) square(i, j) *= 2;
    EACH(i, j)
    for (int k = 0; k < K; k++)
        square(i, j) += z * general(i, k) * conj(other(j, k)) + conj(z) * other(i, k) * conj(general(j, k));
    CHECK(square, syr2k, her2k, UPPER, CUBLAS_OP_N, N, K, alpha, general, LD, other, LD, &two, square, LD);
    EACH(i, j) square(i, j) *= 2;
    CHECK(square, syrk, herk, UPPER, CUBLAS_OP_N, N, 0, &two, general, LD, &two, square, LD);
    CHECK(y, sbmv, hbmv, UPPER, N, LD, alpha, mirrored_bands, LD, x, 1, alpha, y, 2);

    // The rotation that clears the first element of q.
    M p(17, forwards), q(18, backwards);
    T first = p.data[0], second = q.data[backwards(0, 0)] = M::narrow({-5, 1}), sine;
    R cosine;
    q(0) = second;
    CALL(rotg, rotg, (Raw *)&first, (Raw *)&second, &cosine, (Raw *)&sine);
    for (int i = 0; i < N; i++) {
        const Z kept = p(i);
        p(i) = i == 0 ? first : Z(cosine) * kept + Z(sine) * q(i);
        q(i) = i == 0 ? 0 : Z(cosine) * q(i) - conj(Z(sine)) * kept;
    }
    CHECK(p, rot, rot, N, p, 2, q, -3, &cosine, (Raw *)&sine);
    q.check("rot", CUBLAS_STATUS_SUCCESS);
}

int main()
{
    cublasCreate(&handle);
    try_all<float, float, float>();
    try_all<Z, cuDoubleComplex, double>();

    Matrix<float> x(1, forwards), y(2, forwards);
    const float parameters[] = {1, 2, NAN, NAN, 3};
    for (int i = 0; i < N; i++)
        y(i) = 3.0 * y(i) - x(i);
    y.check("rotm", cublasSrotm(handle, N, x, 2, y, 2, parameters));
    cublasDestroy(handle);
}
