// Threads that leave early, from loops and from functions, do not hold up the barriers of the others.
#include <stdio.h>

__device__ int rotate_by(int *tile, int v, int by, int live)
{
    tile[threadIdx.x] = v;
    __syncthreads();
    int got = tile[(threadIdx.x + by) % live];
    __syncthreads();
    return got;
}

__global__ void with_helper(const int *in, int *out, int n)
{
    __shared__ int tile[64];
    const int i = blockIdx.x * 64 + threadIdx.x, live = min(64, n - (int)blockIdx.x * 64);
    if (i >= n) return;
    int v = in[i], taps[3] = {v, 2};
    for (int round = 0; round < 5; round++) {
        if (round == 1) continue;
        v += rotate_by(tile, v, round, live) % 7 + taps[round % 3];
        if (round == 3) break;
    }
    if (n > 10) v += __syncthreads_count(v & 1);
    else v -= __syncthreads_and(v);
    out[i] = v;
}

__global__ void from_a_search(const int *in, int *out)
{
    __shared__ int tile[64];
    int t = threadIdx.x;
    tile[t] = 0;
    for (int k = 2; k < 5; k++)
        if (in[t] % k == 0 && t % 3 == 0) { out[t] = -k; return; }
    do {
        __syncthreads();
        tile[t]++;
    } while (__syncthreads_or(tile[t] < t % 4));
    out[t] = tile[t] + 10 * tile[(t + 1) % 64];
}

static void report(const char *label, const int *d, int n)
{
    int h[100], sum = 0;
    cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++) sum += h[i] * (i + 1);
    printf("%s sum %d last %d\n", label, sum, h[n - 1]);
}

int main()
{
    int h[100], *in, *out;
    for (int i = 0; i < 100; i++) h[i] = i * 37 % 101;
    cudaMalloc(&in, sizeof h);
    cudaMalloc(&out, sizeof h);
    cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
    with_helper<<<2, 64>>>(in, out, 100);
    report("helper", out, 100);
    from_a_search<<<1, 64>>>(in, out);
    report("search", out, 64);
}
