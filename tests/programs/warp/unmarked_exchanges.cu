// Lanes exchange values through shared memory that is not volatile, and count on running in step.
#include <cstdio>

__global__ void transpose(int *out)
{
    __shared__ int tile[8][4 * 8];
    int *column = &tile[0][threadIdx.x], *row = &tile[threadIdx.x % 8][threadIdx.x / 8 * 8];
    for (int i = 0; i < 8; i++)
        column[i * 32] = 100 * i + threadIdx.x;
    int sum = 0;
    for (int i = 0; i < 8; i++)
        sum += row[i] * (i + 1);
    out[threadIdx.x] = sum;
}

__global__ void fenced_scan(int *out)
{
    __shared__ int sums[48];
    const int at = threadIdx.x + 16;
    sums[threadIdx.x] = 0;
    __syncthreads();
    sums[at] = threadIdx.x + 1;
    for (int step = 1; step < 32; step *= 2) {
        __threadfence_block();
        sums[at] += sums[at - step];
    }
    out[threadIdx.x] = sums[at];
}

__global__ void permute(int *out)
{
    __shared__ int2 items[32];
    __shared__ int rank[32];
    items[threadIdx.x] = make_int2(threadIdx.x, 0);
    rank[threadIdx.x] = (threadIdx.x + 1) * 5 % 16;
    __syncthreads();
    if (threadIdx.x < 16)
        items[rank[threadIdx.x]] = items[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = items[threadIdx.x].x;
}

int main()
{
    int *out, host[32];
    cudaMalloc(&out, sizeof host);
    for (int which = 0; which < 3; which++) {
        if (which == 0)
            transpose<<<1, 32>>>(out);
        else if (which == 1)
            fenced_scan<<<1, 32>>>(out);
        else
            permute<<<1, 32>>>(out);
        cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
        for (int i = 0; i < 32; i++)
            printf("%d%c", host[i], i < 31 ? ' ' : '\n');
    }
}
