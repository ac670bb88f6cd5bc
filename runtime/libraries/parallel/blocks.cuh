// Reductions and scans over the threads of a block. Operands keep their order.
#pragma once

#include "lanes.cuh"

namespace clport::parallel
{

template <class T, int Threads> using WarpTotals = Room<T, (Threads + 31) / 32>;

// Thread 0 gets the total of the first `valid` threads.
template <int Threads, class T, class Op>
__device__ T reduce_block(WarpTotals<T, Threads> &totals, int rank, T value, Op op, int valid)
{
    const Lanes lanes = lanes_of_block<Threads>(rank);
    valid = min(valid, Threads);
    value = lanes.reduce<32>(value, op, min(32, valid - rank / 32 * 32));
    if (lanes.lane == 0)
        totals[rank / 32] = value;
    __syncthreads();
    if (rank == 0) {
        for (int warp = 1; warp * 32 < valid; warp++)
            value = op(value, totals[warp]);
    }
    return value;
}

// Gives the total of the threads before this one, which means nothing in thread 0.
template <int Threads, class T, class Op>
__device__ T scan_block(WarpTotals<T, Threads> &totals, int rank, T value, Op op, T &total)
{
    const Lanes lanes = lanes_of_block<Threads>(rank);
    value = lanes.scan<32>(value, op);
    if (lanes.lane == 31 || rank == Threads - 1)
        totals[rank / 32] = value;
    T before = lanes.previous(value);
    __syncthreads();
    total = totals[0];
    for (int warp = 1; warp * 32 < Threads; warp++) {
        if (warp == rank / 32) {
            if (lanes.lane == 0)
                before = total;
            else
                before = op(total, before);
        }
        total = op(total, totals[warp]);
    }
    return before;
}

template <class T, int Count, class Op> __device__ T reduce_items(const T (&items)[Count], Op op)
{
    T total = items[0];
#pragma unroll
    for (int i = 1; i < Count; i++)
        total = op(total, items[i]);
    return total;
}

} // namespace clport::parallel
