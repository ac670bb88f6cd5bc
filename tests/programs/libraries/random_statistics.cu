// Poisson numbers and the Mersenne Twisters are not NVIDIA's numbers, and must have the right distributions.
// nvcc: -lcurand
#include <cmath>
#include <cstdio>
#include <curand_kernel.h>
#include <vector>

constexpr int THREADS = 64, EACH = 500, N = THREADS * EACH;

__global__ void draw_counts(double mean, unsigned *counts)
{
    curandStatePhilox4_32_10_t state;
    curand_init(5, threadIdx.x, 0, &state);
    for (int i = 0; i < EACH; i++)
        counts[threadIdx.x * EACH + i] = curand_poisson(&state, mean);
}

// Both bounds are about five standard errors.
template <class T> void judge(const char *what, const T *numbers, double mean, double variance)
{
    double sum = 0, squares = 0;
    for (int i = 0; i < N; i++) {
        sum += numbers[i] - mean;
        squares += (numbers[i] - mean) * (numbers[i] - mean);
    }
    printf("%s %g: mean %d, variance %d\n", what, mean, fabs(sum / N) < 5 * sqrt(variance / N),
           fabs(squares / N / variance - 1) < 0.06);
}

int main()
{
    unsigned *counts;
    cudaMallocManaged(&counts, N * sizeof *counts);
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    for (const double mean : {0.5, 9.0, 10.0, 3000.0}) {
        draw_counts<<<1, THREADS>>>(mean, counts);
        cudaDeviceSynchronize();
        judge("in a kernel", counts, mean, mean);
        curandGeneratePoisson(generator, counts, N, mean);
        cudaDeviceSynchronize();
        judge("by a generator", counts, mean, mean);
    }
    printf("no mean: %d\n", curandGeneratePoisson(generator, counts, N, 0));
    curandDestroyGenerator(generator);

    for (const curandRngType_t type : {CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937}) {
        std::vector<float> first(N), again(N);
        for (float *numbers : {first.data(), again.data()}) {
            curandCreateGeneratorHost(&generator, type);
            curandSetPseudoRandomGeneratorSeed(generator, 777);
            curandGenerateNormal(generator, numbers, N, 3, 2);
            curandDestroyGenerator(generator);
        }
        judge(first == again ? "repeatable twister" : "erratic twister", first.data(), 3, 4);
    }
}
