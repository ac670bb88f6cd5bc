// cublasLtMatmul writes its result and nothing around it, wherever the matrix that it adds lies.
// nvcc: -lcublasLt
#include <cmath>
#include <cstdio>
#include <cublasLt.h>
#include <vector>

const int M = 12, N = 5, K = 8, COUNT = 2, LD = 16, STRIDE = LD * K + 16, ALL = COUNT * STRIDE;

static float *on_device(const std::vector<float> &values)
{
    float *copy;
    cudaMalloc(&copy, ALL * sizeof(float));
    cudaMemcpy(copy, values.data(), ALL * sizeof(float), cudaMemcpyHostToDevice);
    return copy;
}

static std::vector<float> pattern(int period)
{
    std::vector<float> values(ALL);
    for (int i = 0; i < ALL; i++)
        values[i] = i % period - period / 2;
    return values;
}

static cublasLtMatrixLayout_t layout_of(int rows, int columns)
{
    cublasLtMatrixLayout_t layout;
    const int64_t stride = STRIDE;
    cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, rows, columns, LD);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &COUNT, sizeof COUNT);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride);
    return layout;
}

static void product(const char *name, float beta, bool in_place, cublasLtEpilogue_t epilogue)
{
    const std::vector<float> a = pattern(7), b = pattern(5), c = pattern(11), bias = pattern(9);
    std::vector<float> wanted = in_place ? c : std::vector<float>(ALL, NAN), found(ALL);
    float *d = on_device(wanted);
    const float *device_bias = on_device(bias), alpha = 2;
    for (int at = 0; at < ALL; at++) {
        const int first = at / STRIDE * STRIDE, i = (at - first) % LD, j = (at - first) / LD;
        if (i >= M || j >= N)
            continue;
        float sum = beta * c[at] + (epilogue & CUBLASLT_EPILOGUE_BIAS ? bias[i] : 0);
        for (int k = 0; k < K; k++)
            sum += alpha * a[first + i + k * LD] * b[first + k + j * LD];
        wanted[at] = epilogue & CUBLASLT_EPILOGUE_RELU ? std::fmax(sum, 0.0f) : sum;
    }

    cublasLtHandle_t handle;
    cublasLtMatmulDesc_t description;
    cublasLtCreate(&handle);
    cublasLtMatmulDescCreate(&description, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatmulDescSetAttribute(description, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
    if (epilogue & CUBLASLT_EPILOGUE_BIAS)
    cublasLtMatmulDescSetAttribute(description, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &device_bias, sizeof device_bias);
    const int status = cublasLtMatmul(handle, description, &alpha, on_device(a), layout_of(M, K), on_device(b),
                                      layout_of(K, N), &beta, in_place ? d : on_device(c), layout_of(M, N), d,
                                      layout_of(M, N), nullptr, nullptr, 0, nullptr);
    cudaMemcpy(found.data(), d, ALL * sizeof(float), cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int at = 0; at < ALL; at++)
        wrong += std::isnan(wanted[at]) ? !std::isnan(found[at]) : found[at] != wanted[at];
    printf("%s: status %d, %d wrong\n", name, status, wrong);
}

int main()
{
    product("over NaNs", 0, false, CUBLASLT_EPILOGUE_DEFAULT);
    product("adding another", 3, false, CUBLASLT_EPILOGUE_BIAS);
    product("adding itself", 3, true, CUBLASLT_EPILOGUE_RELU_BIAS);
    product("clipped", 1, true, CUBLASLT_EPILOGUE_RELU);
}
