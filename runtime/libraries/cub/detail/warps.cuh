// CUB's collectives over a warp, or over equal parts of one. None needs its storage.
#pragma once

#include "types.cuh"

namespace cub
{

__device__ inline unsigned LaneId() { return parallel::lanes_of_group<32>().lane; }

template <int Width, class T> __device__ T ShuffleIndex(T value, int source, unsigned mask)
{
    parallel::Lanes lanes = parallel::lanes_of_group<Width>();
    lanes.mask = mask;
    return lanes.from(value, source % Width);
}

template <class T, int Width = 32, int = 0> class WarpReduce
{
public:
    struct TempStorage {
    };

    __device__ WarpReduce(TempStorage &) {}

    template <class Op> __device__ T Reduce(T value, Op op, int valid = Width)
    {
        return parallel::lanes_of_group<Width>().template reduce<Width>(value, op, min(valid, Width));
    }
    __device__ T Sum(T value, int valid = Width) { return Reduce(value, cub::Sum(), valid); }

    template <class Flag, class Op> __device__ T TailSegmentedReduce(T value, Flag is_tail, Op op)
    {
        const parallel::Lanes lanes = parallel::lanes_of_group<Width>();
        return up_to_tail(lanes, value, __ballot_sync(lanes.mask, is_tail), op);
    }
    template <class Flag, class Op> __device__ T HeadSegmentedReduce(T value, Flag is_head, Op op)
    {
        const parallel::Lanes lanes = parallel::lanes_of_group<Width>();
        return up_to_tail(lanes, value, __ballot_sync(lanes.mask, is_head) >> 1, op);
    }
    template <class Flag> __device__ T TailSegmentedSum(T value, Flag is_tail)
    {
        return TailSegmentedReduce(value, is_tail, cub::Sum());
    }
    template <class Flag> __device__ T HeadSegmentedSum(T value, Flag is_head)
    {
        return HeadSegmentedReduce(value, is_head, cub::Sum());
    }

private:
    template <class Op> __device__ T up_to_tail(parallel::Lanes lanes, T value, unsigned tails, Op op)
    {
        tails = tails >> lanes.first | 1u << (Width - 1);
        return lanes.reduce<Width>(value, op, lanes.lane + __ffs(tails >> lanes.lane));
    }
};

template <class T, int Width = 32, int = 0> class WarpScan
{
    parallel::Lanes lanes;

public:
    struct TempStorage {
    };

    __device__ WarpScan(TempStorage &) : lanes(parallel::lanes_of_group<Width>()) {}

    __device__ T Broadcast(T value, unsigned source) { return lanes.from(value, source); }

    template <class Op> __device__ void InclusiveScan(T value, T &with, Op op) { with = lanes.scan<Width>(value, op); }
    template <class Op> __device__ void InclusiveScan(T value, T &with, Op op, T &total)
    {
        InclusiveScan(value, with, op);
        total = Broadcast(with, Width - 1);
    }

    template <class Op> __device__ void Scan(T value, T &with, T &before, Op op)
    {
        InclusiveScan(value, with, op);
        before = lanes.previous(with);
    }
    template <class Op> __device__ void Scan(T value, T &with, T &before, T first, Op op)
    {
        Scan(value, with, before, op);
        with = op(first, with);
        before = after(first, before, op);
    }

    template <class Op> __device__ void ExclusiveScan(T value, T &before, Op op)
    {
        before = lanes.previous(lanes.scan<Width>(value, op));
    }
    template <class Op> __device__ void ExclusiveScan(T value, T &before, Op op, T &total)
    {
        InclusiveScan(value, value, op, total);
        before = lanes.previous(value);
    }
    template <class Op> __device__ void ExclusiveScan(T value, T &before, T first, Op op)
    {
        ExclusiveScan(value, value, op);
        before = after(first, value, op);
    }
    template <class Op> __device__ void ExclusiveScan(T value, T &before, T first, Op op, T &total)
    {
        ExclusiveScan(value, value, op, total);
        before = after(first, value, op);
    }

    __device__ void InclusiveSum(T value, T &with) { InclusiveScan(value, with, Sum()); }
    __device__ void InclusiveSum(T value, T &with, T &total) { InclusiveScan(value, with, Sum(), total); }
    __device__ void ExclusiveSum(T value, T &before) { ExclusiveScan(value, before, T(), Sum()); }
    __device__ void ExclusiveSum(T value, T &before, T &total) { ExclusiveScan(value, before, T(), Sum(), total); }

private:
    template <class Op> __device__ T after(T first, T before, Op op)
    {
        if (lanes.lane > 0)
            first = op(first, before);
        return first;
    }
};

} // namespace cub
