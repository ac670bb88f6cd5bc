// The fast intrinsics, and the functions that --use_fast_math turns into them. A fast power of a negative base is NaN.
// nvcc: --use_fast_math
#include <stdio.h>

// clang-format off
#define CALLS(X) \
    X(__expf(x)) X(__exp10f(x)) X(__logf(x)) X(__log2f(x)) X(__log10f(x)) X(__sinf(x)) X(__cosf(x)) X(__tanf(x)) \
    X(expf(x)) X(exp10f(x)) X(logf(x)) X(log2f(x)) X(log10f(x)) X(sinf(x)) X(cosf(x)) X(tanf(x)) X(__tanhf(x)) \
    X(__saturatef(x)) X(__saturatef(__logf(x))) X(__powf(x, y)) X(powf(x, y)) X(pow(x, y)) X(exp(x)) \
    X(__fdividef(x, y)) X(fdividef(x, y)) X(sine) X(cosine) X(fast_sine) X(fast_cosine)
// clang-format on

#define NAME(call) #call,
#define STORE(call) out[row++ * blockDim.x + threadIdx.x] = call;

__global__ void evaluate(const float *in, double *out)
{
    const float x = in[2 * threadIdx.x], y = in[2 * threadIdx.x + 1];
    float sine, cosine, fast_sine, fast_cosine;
    sincosf(x, &sine, &cosine);
    __sincosf(x, &fast_sine, &fast_cosine);
    int row = 0;
    CALLS(STORE)
}

static void show(double value)
{
    if (value != value)
        printf(" nan");
    else
        printf(" %.7e", value);
}

int main()
{
    const float pairs[][2] = {{0.3125f, 1.75f}, {1.25f, -3}, {-2.5f, 2}, {2.75f, 0.75f}};
    const char *names[] = {CALLS(NAME)};
    const int columns = sizeof pairs / sizeof *pairs, rows = sizeof names / sizeof *names;
    double results[rows][columns], *out;
    float *in;
    cudaMalloc(&in, sizeof pairs);
    cudaMalloc(&out, sizeof results);
    cudaMemcpy(in, pairs, sizeof pairs, cudaMemcpyHostToDevice);
    evaluate<<<1, columns>>>(in, out);
    if (cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    for (int row = 0; row < rows; row++) {
        printf("%s", names[row]);
        for (double value : results[row])
            show(value);
        printf("\n");
    }
}
