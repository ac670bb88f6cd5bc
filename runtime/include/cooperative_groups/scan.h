// Scans over a cooperative group, and the operators that they share with the reductions.
#if !defined(CLPORT_COOPERATIVE_GROUPS_SCAN_H) && __cplusplus >= 201703L
#define CLPORT_COOPERATIVE_GROUPS_SCAN_H

#include "../cooperative_groups.h"

namespace cooperative_groups
{

template <class T> struct plus {
    __device__ T operator()(T a, T b) const { return a + b; }
};
template <class T> struct less {
    __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
template <class T> struct greater {
    __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
template <class T> struct bit_and {
    __device__ T operator()(T a, T b) const { return a & b; }
};
template <class T> struct bit_or {
    __device__ T operator()(T a, T b) const { return a | b; }
};
template <class T> struct bit_xor {
    __device__ T operator()(T a, T b) const { return a ^ b; }
};

namespace detail
{

template <unsigned Most, class Group, class T, class Op> __device__ T scan_lanes(Group group, T value, Op op)
{
    const unsigned rank = group.thread_rank();
    for (unsigned distance = 1; distance < Most; distance *= 2) {
        const T below = group.shfl_up(value, distance);
        if (rank >= distance)
            value = op(value, below);
    }
    return value;
}

} // namespace detail

template <class T, class Op = plus<T>> __device__ auto inclusive_scan(coalesced_group group, T value, Op op = Op())
{
    return detail::scan_lanes<32>(group, std::decay_t<decltype(op(value, value))>(value), op);
}

template <unsigned Size, class T, class Op = plus<T>>
__device__ auto inclusive_scan(detail::tile<Size> tile, T given, Op op = Op())
{
    constexpr unsigned LANES = Size < 32 ? Size : 32;
    auto value = detail::scan_lanes<LANES>(detail::tile<LANES>(), std::decay_t<decltype(op(given, given))>(given), op);
    if constexpr (Size > 32) {
        const auto *totals = tile.gather(value, 31);
        for (unsigned warp = 0; warp < tile.thread_rank() / 32; warp++)
            value = op(value, totals[warp]);
    }
    return value;
}

// The first thread gets a value of all zeros.
template <class T, class Op = plus<T>> __device__ auto exclusive_scan(coalesced_group group, T value, Op op = Op())
{
    const auto below = group.shfl_up(inclusive_scan(group, value, op), 1);
    return group.thread_rank() ? below : decltype(below){};
}

template <unsigned Size, class T, class Op = plus<T>>
__device__ auto exclusive_scan(detail::tile<Size> tile, T given, Op op = Op())
{
    const auto value = inclusive_scan(tile, given, op);
    auto below = detail::tile<(Size < 32 ? Size : 32)>::shfl_up(value, 1);
    const unsigned rank = tile.thread_rank();
    if constexpr (Size > 32) {
        const auto *lasts = tile.gather(value, 31);
        if (rank % 32 == 0 && rank)
            below = lasts[rank / 32 - 1];
    }
    return rank ? below : decltype(below){};
}

} // namespace cooperative_groups

#endif
