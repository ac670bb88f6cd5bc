// A warp fills global memory and its first thread reads it, with no barrier between.
#include <cstdio>

__device__ void fill(int *to, int count, int first)
{
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        to[i] = first + i;
}

struct Sum {
    int value = 0;

    __device__ Sum(const int *from, int count)
    {
        for (int i = 0; i < count; i++)
            value += from[i];
    }
};

__global__ void through_calls(int *scratch, int *out)
{
    fill(scratch, 32, 100);
    if (threadIdx.x == 0)
        *out = Sum(scratch, 32).value;
}

__global__ void in_a_loop(int *scratch, int *out)
{
    const int lane = threadIdx.x;
    if (lane >= 20)
        return;
    for (int round = 0; round < 2; round++) {
        scratch[32 * round + lane] = lane * lane + round;
        if (!lane)
            *out += scratch[32 * round + 19];
    }
}

int main()
{
    int *scratch, *out, result;
    cudaMalloc(&scratch, 64 * sizeof(int));
    cudaMalloc(&out, sizeof result);
    for (int which = 0; which < 2; which++) {
        cudaMemset(scratch, 0, 64 * sizeof(int));
        cudaMemset(out, 0, sizeof result);
        if (which == 0)
            through_calls<<<1, 128>>>(scratch, out);
        else
            in_a_loop<<<1, 32>>>(scratch, out);
        cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
        printf("%d\n", result);
    }
}
