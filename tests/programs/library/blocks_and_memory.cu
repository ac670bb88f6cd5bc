// Voting barriers, fences, cooperative groups, hinted loads and stores, the clock, compiler hints, and the C library.
#include <cooperative_groups.h>
#include <stdio.h>

namespace cg = cooperative_groups;

#define THREADS 48
#define BLOCKS 6

__global__ void votes(int *out)
{
    const int t = threadIdx.x;
    int sum =
        __syncthreads_and(t + 1) + 2 * __syncthreads_and(t) + 4 * __syncthreads_or(t == 7) + 8 * __syncthreads_or(0);
    for (int divisor = 2; divisor < 5; divisor++)
        sum = 100 * sum + __syncthreads_count((t + blockIdx.x) % divisor);
    out[blockIdx.x * THREADS + t] = sum;
}

// The last block to finish adds up what the others wrote.
__device__ unsigned finished;

__global__ void last_block(int *out)
{
    if (threadIdx.x != 0)
        return;
    out[1 + blockIdx.x] = 10 * blockIdx.x + 1;
    __threadfence_block();
    __threadfence();
    if (atomicInc(&finished, BLOCKS - 1) == BLOCKS - 1) {
        __threadfence_system();
        for (int i = 1; i <= BLOCKS; i++)
            out[0] += i * __ldcg(out + i) + __ldcv(out + i);
    }
}

__device__ int mirror(cg::thread_group group, int *tile, int value)
{
    tile[group.thread_rank()] = value;
    group.sync();
    value = tile[group.size() - 1 - group.thread_rank()];
    cg::sync(group);
    return value;
}

__global__ void groups(int *out)
{
    __shared__ int tile[THREADS];
    const cg::thread_block block = cg::this_thread_block();
    const cg::grid_group grid = cg::this_grid();
    int value =
        block.thread_index().x + 3 * block.thread_index().y + 5 * block.thread_index().z + 7 * block.group_index().y;
    value = mirror(block, tile, value) + block.group_dim().y * block.dim_threads().z + block.num_threads();
    block.sync();
    cg::sync(block);
    value += grid.block_rank() * grid.num_blocks() + grid.size() + grid.num_threads() +
             grid.block_index().x * grid.dim_blocks().y;
    out[grid.thread_rank()] = value + grid.group_dim().x * cg::thread_rank(block) + cg::group_size(block);
}

template <class T> __device__ void copy_with_hints(T *to, const T *from)
{
    __stwb(to, __ldg(from));
    __stcg(to + 1, __ldca(from + 1));
    __stcs(to + 2, __ldcs(from + 2));
    __stwt(to + 3, __ldlu(from + 3));
    to[4] = __ldcg(from + 4);
    to[5] = __ldcv(from + 5);
}

__global__ void hints(int *out, const int *in)
{
    copy_with_hints((char *)out, (const char *)in);
    copy_with_hints((ushort2 *)(out + 8), (const ushort2 *)in);
    copy_with_hints((long long *)(out + 16), (const long long *)in);
    copy_with_hints((float4 *)(out + 32), (const float4 *)in);
    copy_with_hints((double2 *)(out + 64), (const double2 *)in);
    const int *aligned = (const int *)__builtin_assume_aligned(in, 16);
    const int first = aligned[0];
    __builtin_assume(first > 0);
    if (__builtin_expect(first < 0, 0))
        __builtin_unreachable();
    out[100] = first + warpSize;
}

__global__ void time_passes(int *out)
{
    const long long start = clock64();
    const clock_t coarse = clock();
    __nanosleep(100);
    while (clock64() - start < 1000) {
    }
    out[0] = clock() != coarse;
}

__global__ void c_library(int *out, const int *in)
{
    int *block = (int *)malloc(4 * sizeof(int)), *one = new int(5), *many = new int[3]();
    memset(block, 1, 4 * sizeof(int));
    memcpy(block + 1, in + threadIdx.x, 6);
    many[1] = *new (block + 3) int(9);
    assert(block[0] == 0x01010101);
    out[threadIdx.x] = block[1] + block[2] + *one + many[1] + many[2];
    free(block);
    delete one;
    delete[] many;
}

static void report(const char *label, int *out)
{
    int values[BLOCKS * THREADS];
    if (cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost) != cudaSuccess)
        exit(1);
    long long sum = 0;
    for (int i = 0; i < BLOCKS * THREADS; i++)
        sum += (i + 1LL) * values[i];
    printf("%s sum %lld first %d\n", label, sum, values[0]);
    cudaMemset(out, 0, sizeof values);
}

int main()
{
    int values[THREADS], *in, *out;
    for (int i = 0; i < THREADS; i++)
        values[i] = 1234567 * (i + 1);
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, BLOCKS * sizeof values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);

    votes<<<BLOCKS, THREADS>>>(out);
    report("votes", out);
    last_block<<<BLOCKS, THREADS>>>(out);
    report("last_block", out);
    groups<<<dim3(2, 3), dim3(4, 6, 2)>>>(out);
    report("groups", out);
    hints<<<1, 1>>>(out, in);
    report("hints", out);
    time_passes<<<1, 1>>>(out);
    report("time_passes", out);
    c_library<<<1, 8>>>(out, in);
    report("c_library", out);
}
