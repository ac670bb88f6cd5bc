// Kernels that allocate blocks, sign them, and later check that nobody else was given the same memory.
#include "clport/heap.clh"

static uint words_for(uint id, uint round) { return 1 + (id * 7 + round * 13) % 150; }

__kernel void churn(__global ulong *blocks, uint round, __global uint *errors, __global uint *heap)
{
    const uint id = get_global_id(0);
    __global uint *block = (__global uint *)blocks[id];
    for (uint i = 0; block && i < words_for(id, round - 1); i++)
        if (block[i] != id)
            atomic_inc(errors);
    clport_free(heap, block);

    block = clport_malloc(heap, words_for(id, round) * 4);
    if (!block || (ulong)block % 16)
        atomic_inc(errors);
    for (uint i = 0; block && i < words_for(id, round); i++)
        block[i] = id;
    blocks[id] = (ulong)block;
}

__kernel void release(__global ulong *blocks, __global uint *heap)
{
    clport_free(heap, (__global void *)blocks[get_global_id(0)]);
}

__kernel void try_size(ulong bytes, __global uint *succeeded, __global uint *heap)
{
    __global void *block = clport_malloc(heap, bytes);
    *succeeded = block != 0;
    clport_free(heap, block);
}
