// The block as a cooperative group: handed to functions, synchronised in each way, and asked for its shape.
#include <cooperative_groups.h>
#include <stdio.h>
namespace cg = cooperative_groups;

__device__ int total(cg::thread_block block, int *tile, int v)
{
    unsigned rank = block.thread_rank();
    tile[rank] = v;
    for (unsigned half = block.size() / 2; half > 0; half /= 2) {
        block.sync();
        if (rank < half) tile[rank] += tile[rank + half];
    }
    cg::sync(block);
    return tile[0];
}

__global__ void sums(int *out)
{
    __shared__ int tile[32];
    cg::thread_block block = cg::this_thread_block();
    int sum = total(block, tile, block.thread_index().x * (block.thread_index().y + 1) + block.group_index().x);
    if (block.thread_rank() == 31) out[blockIdx.x] = sum + 1000 * block.group_dim().y;
}

int main()
{
    int *out, h[3];
    cudaMalloc(&out, sizeof h);
    sums<<<3, dim3(8, 4)>>>(out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", h[0], h[1], h[2]);
}
