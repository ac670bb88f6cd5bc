// The three steps from which Thrust's and CUB's algorithms are made, on a device and in one thread.
//
//   each(n, step)                   step(i) for every i below n
//   reduce<T>(in, n, op, sink)      sink(0, total), for n above 0. op must commute.
//   scan<T>(in, n, op, sink)        sink(i, total before i, total with i). At 0 the first total means nothing.
//
// The last two take room for reduce_room(n) or scan_room(n) values of T. No block waits for another, which OpenCL
// does not promise to work.
#pragma once

#include <stddef.h>

#include "blocks.cuh"

namespace clport::parallel
{

using Index = ptrdiff_t;

constexpr int block_threads = 256;
constexpr int thread_items = 8;
constexpr int tile_items = block_threads * thread_items;
constexpr int most_reducing_blocks = 2048;

__host__ __device__ constexpr Index parts(Index n, Index size) { return (n + size - 1) / size; }
template <class T> __host__ __device__ constexpr T least(T a, T b) { return b < a ? b : a; }

template <class Step> __global__ void __launch_bounds__(block_threads) each_index(Index n, Step step)
{
    const Index i = (Index)blockIdx.x * block_threads + threadIdx.x;
    if (i < n)
        step(i);
}

template <class T, class In, class Op, class Sink>
__global__ void __launch_bounds__(block_threads) reduce_strides(In in, Index n, Op op, Sink sink)
{
    __shared__ WarpTotals<T, block_threads> totals;
    const Index start = (Index)blockIdx.x * block_threads, stride = (Index)gridDim.x * block_threads;
    Index i = start + threadIdx.x;
    T total;
    if (i < n) {
        total = in[i];
#pragma unroll 4
        for (i += stride; i < n; i += stride)
            total = op(total, in[i]);
    }
    total = reduce_block<block_threads>(totals, threadIdx.x, total, op, (int)least<Index>(n - start, block_threads));
    if (threadIdx.x == 0)
        sink(blockIdx.x, total);
}

template <class T, class In, class Op>
__global__ void __launch_bounds__(block_threads) total_tiles(In in, Op op, T *tiles)
{
    __shared__ WarpTotals<T, block_threads> totals;
    const Index start = (Index)blockIdx.x * tile_items + threadIdx.x * thread_items;
    T total = in[start];
#pragma unroll
    for (int k = 1; k < thread_items; k++) {
        T item = in[start + k];
        total = op(total, item);
    }
    total = reduce_block<block_threads>(totals, threadIdx.x, total, op, block_threads);
    if (threadIdx.x == 0)
        tiles[blockIdx.x] = total;
}

// `tiles` has the total up to the end of each tile but the last.
template <class T, class In, class Op, class Sink>
__global__ void __launch_bounds__(block_threads) scan_tiles(In in, Index n, Op op, const T *tiles, Sink sink)
{
    __shared__ WarpTotals<T, block_threads> totals;
    const Index start = (Index)blockIdx.x * tile_items + threadIdx.x * thread_items;
    // Past the end the last item repeats, so that op sees only real values.
    T items[thread_items];
#pragma unroll
    for (int k = 0; k < thread_items; k++)
        items[k] = in[least<Index>(start + k, n - 1)];
    T total;
    T before = scan_block<block_threads>(totals, threadIdx.x, reduce_items(items, op), op, total);
    if (blockIdx.x > 0) {
        T earlier = tiles[blockIdx.x - 1];
        if (threadIdx.x == 0)
            before = earlier;
        else
            before = op(earlier, before);
    }
#pragma unroll
    for (int k = 0; k < thread_items; k++) {
        if (start + k < n) {
            T with = items[k];
            if (start + k > 0)
                with = op(before, items[k]);
            sink(start + k, before, with);
            before = with;
        }
    }
}

// The sink that stores totals as they are.
template <class Out> struct Store {
    Out out;

    template <class T> __host__ __device__ void operator()(Index i, const T &total) { out[i] = total; }
    template <class T> __host__ __device__ void operator()(Index i, const T &, const T &with) { out[i] = with; }
};

// The sink that puts a first value before all others.
template <class Out, class T, class Op> struct StoreAfter {
    Out out;
    T first;
    Op op;

    __host__ __device__ void operator()(Index i) { out[i] = first; }
    __host__ __device__ void operator()(Index i, T total) { out[i] = static_cast<T>(op(first, total)); }
    __host__ __device__ void operator()(Index i, T before, const T &)
    {
        if (i == 0)
            out[i] = first;
        else
            out[i] = static_cast<T>(op(first, before));
    }
};

struct OnDevice {
    cudaStream_t stream = nullptr;

    static Index reduce_room(Index n) { return least<Index>(parts(n, tile_items), most_reducing_blocks); }
    static Index scan_room(Index n) { return n > tile_items ? n / tile_items + scan_room(n / tile_items) : 0; }

    template <class Step> void each(Index n, Step step) const
    {
        if (n > 0)
            each_index<<<parts(n, block_threads), block_threads, 0, stream>>>(n, step);
    }

    template <class T, class In, class Op, class Sink> void reduce(In in, Index n, Op op, Sink sink, T *room) const
    {
        const Index blocks = reduce_room(n);
        reduce_strides<T><<<blocks, block_threads, 0, stream>>>(in, n, op, Store<T *>{room});
        reduce_strides<T><<<1, block_threads, 0, stream>>>(room, blocks, op, sink);
    }

    template <class T, class In, class Op, class Sink> void scan(In in, Index n, Op op, Sink sink, T *room) const
    {
        const Index tiles = parts(n, tile_items);
        if (tiles > 1) {
            total_tiles<<<tiles - 1, block_threads, 0, stream>>>(in, op, room);
            scan<T>(room, tiles - 1, op, Store<T *>{room}, room + tiles - 1);
        }
        if (tiles > 0)
            scan_tiles<T><<<tiles, block_threads, 0, stream>>>(in, n, op, room, sink);
    }
};

struct InOneThread {
    template <class Step> __host__ __device__ void each(Index n, Step step) const
    {
        for (Index i = 0; i < n; i++)
            step(i);
    }

    template <class T, class In, class Op, class Sink>
    __host__ __device__ void scan(In in, Index n, Op op, Sink sink) const
    {
        if (n <= 0)
            return;
        T before = in[0];
        sink(0, before, before);
        for (Index i = 1; i < n; i++) {
            T item = in[i];
            T with = op(before, item);
            sink(i, before, with);
            before = with;
        }
    }
};

} // namespace clport::parallel
