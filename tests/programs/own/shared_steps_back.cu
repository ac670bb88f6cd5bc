// An unsigned index that has wrapped around steps back from a pointer into shared memory, whose addresses have 32 bits.
#include <cstdio>

__device__ int before(const int *at, unsigned lane) { return at[lane - 1]; }

__global__ void neighbours(int *out)
{
    __shared__ int values[12];
    values[threadIdx.x] = 10 + threadIdx.x;
    values[threadIdx.x + 6] = 16 + threadIdx.x;
    __syncthreads();
    const int *middle = values + 6;
    out[threadIdx.x] = before(middle, threadIdx.x) * 10000 + middle[~threadIdx.x] * 100 + *(middle + -threadIdx.x);
}

int main()
{
    int *out, host[6];
    cudaMalloc(&out, sizeof host);
    neighbours<<<1, 6>>>(out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    for (const int value : host)
        printf("%d\n", value);
}
