// cuBLAS and cuBLASLt on narrow numbers, and batches whose matrices are evenly spaced or not.
// nvcc: -lcublas -lcublasLt
#include <cstdio>
#include <cublasLt.h>
#include <cublas_v2.h>

constexpr int N = 5, LD = 6, STEP = 40, COUNT = 3;
constexpr auto PLAIN = CUBLAS_OP_N;
static cublasHandle_t handle;

template <class T> T *numbers(int seed)
{
    T *all;
    cudaMallocManaged(&all, COUNT * STEP * sizeof(T));
    for (int i = 0; i < COUNT * STEP; i++)
        all[i] = T(float((i * 5 + seed) % 7 - 3));
    return all;
}

template <class T> T **list(T *all, std::initializer_list<int> order)
{
    T **pointers;
    cudaMallocManaged(&pointers, COUNT * sizeof *pointers);
    for (int i = 0; i < COUNT; i++)
        pointers[i] = all + order.begin()[i] * STEP;
    return pointers;
}

// `call` should give C = 2 A B - C for the first `count` matrices, and change nothing else.
template <class In, class Out, class Call> void product(const char *what, int count, Call call)
{
    In *a = numbers<In>(1), *b = numbers<In>(2);
    Out *c = numbers<Out>(3), *old = numbers<Out>(3);
    const int status = call(a, b, c);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int at = 0; at < COUNT * STEP; at++) {
        const int start = at / STEP * STEP, i = at % STEP % LD, j = at % STEP / LD;
        float wanted = old[at];
        if (at / STEP < count && i < N && j < N) {
            wanted = -wanted;
            for (int k = 0; k < N; k++)
                wanted += 2 * float(a[start + i + k * LD]) * float(b[start + k + j * LD]);
        }
        wrong += float(c[at]) != wanted;
    }
    printf("%s: status %d, %d wrong\n", what, status, wrong);
}

// A is (-2 1; 3 -1), so A' A is (13 -5; -5 2). The bias is (-1, 4).
static void layer(cublasLtEpilogue_t epilogue)
{
    float *a = numbers<float>(1), *bias = numbers<float>(0), *out = numbers<float>(0), *kept = numbers<float>(0);
    bias[0] = -1, bias[1] = 4;
    cublasLtHandle_t light;
    cublasLtMatmulDesc_t description;
    cublasLtMatrixLayout_t layout;
    cublasLtMatmulPreference_t preference;
    cublasLtCreate(&light);
    cublasLtMatmulDescCreate(&description, CUBLAS_COMPUTE_32F_FAST_TF32, CUDA_R_32F);
    cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 2, 2, 2);
    cublasLtMatmulPreferenceCreate(&preference);
    const auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
        return cublasLtMatmulDescSetAttribute(description, attribute, &value, sizeof value);
    };
    int status = set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T) | set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue) |
                 set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias) | set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, kept) |
                 set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(2));
    cublasLtMatmulHeuristicResult_t found;
    int count, op;
    const float one = 1, zero = 0;
    status |= cublasLtMatmulAlgoGetHeuristic(light, description, layout, layout, layout, layout, preference, 1, &found,
                                             &count);
    status |= cublasLtMatmul(light, description, &one, a, layout, a, layout, &zero, nullptr, layout, out, layout,
                             &found.algo, nullptr, 0, 0);
    cublasLtMatmulDescGetAttribute(description, CUBLASLT_MATMUL_DESC_TRANSA, &op, sizeof op, nullptr);
    cudaDeviceSynchronize();
    printf("layer: status %d, %d algorithm, op %d, short value %d: %.3f %.3f %.3f, kept %g\n", status, count, op,
           set(CUBLASLT_MATMUL_DESC_TRANSB, char(0)), out[0], out[1], out[3], kept[0]);
    cublasLtMatmulPreferenceDestroy(preference);
    cublasLtMatrixLayoutDestroy(layout);
    cublasLtMatmulDescDestroy(description);
    cublasLtDestroy(light);
}

int main()
{
    cublasCreate(&handle);
    const float alpha = 2, beta = -1;
    const __half half_alpha = alpha, half_beta = beta;
    product<__half, __half>("half", 1, [&](auto a, auto b, auto c) {
        return cublasHgemm(handle, PLAIN, PLAIN, N, N, N, &half_alpha, a, LD, b, LD, &half_beta, c, LD);
    });
    product<__half, __half>("half, listed", COUNT, [&](auto a, auto b, auto c) {
        return cublasHgemmBatched(handle, PLAIN, PLAIN, N, N, N, &half_alpha, list(a, {2, 0, 1}), LD,
                                  list(b, {2, 0, 1}), LD, &half_beta, list(c, {2, 0, 1}), LD, COUNT);
    });
    product<__half, float>("half to float", 1, [&](auto a, auto b, auto c) {
        return cublasGemmEx(handle, PLAIN, PLAIN, N, N, N, &alpha, a, CUDA_R_16F, LD, b, CUDA_R_16F, LD, &beta, c,
                            CUDA_R_32F, LD, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP);
    });
    product<__nv_bfloat16, __nv_bfloat16>("bfloat16, strided", COUNT, [&](auto a, auto b, auto c) {
        return cublasGemmStridedBatchedEx(handle, PLAIN, PLAIN, N, N, N, &alpha, a, CUDA_R_16BF, LD, STEP, b,
                                          CUDA_R_16BF, LD, STEP, &beta, c, CUDA_R_16BF, LD, STEP, COUNT, CUDA_R_32F,
                                          CUBLAS_GEMM_DEFAULT);
    });
    product<float, float>("evenly spaced", COUNT, [&](auto a, auto b, auto c) {
        return cublasSgemmBatched(handle, PLAIN, PLAIN, N, N, N, &alpha, list(a, {0, 1, 2}), LD, list(b, {0, 1, 2}), LD,
                                  &beta, list(c, {0, 1, 2}), LD, COUNT);
    });
    product<signed char, int>("bytes to integers", 1, [&](auto a, auto b, auto c) {
        const int two = 2, minus_one = -1;
        return cublasGemmEx(handle, PLAIN, PLAIN, N, N, N, &two, a, CUDA_R_8I, LD, b, CUDA_R_8I, LD, &minus_one, c,
                            CUDA_R_32I, LD, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT);
    });
    // By rows, B A is stored as A B is by columns.
    product<__half, __half>("light, by rows", COUNT, [&](auto a, auto b, auto c) {
        cublasLtMatmulDescOpaque_t description;
        cublasLtMatmulDescInit(&description, CUBLAS_COMPUTE_32F, CUDA_R_32F);
        cublasLtMatrixLayout_t layout;
        cublasLtMatrixLayoutCreate(&layout, CUDA_R_16F, N, N, LD);
        const int order = CUBLASLT_ORDER_ROW, count = COUNT;
        const int64_t step = STEP;
        cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
        cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count);
        cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &step, sizeof step);
        return cublasLtMatmul((cublasLtHandle_t)handle, &description, &alpha, b, layout, a, layout, &beta, c, layout, c,
                              layout, nullptr, nullptr, 0, 0) |
               cublasLtMatrixLayoutDestroy(layout);
    });
    layer(CUBLASLT_EPILOGUE_RELU_BIAS);
    layer(CUBLASLT_EPILOGUE_GELU_AUX_BIAS);
    product<float, __half>("float to half", 0, [&](auto a, auto b, auto c) {
        return cublasGemmEx(handle, PLAIN, PLAIN, N, N, N, &alpha, a, CUDA_R_32F, LD, b, CUDA_R_32F, LD, &beta, c,
                            CUDA_R_16F, LD, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    });

    // x is -2 3 1 -1 -3, and y is -1 -3 2 0 -2 3 1.
    __half *x = numbers<__half>(1), *y = numbers<__half>(2), dot, norm;
    cublasDotEx(handle, 3, x, CUDA_R_16F, 2, y, CUDA_R_16F, -1, &dot, CUDA_R_16F, CUDA_R_32F);
    cublasNrm2Ex(handle, 3, x + 1, CUDA_R_16F, 7, &norm, CUDA_R_16F, CUDA_R_32F);
    cublasAxpyEx(handle, 2, &alpha, CUDA_R_32F, x, CUDA_R_16F, 1, y, CUDA_R_16F, -2, CUDA_R_32F);
    cublasScalEx(handle, 2, &half_beta, CUDA_R_16F, y, CUDA_R_16F, 1, CUDA_R_32F);
    cudaDeviceSynchronize();
    printf("dot %g, norm %.2f, y %g %g %g\n", float(dot), float(norm), float(y[0]), float(y[1]), float(y[2]));

    // The triangle is (2 0; 1 4).
    float *triangles = numbers<float>(0), *sides = numbers<float>(0);
    triangles[0] = 2, triangles[1] = 1, triangles[3] = 4;
    sides[0] = 2, sides[1] = 9, sides[STEP] = 4, sides[STEP + 1] = 2;
    cublasStrsmBatched(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, PLAIN, CUBLAS_DIAG_NON_UNIT, 2, 1, &alpha,
                       list(triangles, {0, 0, 0}), 2, list(sides, {0, 1, 2}), 2, 2);
    cudaDeviceSynchronize();
    printf("solved %g %g %g %g\n", sides[0], sides[1], sides[STEP], sides[STEP + 1]);
    cublasDestroy(handle);
}
