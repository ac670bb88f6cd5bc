// cuBLAS's solvers, judged by what their solutions leave over.
// nvcc: -lcublas
#include <complex>
#include <cstdio>
#include <cublas_v2.h>
#include <vector>

using Z = std::complex<double>;
constexpr int N = 70, M = 75, LD = 77, SIDES = 2, COUNT = 3;
static cublasHandle_t handle;

template <class T> T *allocate(size_t count)
{
    T *memory;
    cudaMallocManaged(&memory, count * sizeof(T));
    return memory;
}

static double drawn()
{
    static unsigned state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 16) / 32768.0 - 1;
}

static void draw(float &it) { it = drawn(); }
static void draw(Z &it) { it = {drawn(), drawn()}; }

#define CALL(name, ...)                                                                                                \
    [&] {                                                                                                              \
        if constexpr (std::is_same_v<T, Z>)                                                                            \
            return cublasZ##name(handle, __VA_ARGS__);                                                                 \
        else                                                                                                           \
            return cublasS##name(handle, __VA_ARGS__);                                                                 \
    }()

// Matrices in one allocation or in one each, with a copy of what they first held.
template <class T, class Raw> struct Batch {
    Raw **list = allocate<Raw *>(COUNT);
    std::vector<Z> first;

    explicit Batch(bool is_scattered)
    {
        T *all = allocate<T>(COUNT * LD * N);
        for (int b = 0; b < COUNT; b++) {
            list[b] = (Raw *)(is_scattered ? allocate<T>(LD * N) : all + b * LD * N);
            for (int at = 0; at < LD * N; at++) {
                draw(now(b, at, 0));
                first.push_back(now(b, at, 0));
            }
        }
    }
    T &now(int b, int i, int j) { return ((T *)list[b])[i + j * LD]; }
    Z was(int b, int i, int j) { return first[(b * N + j) * LD + i]; }
};

template <class T, class Raw> void batches(bool is_scattered, double tolerance)
{
    Batch<T, Raw> a(is_scattered), inverse(false), tall(false), fitted(is_scattered);
    int *pivots = allocate<int>(N * COUNT), *verdicts = allocate<int>(COUNT), info = 9, wrong = 0;
    int status = CALL(getrfBatched, N, a.list, LD, pivots, verdicts, COUNT);
    for (const auto op : {CUBLAS_OP_N, CUBLAS_OP_C}) {
        cudaDeviceSynchronize();
        Batch<T, Raw> x(false);
        status |= CALL(getrsBatched, op, N, SIDES, a.list, LD, pivots, x.list, LD, &info, COUNT);
        cudaDeviceSynchronize();
        for (int at = 0; at < COUNT * N * SIDES; at++) {
            const int b = at % COUNT, i = at / COUNT % N, j = at / COUNT / N;
            Z left = x.was(b, i, j);
            for (int k = 0; k < N; k++)
                left -= (op == CUBLAS_OP_N ? a.was(b, i, k) : conj(a.was(b, k, i))) * Z(x.now(b, k, j));
            wrong += !(abs(left) < tolerance);
        }
    }
    printf("getrs: status %d, info %d, verdict %d, %d wrong\n", status, info, verdicts[2], wrong);

    status = CALL(getriBatched, N, a.list, LD, pivots, inverse.list, LD, verdicts, COUNT);
    cudaDeviceSynchronize();
    for (int at = 0; at < COUNT * N * N; at++) {
        const int b = at % COUNT, i = at / COUNT % N, j = at / COUNT / N;
        Z left = i == j;
        for (int k = 0; k < N; k++)
            left -= a.was(b, i, k) * Z(inverse.now(b, k, j));
        wrong += !(abs(left) < tolerance);
    }
    printf("getri: status %d, verdict %d, %d wrong\n", status, verdicts[1], wrong);

    // What a fit leaves over is at right angles to every column.
    status = CALL(gelsBatched, CUBLAS_OP_N, M, N, SIDES, tall.list, LD, fitted.list, LD, &info, verdicts, COUNT);
    cudaDeviceSynchronize();
    for (int at = 0; at < COUNT * SIDES; at++) {
        const int b = at % COUNT, j = at / COUNT;
        Z along[N] = {};
        for (int i = 0; i < M; i++) {
            Z left = fitted.was(b, i, j);
            for (int k = 0; k < N; k++)
                left -= tall.was(b, i, k) * Z(fitted.now(b, k, j));
            for (int k = 0; k < N; k++)
                along[k] += conj(tall.was(b, i, k)) * left;
        }
        for (const Z it : along)
            wrong += !(abs(it) < tolerance);
    }
    printf("gels: status %d, info %d, verdict %d, %d wrong\n", status, info, verdicts[0], wrong);
}

// Each solver undoes the product with the same matrix.
template <class T, class Raw> void triangles(double tolerance)
{
    constexpr int BANDS = 3;
    T *a = allocate<T>(LD * N), *x = allocate<T>(2 * N);
    int status = 0, wrong = 0;
    for (int form = 0; form < 24; form++) {
        const bool is_packed = form & 1, is_upper = form & 2;
        const auto diagonal = form & 4 ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
        const auto op = cublasOperation_t(form / 8);
        const auto part = is_upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
        const auto place = [&](int i, int j) {
            return !is_packed ? (is_upper ? BANDS : 0) + i - j + j * LD
                   : is_upper ? i + j * (j + 1) / 2
                              : i + j * (2 * N - j - 1) / 2;
        };
        std::fill_n(a, LD * N, T(NAN));
        T wanted[N], sums[N] = {};
        for (T &it : wanted)
            draw(it);
        for (int at = 0; at < N * N; at++) {
            const int i = at % N, j = at / N;
            if ((is_upper ? i > j : i < j) || (!is_packed && abs(i - j) > BANDS))
                continue;
            T element = 1;
            if (i != j || diagonal == CUBLAS_DIAG_NON_UNIT) {
                draw(element);
                element = a[place(i, j)] = i == j ? element + T(3) : element / T(8);
            }
            if constexpr (std::is_same_v<T, Z>)
                element = op == CUBLAS_OP_C ? conj(element) : element;
            sums[op ? j : i] += element * wanted[op ? i : j];
        }
        for (int i = 0; i < N; i++)
            x[2 * (N - 1 - i)] = sums[i];
        status |= is_packed ? CALL(tpsv, part, op, diagonal, N, (Raw *)a, (Raw *)x, -2)
                            : CALL(tbsv, part, op, diagonal, N, BANDS, (Raw *)a, LD, (Raw *)x, -2);
        cudaDeviceSynchronize();
        for (int i = 0; i < N; i++)
            wrong += !(std::abs(x[2 * (N - 1 - i)] - wanted[i]) < tolerance);
    }
    printf("tbsv and tpsv: status %d, %d wrong\n", status, wrong);
}

static void singular_and_unpivoted()
{
    float **list = allocate<float *>(1), *a = list[0] = allocate<float>(4);
    int *numbers = allocate<int>(3), info;
    for (int *pivots : {numbers + 1, (int *)nullptr}) {
        a[0] = 1, a[1] = 2, a[2] = 3, a[3] = 6, numbers[1] = numbers[2] = 0;
        cublasSgetrfBatched(handle, 2, list, 2, pivots, numbers, 1);
        cudaDeviceSynchronize();
        printf("%g %g %g %g, pivots %d %d, verdict %d\n", a[0], a[1], a[2], a[3], numbers[1], numbers[2], numbers[0]);
    }
    printf("bad sizes: %d %d %d\n", cublasSgetrfBatched(handle, 2, list, 1, nullptr, numbers, 1),
           cublasSgelsBatched(handle, CUBLAS_OP_N, 1, 2, 1, list, 2, list, 2, &info, nullptr, 1),
           cublasStbsv(handle, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, 2, 1, a, 1, a, 1));
}

int main()
{
    cublasCreate(&handle);
    batches<float, float>(false, 2e-2);
    batches<Z, cuDoubleComplex>(true, 1e-9);
    triangles<float, float>(1e-4);
    triangles<Z, cuDoubleComplex>(1e-12);
    singular_and_unpivoted();

    const double cases[][4] = {{2, 3, 5, 1}, {2, 3, 1, 5}, {2, 3, 5, 0}, {-1, 3, 5, 1}, {1, -3, 1, 5}, {4e9, 1e-9, 2, 7}};
    for (const auto &it : cases) {
        double d1 = it[0], d2 = it[1], x = it[2], h[5] = {9, 9, 9, 9, 9};
        cublasDrotmg(handle, &d1, &d2, &x, &it[3], h);
        printf("rotmg: %g %g %g, %g: %g %g %g %g\n", d1, d2, x, h[0], h[1], h[2], h[3], h[4]);
    }
    cublasDestroy(handle);
}
