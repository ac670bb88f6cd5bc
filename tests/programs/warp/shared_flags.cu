// All threads clear a shared variable, one changes it, and all read it.
#include <cstdio>

const int THREADS = 64;

struct Best {
    int value, owner;
};

__global__ void scalar(int *seen)
{
    __shared__ bool found;
    found = false;
    __syncthreads();
    if (threadIdx.x == 3)
        found = true;
    __syncthreads();
    seen[threadIdx.x] = found;
}

__global__ void elements(int *seen)
{
    __shared__ int votes[4];
    for (int i = 0; i < 4; i++)
        votes[i] = 0;
    __syncthreads();
    if (threadIdx.x == 40)
        votes[2] = 2;
    __syncthreads();
    seen[threadIdx.x] = votes[1] + votes[2];
}

__global__ void record(int *seen)
{
    __shared__ Best best;
    __shared__ int2 pair;
    best = Best{0, -1};
    pair.y = 0;
    __syncthreads();
    if (threadIdx.x == 17)
        best.value = 2, pair.y = 1;
    __syncthreads();
    seen[threadIdx.x] = best.value + pair.y;
}

__device__ void clear(int &count) { count = 0; }

__global__ void in_rounds(int *seen, int rounds)
{
    __shared__ int changed;
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        clear(changed);
        __syncthreads();
        if (threadIdx.x == 5 * round)
            changed = 1;
        __syncthreads();
        sum += changed;
        __syncthreads();
    }
    seen[threadIdx.x] = sum;
}

__global__ void after_exits(int *seen, int count)
{
    __shared__ int mark;
    if (threadIdx.x >= count)
        return;
    mark = 0;
    __syncthreads();
    if (threadIdx.x == 1)
        mark = 5;
    __syncthreads();
    seen[threadIdx.x] = mark;
}

static void report(const char *name, const int *seen)
{
    int values[THREADS], same = 0;
    cudaMemcpy(values, seen, sizeof values, cudaMemcpyDeviceToHost);
    for (const int value : values)
        same += value == values[0];
    printf("%s: %d in %d threads\n", name, values[0], same);
}

int main()
{
    int *seen;
    cudaMalloc(&seen, THREADS * sizeof(int));
    scalar<<<1, THREADS>>>(seen);
    report("scalar", seen);
    elements<<<1, THREADS>>>(seen);
    report("elements", seen);
    record<<<1, THREADS>>>(seen);
    report("record", seen);
    in_rounds<<<1, THREADS>>>(seen, 4);
    report("in rounds", seen);
    after_exits<<<1, THREADS>>>(seen, 50);
    report("after exits", seen);
}
