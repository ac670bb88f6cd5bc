// Threads hand one another values through pointers that are marked `__restrict__`. The output is that of the
// program without those marks. With them, nvcc's build reads stale values.
#include <cstdio>

#define ALONE __restrict__
typedef int *__restrict__ Place;

const int THREADS = 64, ROUNDS = 5;

__global__ void relay(int *__restrict__ baton, int *__restrict__ steps, int *__restrict__ seen, int rounds)
{
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        sum += *baton;
        __syncthreads();
        if (threadIdx.x == round)
            *baton += steps[round];
        __syncthreads();
    }
    seen[threadIdx.x] = sum + *baton;
}

__device__ void meet() { __syncthreads(); }

__device__ int change_of(Place slot, int writer)
{
    const int before = *slot;
    meet();
    if (threadIdx.x == writer)
        *slot = before + 7;
    meet();
    return *slot - before;
}

__global__ void through_helpers(int *seen)
{
    __shared__ int slot;
    slot = 1;
    __syncthreads();
    seen[threadIdx.x] = change_of(&slot, 3) + change_of(&slot, 40);
}

__global__ void within_a_warp(int *ALONE baton, int *ALONE seen)
{
    const int before = *baton;
    __syncwarp();
    if (threadIdx.x == 9)
        *baton = before + 3;
    __syncwarp();
    seen[threadIdx.x] = *baton - before;
}

static void report(const char *name, const int *seen, int threads)
{
    int values[THREADS], same = 0;
    cudaMemcpy(values, seen, sizeof values, cudaMemcpyDeviceToHost);
    for (int i = 0; i < threads; i++)
        same += values[i] == values[0];
    printf("%s: %d in %d threads\n", name, values[0], same);
}

int main()
{
    const int host_steps[ROUNDS] = {1, 2, 3, 4, 5};
    int *baton, *steps, *seen;
    cudaMalloc(&baton, sizeof(int));
    cudaMalloc(&steps, sizeof host_steps);
    cudaMalloc(&seen, THREADS * sizeof(int));
    cudaMemset(baton, 0, sizeof(int));
    cudaMemcpy(steps, host_steps, sizeof host_steps, cudaMemcpyHostToDevice);

    relay<<<1, THREADS>>>(baton, steps, seen, ROUNDS);
    report("relay", seen, THREADS);
    through_helpers<<<1, THREADS>>>(seen);
    report("helpers", seen, THREADS);
    within_a_warp<<<1, 32>>>(baton, seen);
    report("warp", seen, 32);
}
