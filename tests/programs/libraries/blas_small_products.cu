// Products with few results, whose sizes are multiples of no tile's.
// nvcc: -lcublas
#include <cmath>
#include <cstdio>
#include <cublas_v2.h>
#include <vector>

const int M = 19, N = 35, K = 150, LD = 153, ALL = LD * K;

// Beyond its rows and columns it holds NaNs, which no product may read.
template <class T> struct Matrix {
    std::vector<T> host = std::vector<T>(ALL, NAN);
    T *device;

    Matrix(int rows, int columns, int period)
    {
        for (int j = 0; j < columns; j++)
            for (int i = 0; i < rows; i++)
                host[i + j * LD] = (i + 3 * j) % period - period / 2;
        cudaMalloc(&device, ALL * sizeof(T));
        cudaMemcpy(device, host.data(), ALL * sizeof(T), cudaMemcpyHostToDevice);
    }

    T at(int i, int j, bool is_turned) const { return host[is_turned ? j + i * LD : i + j * LD]; }
};

template <class T, class Gemm> static int wrong_of(cublasHandle_t handle, Gemm gemm, bool turns_a, bool turns_b, T beta)
{
    const Matrix<T> a(turns_a ? K : M, turns_a ? M : K, 7), b(turns_b ? N : K, turns_b ? K : N, 5);
    const Matrix<T> c(beta ? M : 0, N, 11);
    const T alpha = 2;
    int wrong = gemm(handle, turns_a ? CUBLAS_OP_T : CUBLAS_OP_N, turns_b ? CUBLAS_OP_C : CUBLAS_OP_N, M, N, K, &alpha,
                     a.device, LD, b.device, LD, &beta, c.device, LD);
    std::vector<T> found(ALL);
    cudaMemcpy(found.data(), c.device, ALL * sizeof(T), cudaMemcpyDeviceToHost);
    for (int at = 0; at < ALL; at++) {
        const int i = at % LD, j = at / LD;
        if (i >= M || j >= N) {
            wrong += !std::isnan(found[at]);
            continue;
        }
        T sum = beta ? beta * c.host[at] : 0;
        for (int k = 0; k < K; k++)
            sum += alpha * a.at(i, k, turns_a) * b.at(k, j, turns_b);
        wrong += found[at] != sum;
    }
    return wrong;
}

int main()
{
    cublasHandle_t handle;
    cublasCreate(&handle);
    for (int way = 0; way < 4; way++)
        printf("way %d: %d and %d wrong\n", way, wrong_of<float>(handle, cublasSgemm, way & 1, way & 2, way % 3),
               wrong_of<double>(handle, cublasDgemm, way & 1, way & 2, !way));
}
