// A reference argument sees what a later argument changes, also when the callee takes it by value in the port.
#include <stdio.h>

__device__ int &first(int *all) { return all[0]; }
__device__ int bump(int *all) { return all[0] += 10; }
__device__ int mix(const int &a, const int &b) { return a * 1000 + b; }
__device__ int &bumped(int *all) { return all[0] += 10; }
__device__ const int *&advanced(const int *&at) { return ++at; }
__device__ int weigh(const int &a, int b) { return a * 100 + b; }
__device__ int peek(const int &a, const int *at) { return a * 100 + *at; }

// An argument that is passed by value may itself come from a reference.
__global__ void values(int *out)
{
    int all[2] = {1, 7};
    const int *at = all;
    out[0] = weigh(first(all), bumped(all)) + weigh(0, 0);
    out[1] = peek(first(all), advanced(at)) + peek(0, all);
}

__global__ void order(int *out)
{
    int all[2] = {int(threadIdx.x), 0};
    const int fixed[2] = {3, 4};
    const int(&chosen)[2] = threadIdx.x ? all : fixed;
    out[threadIdx.x] = mix(first(all), bump(all)) + 100000 * chosen[1];
}

int main()
{
    int *out, h[2];
    cudaMalloc(&out, sizeof h);
    order<<<1, 2>>>(out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[0], h[1]);
    values<<<1, 1>>>(out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[0], h[1]);
}
