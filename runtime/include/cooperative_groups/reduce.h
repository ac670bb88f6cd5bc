// Reductions over a cooperative group, and their operators.
#if !defined(CLPORT_COOPERATIVE_GROUPS_REDUCE_H) && __cplusplus >= 201703L
#define CLPORT_COOPERATIVE_GROUPS_REDUCE_H

#include "scan.h"

namespace cooperative_groups
{
namespace detail
{

// Whether a warp function does this reduction in one step.
template <class T, class Op>
constexpr bool is_built_in =
    (std::is_same_v<T, int> || std::is_same_v<T, unsigned>) &&
    (std::is_same_v<Op, plus<T>> || std::is_same_v<Op, less<T>> || std::is_same_v<Op, greater<T>>);

template <class T> __device__ T reduce_lanes(unsigned mask, T value, plus<T>) { return __reduce_add_sync(mask, value); }
template <class T> __device__ T reduce_lanes(unsigned mask, T value, less<T>) { return __reduce_min_sync(mask, value); }
template <class T> __device__ T reduce_lanes(unsigned mask, T value, greater<T>)
{
    return __reduce_max_sync(mask, value);
}

} // namespace detail

template <unsigned Size, class T, class Op> __device__ auto reduce(detail::tile<Size> tile, T given, Op op)
{
    std::decay_t<decltype(op(given, given))> value = given;
    if constexpr (Size > 32) {
        const auto *parts = tile.gather(reduce(detail::tile<32>(), value, op), 0);
        value = parts[0];
        for (unsigned warp = 1; warp < Size / 32; warp++)
            value = op(value, parts[warp]);
    } else if constexpr (Size == 32 && detail::is_built_in<decltype(value), Op>) {
        value = detail::reduce_lanes(0xffffffffu, value, op);
    } else {
        for (unsigned bit = Size / 2; bit > 0; bit /= 2)
            value = op(value, tile.shfl_xor(value, bit));
    }
    return value;
}

template <class T, class Op> __device__ auto reduce(coalesced_group group, T value, Op op)
{
    if constexpr (detail::is_built_in<T, Op>)
        return detail::reduce_lanes(group.mask, value, op);
    else
        return group.shfl(inclusive_scan(group, value, op), group.size() - 1);
}

} // namespace cooperative_groups

#endif
