// nvcc: -rdc=true
// One checking function serves the host and kernels.
#include <cstdio>

__host__ __device__ void check(cudaError_t code, const char *where)
{
    if (code != cudaSuccess)
        printf("%s: %s, %s\n", where, cudaGetErrorName(code), cudaGetErrorString(code));
}

__global__ void report(cudaError_t code)
{
    check(cudaSuccess, "never");
    check(code, "device");
}

int main()
{
    const auto describe = cudaGetErrorString;
    puts(describe(cudaSuccess));
    check(cudaErrorInvalidValue, "host");
    report<<<1, 1>>>(cudaErrorMemoryAllocation);
    return cudaDeviceSynchronize();
}
