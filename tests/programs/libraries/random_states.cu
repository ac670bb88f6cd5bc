// Each of cuRAND's distributions for kernels takes as many words as NVIDIA's, and makes the same of them.
#include <curand_kernel.h>
#include <stdio.h>

template <class State> __device__ void draw(State state, double *out, unsigned *words)
{
    curand_init(0xabcdef0123ull, 77777, 12345, &state);
    skipahead_sequence(1ull << 40, &state);
    for (int round = 0; round < 3; round++) {
        *out++ = curand_uniform_double(&state);
        *out++ = 9 + curand_normal(&state);
        *out++ = 9 + curand_normal_double(&state);
        *out++ = 9 + curand_normal2(&state).y;
        *out++ = 9 + curand_normal2_double(&state).y;
        if (round > 0) {
            *out++ = curand_log_normal(&state, 1, 0.5f);
            *out++ = curand_log_normal_double(&state, 1, 0.5);
            *out++ = curand_log_normal_double(&state, 1, 0.5);
        }
        *words++ = curand(&state);
    }
}

__global__ void both(double *out, unsigned *words)
{
    draw(curandState(), out, words);
    curandStatePhilox4_32_10_t state;
    curand_init(1, 2, 3, &state);
    draw(state, out + 21, words + 3);
    out[42] = curand_uniform2_double(&state).y;
    out[43] = curand_log_normal4(&state, 0, 1).z;
    out[44] = curand_log_normal2_double(&state, 0, 1).y;
    draw(curandStateMRG32k3a(), out + 45, words + 6);
}

int main()
{
    double *out;
    unsigned *words;
    cudaMallocManaged(&out, 66 * sizeof *out);
    cudaMallocManaged(&words, 9 * sizeof *words);
    both<<<1, 1>>>(out, words);
    cudaDeviceSynchronize();
    printf("sizes %zu %zu\n", sizeof(curandState), sizeof(curandStatePhilox4_32_10_t));
    for (int i = 0; i < 66; i++)
        printf("%.6e\n", out[i]);
    for (int i = 0; i < 9; i++)
        printf("%u\n", words[i]);
}
