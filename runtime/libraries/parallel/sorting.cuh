// A stable merge sort. Each thread sorts a short run, and then makes as short a piece of each merge.
#pragma once

#include "executors.cuh"

namespace clport::parallel
{

constexpr int piece_items = 8;

template <class Key, class Value> struct Keyed {
    Key key;
    Value value;
};

template <class Less> struct ByKey {
    Less less;

    template <class T> __host__ __device__ bool operator()(const T &a, const T &b) { return less(a.key, b.key); }
};

// Keys and values in two ranges, seen as one range of Keyed.
template <class Key, class Value, class Keys, class Values> struct Paired {
    Keys keys;
    Values values;

    __host__ __device__ Keyed<Key, Value> get(Index i)
    {
        return {static_cast<Key>(keys[i]), static_cast<Value>(values[i])};
    }
    __host__ __device__ void set(Index i, const Keyed<Key, Value> &item)
    {
        keys[i] = item.key;
        values[i] = item.value;
    }
};

template <class Key, class Keys> struct Single {
    Keys keys;

    __host__ __device__ Key get(Index i) { return keys[i]; }
    __host__ __device__ void set(Index i, const Key &item) { keys[i] = item; }
};

template <class T, class From, class To, class Less>
__host__ __device__ void sort_by_insertion(From &from, To &to, Index start, Index end, Less &less)
{
    for (Index i = start; i < end; i++) {
        T item = from.get(i);
        Index place = i;
        for (; place > start; place--) {
            T earlier = to.get(place - 1);
            if (!less(item, earlier))
                break;
            to.set(place, earlier);
        }
        to.set(place, item);
    }
}

template <class T, class From, class Less> struct SortRuns {
    From from;
    Single<T, T *> to;
    Index n;
    Less less;

    __host__ __device__ void operator()(Index run)
    {
        sort_by_insertion<T>(from, to, run * piece_items, least<Index>((run + 1) * piece_items, n), less);
    }
};

template <class T, class Less> struct MergeRuns {
    T *from;
    T *to;
    Index n, width;
    Less less;

    __host__ __device__ void operator()(Index piece)
    {
        const Index start = piece * piece_items, left = start & -(2 * width);
        const Index middle = least(left + width, n), right = least(middle + width, n);
        // Of the items that come before this piece, find how many the left run gives.
        const Index done = start - left;
        Index low = done - least(done, right - middle), high = least(done, middle - left);
        while (low < high) {
            const Index guess = (low + high) / 2;
            if (less(from[middle + done - 1 - guess], from[left + guess]))
                high = guess;
            else
                low = guess + 1;
        }
        Index a = left + low, b = middle + done - low;
        for (Index i = start; i < least<Index>(start + piece_items, n); i++) {
            if (a == middle || (b < right && less(from[b], from[a])))
                to[i] = from[b++];
            else
                to[i] = from[a++];
        }
    }
};

template <class T, class To> struct PutSorted {
    T *from;
    To to;

    __host__ __device__ void operator()(Index i) { to.set(i, from[i]); }
};

// `room` holds 2n items.
template <class T, class Executor, class From, class To, class Less>
__host__ __device__ void merge_sort(const Executor &on, From from, To to, Index n, Less less, T *room)
{
    const Index pieces = parts(n, piece_items);
    T *sorted = room, *spare = room + n;
    on.each(pieces, SortRuns<T, From, Less>{from, {sorted}, n, less});
    for (Index width = piece_items; width < n; width *= 2) {
        on.each(pieces, MergeRuns<T, Less>{sorted, spare, n, width, less});
        T *merged = spare;
        spare = sorted;
        sorted = merged;
    }
    on.each(n, PutSorted<T, To>{sorted, to});
}

} // namespace clport::parallel
