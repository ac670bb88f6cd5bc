// A block either passes barriers or skips them, and both ways end in a store.
#include <cstdio>
#include <initializer_list>

const int THREADS = 128;

__device__ void sum_into(double *values, double *total)
{
    const double own = values[threadIdx.x];
    if (threadIdx.x == 0)
        *total = 0;
    __syncthreads();
    atomicAdd(total, own);
    __syncthreads();
    if (threadIdx.x == 0)
        values[2] = *total;
}

__global__ void leaving(int skips, double *values)
{
    __shared__ double total;
    if (skips) {
        if (threadIdx.x < 3)
            values[threadIdx.x] = 0;
        return;
    }
    sum_into(values, &total);
}

__global__ void either(int skips, double *values)
{
    __shared__ double total;
    if (skips) {
        if (threadIdx.x < 3)
            values[threadIdx.x] = 0;
    } else {
        sum_into(values, &total);
    }
}

__global__ void in_turn(int skips, double *values)
{
    __shared__ double total;
    if (skips && threadIdx.x < 3)
        values[threadIdx.x] = 0;
    if (!skips)
        sum_into(values, &total);
}

int main()
{
    double *values;
    cudaMallocManaged(&values, THREADS * sizeof(double));
    for (const auto kernel : {leaving, either, in_turn}) {
        for (int skips = 0; skips < 2; skips++) {
            for (int i = 0; i < THREADS; i++)
                values[i] = 1;
            kernel<<<1, THREADS>>>(skips, values);
            cudaDeviceSynchronize();
            printf("%g %g %g%s", values[1], values[2], values[3], skips ? "\n" : ", ");
        }
    }
}
