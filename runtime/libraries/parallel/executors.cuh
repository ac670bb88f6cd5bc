// The steps from which Thrust's and CUB's algorithms are made, on a device and in one thread.
//
//   each(n, step)                   step(i) for every i below n
//   assign(in, n, out)              out[i] = in[i] for every i below n
//   reduce<T>(in, n, op, sink)      sink(0, total), for n above 0. op must commute.
//   scan<T>(in, n, op, sink)        sink(i, total before i, total with i). At 0 the first total means nothing.
//
// The last two take room for reduce_room(n) or scan_room<T>(n) values of T. No block waits for another, which OpenCL
// does not promise to work.
#pragma once

#include <stddef.h>

#include "blocks.cuh"

namespace clport::parallel
{

using Index = ptrdiff_t;

constexpr int block_threads = 256;
// How many loads a thread starts before it waits for one. A GPU needs several to fill its memory's bus.
constexpr int loads_at_once = 8;
constexpr int most_reducing_blocks = 2048;

// A block scans a tile, and each thread a run of it. Runs of odd length start in different banks of shared memory.
// The tiles of the largest type stay within the 32 KB that every device has.
template <class T> constexpr int run_items = sizeof(T) <= 4 ? 15 : sizeof(T) <= 24 ? (72 / sizeof(T) - 1) | 1 : 1;
template <class T> constexpr int tile_items = block_threads * run_items<T>;
template <class T> using Tile = Room<T, (run_items<T> > 1 ? tile_items<T> : 1)>;

__host__ __device__ constexpr Index parts(Index n, Index size) { return (n + size - 1) / size; }
template <class T> __host__ __device__ constexpr T least(T a, T b) { return b < a ? b : a; }

template <class Step> __global__ void __launch_bounds__(block_threads) each_index(Index n, Step step)
{
    const Index i = (Index)blockIdx.x * block_threads + threadIdx.x;
    if (i < n)
        step(i);
}

// Each thread reads its four items before it writes one, which a compiler may not arrange by itself.
template <class In, class Out> __global__ void __launch_bounds__(block_threads) assign_items(In in, Index n, Out out)
{
    Index i = (Index)blockIdx.x * 4 * block_threads + threadIdx.x;
    if constexpr (std::is_trivially_copy_constructible_v<std::decay_t<decltype(in[i])>>) {
        if (i + 3 * block_threads < n) {
            auto first = in[i], second = in[i + block_threads];
            auto third = in[i + 2 * block_threads], fourth = in[i + 3 * block_threads];
            out[i] = first;
            out[i + block_threads] = second;
            out[i + 2 * block_threads] = third;
            out[i + 3 * block_threads] = fourth;
            return;
        }
    }
    for (int k = 0; k < 4 && i < n; k++, i += block_threads)
        out[i] = in[i];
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
        for (i += stride; i + (loads_at_once - 1) * stride < n; i += loads_at_once * stride) {
#pragma unroll
            for (int k = 0; k < loads_at_once; k++)
                total = op(total, in[i + k * stride]);
        }
        for (; i < n; i += stride)
            total = op(total, in[i]);
    }
    total = reduce_block<block_threads>(totals, threadIdx.x, total, op, (int)least<Index>(n - start, block_threads));
    if (threadIdx.x == 0)
        sink(blockIdx.x, total);
}

// Gives each thread its run of the `count` items from `start`. Neighbouring threads read neighbouring items, and pass
// them on through `tile`. Past the end the last item repeats, so that an op sees only real values.
template <class T, int Run, class Tile, class In>
__device__ void load_runs(T (&items)[Run], Tile &tile, In &in, Index start, int count)
{
#pragma unroll
    for (int k = 0; k < Run; k++)
        items[k] = in[start + min(k * block_threads + (int)threadIdx.x, count - 1)];
    if constexpr (Run > 1) {
#pragma unroll
        for (int k = 0; k < Run; k++)
            tile[k * block_threads + threadIdx.x] = items[k];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < Run; k++)
            items[k] = tile[threadIdx.x * Run + k];
    }
}

// It starts from the end, so that the cache holds the tiles which scan_tiles reads first.
template <class T, class In, class Op>
__global__ void __launch_bounds__(block_threads) total_tiles(In in, Op op, T *tiles)
{
    __shared__ Tile<T> tile;
    __shared__ WarpTotals<T, block_threads> totals;
    const Index number = gridDim.x - 1 - blockIdx.x;
    T items[run_items<T>];
    load_runs(items, tile, in, number * tile_items<T>, tile_items<T>);
    T total = reduce_block<block_threads>(totals, threadIdx.x, reduce_items(items, op), op, block_threads);
    if (threadIdx.x == 0)
        tiles[number] = total;
}

// `tiles` has the total up to the end of each tile but the last.
template <class T, class In, class Op, class Sink>
__global__ void __launch_bounds__(block_threads) scan_tiles(In in, Index n, Op op, const T *tiles, Sink sink)
{
    constexpr int run = run_items<T>;
    __shared__ Tile<T> tile;
    __shared__ WarpTotals<T, block_threads> totals;
    const Index start = (Index)blockIdx.x * tile_items<T>;
    const int count = least<Index>(n - start, tile_items<T>), rank = threadIdx.x;
    T items[run];
    load_runs(items, tile, in, start, count);
    T total;
    T before = scan_block<block_threads>(totals, rank, reduce_items(items, op), op, total);
    if (blockIdx.x > 0) {
        T earlier = tiles[blockIdx.x - 1];
        if (rank == 0)
            before = earlier;
        else
            before = op(earlier, before);
    }
    T with = items[0];
    if (start + rank > 0)
        with = op(before, items[0]);

    if constexpr (run == 1) {
        if (rank < count)
            sink(start + rank, before, with);
    } else {
        tile[rank * run] = with;
#pragma unroll
        for (int k = 1; k < run; k++) {
            with = op(with, items[k]);
            tile[rank * run + k] = with;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < run; k++) {
            const int i = k * block_threads + rank;
            if (i > 0)
                before = tile[i - 1];
            with = tile[i];
            if (i < count)
                sink(start + i, before, with);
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

    static Index reduce_room(Index n)
    {
        return least<Index>(parts(n, block_threads * loads_at_once), most_reducing_blocks);
    }
    template <class T> static Index scan_room(Index n)
    {
        return n > tile_items<T> ? n / tile_items<T> + scan_room<T>(n / tile_items<T>) : 0;
    }

    template <class Step> void each(Index n, Step step) const
    {
        if (n > 0)
            each_index<<<parts(n, block_threads), block_threads, 0, stream>>>(n, step);
    }

    template <class In, class Out> void assign(In in, Index n, Out out) const
    {
        if (n > 0)
            assign_items<<<parts(n, 4 * block_threads), block_threads, 0, stream>>>(in, n, out);
    }

    template <class T, class In, class Op, class Sink> void reduce(In in, Index n, Op op, Sink sink, T *room) const
    {
        const Index blocks = reduce_room(n);
        reduce_strides<T><<<blocks, block_threads, 0, stream>>>(in, n, op, Store<T *>{room});
        reduce_strides<T><<<1, block_threads, 0, stream>>>(room, blocks, op, sink);
    }

    template <class T, class In, class Op, class Sink> void scan(In in, Index n, Op op, Sink sink, T *room) const
    {
        const Index tiles = parts(n, tile_items<T>);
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

    template <class In, class Out> __host__ __device__ void assign(In in, Index n, Out out) const
    {
        for (Index i = 0; i < n; i++)
            out[i] = in[i];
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
