// Masks and funnel shifts whose counts reach the width of the value, where CUDA gives 0.
#include <stdio.h>

__global__ void shifts(const int *counts, unsigned long long *out, unsigned low, unsigned long long wide)
{
    int n = counts[threadIdx.x];
    out += 4 * threadIdx.x;
    out[0] = (1u << n) - 1;
    out[1] = low << (32 - n);
    out[2] = wide >> (64 - 2 * n);
    out[3] = (1ull << 2 * n) - 1;
}

int main()
{
    int counts[4] = {0, 1, 31, 32}, *d_counts;
    unsigned long long h[16], *out;
    cudaMalloc(&d_counts, sizeof counts);
    cudaMalloc(&out, sizeof h);
    cudaMemcpy(d_counts, counts, sizeof counts, cudaMemcpyHostToDevice);
    shifts<<<1, 4>>>(d_counts, out, 0x80000003u, 0xc000000000000005ull);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 16; i++) printf("%llu%c", h[i], i % 4 == 3 ? '\n' : ' ');
}
