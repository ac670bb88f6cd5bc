// Sorting, which is always stable, and searching and merging sorted ranges.
#pragma once

#include "maps.h"

namespace thrust
{
namespace detail
{

// 1 for the order of rising numbers, -1 for that of falling ones, and 0 for any other.
template <class Key, class Less> constexpr int direction = 0;
template <class Key> constexpr int direction<Key, less<Key>> = 1;
template <class Key> constexpr int direction<Key, less<>> = 1;
template <class Key> constexpr int direction<Key, greater<Key>> = -1;
template <class Key> constexpr int direction<Key, greater<>> = -1;

template <class T, class On, class Items, class Less>
__host__ __device__ void sort_by_merging(On on, Items items, Index n, Less less)
{
    if constexpr (std::is_same_v<On, Sequential>) {
        if (n <= 64)
            return parallel::sort_by_insertion<T>(items, items, 0, n, less);
    }
    Buffer<On, T> room(2 * n);
    parallel::merge_sort(on, items, items, n, less, room.items);
    on.finish();
}

template <class T, class Key, class Items> void sort_by_digits(Parallel on, Items items, Index n, bool descending)
{
    Buffer<Parallel, Index> room(parallel::radix_room<T>(n));
    const parallel::ByBits<Key> order(0, 8 * sizeof(Key), descending);
    parallel::radix_sort<T>({on.stream}, items, items, n, order, room.items);
    on.finish();
}

// T is the key, or the key with its value.
template <class T, class Key, class On, class Items, class Less>
__host__ __device__ void sort(On on, Items items, Index n, Less less)
{
    if constexpr (std::is_same_v<On, Parallel> && std::is_arithmetic_v<Key> && direction<Key, Less> != 0 &&
                  parallel::suits_radix_sort<T>)
        detail::sort_by_digits<T, Key>(on, items, n, direction<Key, Less> < 0);
    else if constexpr (std::is_same_v<T, Key>)
        detail::sort_by_merging<T>(on, items, n, less);
    else
        detail::sort_by_merging<T>(on, items, n, parallel::ByKey<Less>{less});
}

enum class Search { lower, upper, present };

// The answer for each wanted value.
template <Search Kind, class Sorted, class Wanted, class Less> struct Searches {
    Sorted sorted;
    Index n;
    Wanted wanted;
    Less less;

    __host__ __device__ Index operator[](Index i)
    {
        value_of<Wanted> value = wanted[i];
        Index low = 0;
        for (Index high = n; low < high;) {
            const Index middle = (low + high) / 2;
            bool is_later;
            if constexpr (Kind == Search::upper)
                is_later = !less(value, sorted[middle]);
            else
                is_later = less(sorted[middle], value);
            if (is_later)
                low = middle + 1;
            else
                high = middle;
        }
        if constexpr (Kind == Search::present)
            return low < n && !less(value, sorted[low]);
        else
            return low;
    }
};

template <Search Kind, class Sorted, class Wanted, class Less>
__host__ __device__ Searches<Kind, raw_of<Sorted>, raw_of<Wanted>, Less> searches(Sorted first, Sorted last,
                                                                                  Wanted wanted, Less less)
{
    return {raw(first), last - first, raw(wanted), less};
}

template <Search Kind, class On, class Sorted, class T, class Less>
__host__ __device__ Index search(On on, Sorted first, Sorted last, T value, Less less)
{
    const auto wanted = thrust::make_constant_iterator(detail::plain(static_cast<T &&>(value)));
    return on.reduce(detail::searches<Kind>(first, last, wanted, less), 1, Index(0), plus<Index>());
}

// An item's place in a merge is its own, plus the number of the other range's that come before it.
template <class In, class Places, class Out> struct Place {
    In in;
    Places places;
    Out out;

    __host__ __device__ void operator()(Index i) { out[i + places[i]] = in[i]; }
};

template <class On, class In, class Places, class Out>
__host__ __device__ void place(On on, In in, Index n, Places before, Out out)
{
    on.each(n, Place<raw_of<In>, Places, raw_of<Out>>{raw(in), before, raw(out)});
    on.finish();
}

} // namespace detail

CLPORT_THRUST_ALGORITHM(class It, class Less = less<detail::value_of<It>>)
void stable_sort(On on, It first, It last, Less less = Less())
{
    using namespace detail;
    using Key = value_of<It>;
    detail::sort<Key, Key>(on, parallel::Single<Key, raw_of<It>>{raw(first)}, last - first, less);
}

CLPORT_THRUST_ALGORITHM(class Keys, class Values, class Less = less<detail::value_of<Keys>>)
void stable_sort_by_key(On on, Keys first, Keys last, Values values, Less less = Less())
{
    using namespace detail;
    const parallel::Paired<value_of<Keys>, value_of<Values>, raw_of<Keys>, raw_of<Values>> items{raw(first),
                                                                                                 raw(values)};
    detail::sort<parallel::Keyed<value_of<Keys>, value_of<Values>>, value_of<Keys>>(on, items, last - first, less);
}

CLPORT_THRUST_ALGORITHM(class... All) void sort(On on, All... all) { thrust::stable_sort(on, all...); }
CLPORT_THRUST_ALGORITHM(class... All) void sort_by_key(On on, All... all) { thrust::stable_sort_by_key(on, all...); }

#define CLPORT_THRUST_SEARCH(name, Kind, Result, origin)                                                               \
    CLPORT_THRUST_ALGORITHM(class It, class T, class Less = less<>)                                                    \
    Result name(On on, It first, It last, T value, Less less = Less())                                                 \
    {                                                                                                                  \
        return origin + detail::search<detail::Search::Kind>(on, first, last, value, less);                            \
    }                                                                                                                  \
    CLPORT_THRUST_ALGORITHM(class It, class In, class Out, class Less = less<>)                                        \
    Out name(On on, It first, It last, In wanted, In end, Out out, Less less = Less())                                 \
    {                                                                                                                  \
        return detail::store(on, detail::searches<detail::Search::Kind>(first, last, wanted, less), end - wanted,      \
                             out);                                                                                     \
    }

CLPORT_THRUST_SEARCH(lower_bound, lower, It, first)
CLPORT_THRUST_SEARCH(upper_bound, upper, It, first)
CLPORT_THRUST_SEARCH(binary_search, present, bool, 0)

CLPORT_THRUST_ALGORITHM(class It, class T, class Less = less<>)
pair<It, It> equal_range(On on, It first, It last, T value, Less less = Less())
{
    return {thrust::lower_bound(on, first, last, value, less), thrust::upper_bound(on, first, last, value, less)};
}

CLPORT_THRUST_ALGORITHM(class A, class B, class Out, class Less = less<>)
Out merge(On on, A a, A a_end, B b, B b_end, Out out, Less less = Less())
{
    detail::place(on, a, a_end - a, detail::searches<detail::Search::lower>(b, b_end, a, less), out);
    detail::place(on, b, b_end - b, detail::searches<detail::Search::upper>(a, a_end, b, less), out);
    return out + (a_end - a) + (b_end - b);
}

CLPORT_THRUST_CHOOSING(sort)
CLPORT_THRUST_CHOOSING(sort_by_key)
CLPORT_THRUST_CHOOSING(stable_sort)
CLPORT_THRUST_CHOOSING(stable_sort_by_key)
CLPORT_THRUST_CHOOSING(lower_bound)
CLPORT_THRUST_CHOOSING(upper_bound)
CLPORT_THRUST_CHOOSING(binary_search)
CLPORT_THRUST_CHOOSING(equal_range)
CLPORT_THRUST_CHOOSING(merge)

} // namespace thrust
