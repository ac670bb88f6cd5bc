// BlockReduce and BlockScan. The choice of algorithm is a tuning hint, and changes nothing.
#pragma once

#include "../../parallel/blocks.cuh"
#include "types.cuh"

namespace cub
{

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

namespace detail
{

// What all block collectives have: their storage, which is their own unless the caller gives one.
template <class Storage, int X, int Y, int Z> class Collective
{
public:
    using TempStorage = Storage;

    __device__ Collective() : storage(own()) {}
    __device__ Collective(Storage &given) : storage(given) {}

protected:
    static constexpr int threads = X * Y * Z;
    Storage &storage;

    __device__ static int rank() { return parallel::rank_in_block<X, Y, Z>(); }

private:
    __device__ static Storage &own()
    {
        __shared__ Storage own_storage;
        return own_storage;
    }
};

template <class T, int Threads> struct ReduceStorage {
    parallel::WarpTotals<T, Threads> totals;
};

template <class T, int Threads> struct ScanStorage {
    parallel::WarpTotals<T, Threads> totals;
    parallel::Room<T> prefix;
};

} // namespace detail

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int = 0>
class BlockReduce : public detail::Collective<detail::ReduceStorage<T, X * Y * Z>, X, Y, Z>
{
    using Base = detail::Collective<detail::ReduceStorage<T, X * Y * Z>, X, Y, Z>;

public:
    using Base::Base;

    template <class Op> __device__ T Reduce(T value, Op op, int valid = X * Y * Z)
    {
        return parallel::reduce_block<Base::threads>(this->storage.totals, Base::rank(), value, op, valid);
    }
    template <int N, class Op> __device__ T Reduce(T (&items)[N], Op op)
    {
        return Reduce(parallel::reduce_items(items, op), op);
    }
    __device__ T Sum(T value, int valid = X * Y * Z) { return Reduce(value, cub::Sum(), valid); }
    template <int N> __device__ T Sum(T (&items)[N]) { return Reduce(items, cub::Sum()); }
};

// The last argument of a scan is either a T, which gets the block's total, or a functor. The first warp calls that
// with the total, and thread 0's answer comes before all items.
template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0>
class BlockScan : public detail::Collective<detail::ScanStorage<T, X * Y * Z>, X, Y, Z>
{
    using Base = detail::Collective<detail::ScanStorage<T, X * Y * Z>, X, Y, Z>;
    template <class Op> using if_operator = std::enable_if_t<!std::is_convertible_v<Op, T>>;

public:
    using Base::Base;

    template <class In, class Out, class Op, class... Last>
    __device__ void InclusiveScan(const In &in, Out &out, Op op, Last &...last)
    {
        scan<true>(in, out, op, false, T(), last...);
    }
    template <class In, class Out, class Op, class... Last, class = if_operator<Op>>
    __device__ void ExclusiveScan(const In &in, Out &out, Op op, Last &...last)
    {
        scan<false>(in, out, op, false, T(), last...);
    }
    template <class In, class Out, class Op, class... Last, class = if_operator<Op>>
    __device__ void ExclusiveScan(const In &in, Out &out, T first, Op op, Last &...last)
    {
        scan<false>(in, out, op, true, first, last...);
    }
    template <class In, class Out, class... Last> __device__ void InclusiveSum(const In &in, Out &out, Last &...last)
    {
        scan<true>(in, out, Sum(), false, T(), last...);
    }
    template <class In, class Out, class... Last> __device__ void ExclusiveSum(const In &in, Out &out, Last &...last)
    {
        scan<false>(in, out, Sum(), true, T(), last...);
    }

private:
    template <bool Inclusive, class Op, class... Last>
    __device__ void scan(T in, T &out, Op op, bool has_first, T first, Last &...last)
    {
        T items[1] = {in};
        scan<Inclusive>(items, items, op, has_first, first, last...);
        out = items[0];
    }

    template <bool Inclusive, int N, class Op, class... Last>
    __device__ void scan(const T (&in)[N], T (&out)[N], Op op, bool has_first, T first, Last &...last)
    {
        const int rank = Base::rank();
        T total;
        T before =
            parallel::scan_block<Base::threads>(this->storage.totals, rank, parallel::reduce_items(in, op), op, total);
        (hand_over(total, has_first, first, last), ...);
        if (has_first && rank == 0)
            before = first;
        else if (has_first)
            before = op(first, before);
#pragma unroll
        for (int i = 0; i < N; i++) {
            T with = in[i];
            if (i > 0 || rank > 0 || has_first)
                with = op(before, with);
            out[i] = Inclusive ? with : before;
            before = with;
        }
    }

    __device__ void hand_over(const T &total, bool &, T &, T &callers) { callers = total; }
    template <class Prefix> __device__ void hand_over(const T &total, bool &has_first, T &first, Prefix &prefix)
    {
        if (Base::rank() < 32) {
            T answer = prefix(total);
            if (Base::rank() == 0)
                this->storage.prefix[0] = answer;
        }
        __syncthreads();
        has_first = true;
        first = this->storage.prefix[0];
    }
};

} // namespace cub
