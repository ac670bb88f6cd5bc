// CUB's algorithms over a whole device. Called with no storage, each one only says how much it needs.
#pragma once

#include "../../parallel/radix.cuh"
#include "../../parallel/segments.cuh"
#include "iterators.cuh"

namespace cub
{
namespace detail
{

using parallel::ByBits;
using parallel::Index;
using parallel::OnDevice;
using thrust::detail::raw;

// Runs `work` with room for `count` values of T, however the storage is aligned.
template <class T, class Work> cudaError_t with_room(void *storage, size_t &bytes, Index count, Work work)
{
    const size_t needed = count * sizeof(T) + alignof(T);
    if (!storage) {
        bytes = needed;
        return cudaSuccess;
    }
    if (bytes < needed)
        return cudaErrorInvalidValue;
    work(reinterpret_cast<T *>(parallel::parts(reinterpret_cast<Index>(storage), alignof(T)) * alignof(T)));
    return cudaPeekAtLastError();
}

// The type that results have: the output's, if that has one.
template <class Out, class In>
using result_of =
    std::conditional_t<std::is_void_v<value_of<Out>> || std::is_same_v<value_of<Out>, thrust::detail::Anything>,
                       value_of<In>, value_of<Out>>;

// The type of running totals. Sums of small integers widen, as in C.
template <class Op, class T, class In, bool = std::is_arithmetic_v<T> && std::is_arithmetic_v<value_of<In>>>
struct Total {
    using type = T;
};
template <class Op, class T, class In>
struct Total<Op, T, In, true> : std::common_type<T, value_of<In>, std::conditional_t<std::is_same_v<Op, Sum>, int, T>> {
};

template <class T, class In, class Out, class Op>
cudaError_t reduce(void *storage, size_t &bytes, In in, Out out, Index n, Op op, T first, cudaStream_t stream)
{
    return with_room<T>(storage, bytes, OnDevice::reduce_room(n), [&](T *room) {
        const parallel::StoreAfter<Out, T, Op> sink{out, first, op};
        if (n > 0)
            OnDevice{stream}.reduce(in, n, op, sink, room);
        else
            OnDevice{stream}.each(1, sink);
    });
}

template <class T, class In, class Op, class Sink>
cudaError_t scan(void *storage, size_t &bytes, In in, Index n, Op op, Sink sink, cudaStream_t stream)
{
    return with_room<T>(storage, bytes, OnDevice::scan_room<T>(n),
                        [&](T *room) { OnDevice{stream}.scan(in, n, op, sink, room); });
}

// A scan whose last item stores a count.
template <class T, class In, class Op, class Sink>
cudaError_t scan_counting(void *storage, size_t &bytes, In in, Op op, Sink sink, cudaStream_t stream)
{
    if (storage && sink.n == 0)
        OnDevice{stream}.each(1, parallel::StoreAfter<decltype(sink.count), int, Sum>{sink.count, 0, {}});
    return scan<T>(storage, bytes, in, sink.n, op, sink, stream);
}

template <class Marks, class In, class Out, class Others, class Count>
cudaError_t split(void *storage, size_t &bytes, Marks marks, In in, Out out, Others others, Count count, Index n,
                  cudaStream_t stream)
{
    const parallel::Split<In, Out, Others, Count> sink{in, out, others, count, n};
    return scan_counting<Index>(storage, bytes, marks, parallel::AddCounts(), sink, stream);
}

template <class In, class Test> parallel::Passes<In, Test> passes(In in, Test test) { return {in, test}; }
template <class Keys> parallel::Heads<Keys, Equality> heads(Keys keys) { return {keys, {}}; }

template <class Pair, class In> struct Numbered {
    In in;

    __device__ Pair operator[](Index i) { return Pair(i, in[i]); }
};

template <class Op, class In, class Out, class T>
cudaError_t find_best(void *storage, size_t &bytes, In in, Out out, Index n, T worst, cudaStream_t stream)
{
    using Pair = value_of<Out>;
    return with_room<Pair>(storage, bytes, OnDevice::reduce_room(n), [&](Pair *room) {
        if (n > 0)
            OnDevice{stream}.reduce(Numbered<Pair, In>{in}, n, Op(), parallel::Store<Out>{out}, room);
        else
            OnDevice{stream}.each(1, parallel::StoreAfter<Out, Pair, Op>{out, Pair(1, worst), {}});
    });
}

template <class T, class From, class To, class Key>
cudaError_t sort(void *storage, size_t &bytes, From from, To to, Index n, ByBits<Key> order, cudaStream_t stream)
{
    const OnDevice on{stream};
    if constexpr (parallel::suits_radix_sort<T>)
        return with_room<Index>(storage, bytes, parallel::radix_room<T>(n),
                                [&](Index *room) { parallel::radix_sort<T>(on, from, to, n, order, room); });
    else
        return with_room<T>(storage, bytes, 2 * n, [&](T *room) {
            parallel::merge_sort(on, from, to, n, parallel::ByKey<ByBits<Key>>{order}, room);
        });
}

template <class Key, class In, class Out, class Less>
cudaError_t sort_keys(void *storage, size_t &bytes, In in, Out out, Index n, Less less, cudaStream_t stream)
{
    return sort<Key>(storage, bytes, parallel::Single<Key, In>{in}, parallel::Single<Key, Out>{out}, n, less, stream);
}

template <class Key, class Value, class Keys, class KeysOut, class Values, class ValuesOut, class Less>
cudaError_t sort_pairs(void *storage, size_t &bytes, Keys keys, KeysOut keys_out, Values values, ValuesOut values_out,
                       Index n, Less less, cudaStream_t stream)
{
    return sort<parallel::Keyed<Key, Value>>(storage, bytes, parallel::Paired<Key, Value, Keys, Values>{keys, values},
                                             parallel::Paired<Key, Value, KeysOut, ValuesOut>{keys_out, values_out}, n,
                                             less, stream);
}

// A DoubleBuffer's items end where they began.
template <bool Descending> struct RadixSort {
    template <class K>
    static cudaError_t keys(void *storage, size_t &bytes, const K *in, K *out, Index n, int begin = 0,
                            int end = 8 * sizeof(K), cudaStream_t stream = 0, bool = false)
    {
        return sort_keys<K>(storage, bytes, in, out, n, ByBits<K>(begin, end, Descending), stream);
    }
    template <class K, class... Rest>
    static cudaError_t keys(void *storage, size_t &bytes, DoubleBuffer<K> &both, Rest... rest)
    {
        return keys(storage, bytes, both.Current(), both.Current(), rest...);
    }
    template <class K, class V>
    static cudaError_t pairs(void *storage, size_t &bytes, const K *in, K *out, const V *values, V *values_out, Index n,
                             int begin = 0, int end = 8 * sizeof(K), cudaStream_t stream = 0, bool = false)
    {
        return sort_pairs<K, V>(storage, bytes, in, out, values, values_out, n, ByBits<K>(begin, end, Descending),
                                stream);
    }
    template <class K, class V, class... Rest>
    static cudaError_t pairs(void *storage, size_t &bytes, DoubleBuffer<K> &both, DoubleBuffer<V> &values, Rest... rest)
    {
        return pairs(storage, bytes, both.Current(), both.Current(), values.Current(), values.Current(), rest...);
    }
};

} // namespace detail

struct DeviceReduce {
    template <class In, class Out, class Op, class T>
    static cudaError_t Reduce(void *storage, size_t &bytes, In in, Out out, ptrdiff_t n, Op op, T first,
                              cudaStream_t stream = 0, bool = false)
    {
        return detail::reduce<typename detail::Total<Op, T, In>::type>(storage, bytes, detail::raw(in),
                                                                       detail::raw(out), n, op, first, stream);
    }
    template <class In, class Out>
    static cudaError_t Sum(void *storage, size_t &bytes, In in, Out out, ptrdiff_t n, cudaStream_t stream = 0,
                           bool = false)
    {
        return Reduce(storage, bytes, in, out, n, cub::Sum(), detail::result_of<Out, In>(), stream);
    }
    template <class In, class Out>
    static cudaError_t Min(void *storage, size_t &bytes, In in, Out out, ptrdiff_t n, cudaStream_t stream = 0,
                           bool = false)
    {
        return Reduce(storage, bytes, in, out, n, cub::Min(), Traits<detail::value_of<In>>::Max(), stream);
    }
    template <class In, class Out>
    static cudaError_t Max(void *storage, size_t &bytes, In in, Out out, ptrdiff_t n, cudaStream_t stream = 0,
                           bool = false)
    {
        return Reduce(storage, bytes, in, out, n, cub::Max(), Traits<detail::value_of<In>>::Lowest(), stream);
    }
    template <class In, class Out>
    static cudaError_t ArgMin(void *storage, size_t &bytes, In in, Out out, ptrdiff_t n, cudaStream_t stream = 0,
                              bool = false)
    {
        return detail::find_best<cub::ArgMin>(storage, bytes, detail::raw(in), detail::raw(out), n,
                                              Traits<detail::value_of<In>>::Max(), stream);
    }
    template <class In, class Out>
    static cudaError_t ArgMax(void *storage, size_t &bytes, In in, Out out, ptrdiff_t n, cudaStream_t stream = 0,
                              bool = false)
    {
        return detail::find_best<cub::ArgMax>(storage, bytes, detail::raw(in), detail::raw(out), n,
                                              Traits<detail::value_of<In>>::Lowest(), stream);
    }
    template <class Keys, class KeysOut, class Values, class Totals, class Count, class Op>
    static cudaError_t ReduceByKey(void *storage, size_t &bytes, Keys keys, KeysOut keys_out, Values values,
                                   Totals totals, Count count, Op op, ptrdiff_t n, cudaStream_t stream = 0,
                                   bool = false)
    {
        using T = detail::result_of<Totals, Values>;
        const parallel::Stretches<T, parallel::Heads<Keys, Equality>, Values> in{{keys, {}}, values};
        const parallel::StoreRuns<T, Keys, KeysOut, Totals, Count> sink{keys, keys_out, totals, count, n};
        return detail::scan_counting<parallel::Stretch<T>>(storage, bytes, in, parallel::JoinStretches<T, Op>{op}, sink,
                                                           stream);
    }
};

struct DeviceRunLengthEncode {
    template <class In, class Out, class Lengths, class Count>
    static cudaError_t Encode(void *storage, size_t &bytes, In in, Out out, Lengths lengths, Count count, ptrdiff_t n,
                              cudaStream_t stream = 0, bool = false)
    {
        return DeviceReduce::ReduceByKey(storage, bytes, in, out, ConstantInputIterator<int>(1), lengths, count, Sum(),
                                         n, stream);
    }
};

struct DeviceScan {
    template <class In, class Out, class Op>
    static cudaError_t InclusiveScan(void *storage, size_t &bytes, In in, Out out, Op op, ptrdiff_t n,
                                     cudaStream_t stream = 0, bool = false)
    {
        return detail::scan<typename detail::Total<Op, detail::value_of<In>, In>::type>(
            storage, bytes, detail::raw(in), n, op, parallel::Store<Out>{out}, stream);
    }
    template <class In, class Out, class Op, class T>
    static cudaError_t ExclusiveScan(void *storage, size_t &bytes, In in, Out out, Op op, T first, ptrdiff_t n,
                                     cudaStream_t stream = 0, bool = false)
    {
        using Total = typename detail::Total<Op, T, In>::type;
        return detail::scan<Total>(storage, bytes, detail::raw(in), n, op,
                                   parallel::StoreAfter<Out, Total, Op>{out, Total(first), op}, stream);
    }
    template <class In, class Out>
    static cudaError_t InclusiveSum(void *storage, size_t &bytes, In in, Out out, ptrdiff_t n, cudaStream_t stream = 0,
                                    bool = false)
    {
        return InclusiveScan(storage, bytes, in, out, Sum(), n, stream);
    }
    template <class In, class Out>
    static cudaError_t ExclusiveSum(void *storage, size_t &bytes, In in, Out out, ptrdiff_t n, cudaStream_t stream = 0,
                                    bool = false)
    {
        return ExclusiveScan(storage, bytes, in, out, Sum(), detail::value_of<In>(), n, stream);
    }
};

struct DeviceSelect {
    template <class In, class Flags, class Out, class Count>
    static cudaError_t Flagged(void *storage, size_t &bytes, In in, Flags flags, Out out, Count count, ptrdiff_t n,
                               cudaStream_t stream = 0, bool = false)
    {
        return detail::split(storage, bytes, detail::passes(detail::raw(flags), parallel::IsTrue()), detail::raw(in),
                             out, parallel::Nowhere(), count, n, stream);
    }
    template <class In, class Out, class Count, class Test>
    static cudaError_t If(void *storage, size_t &bytes, In in, Out out, Count count, ptrdiff_t n, Test test,
                          cudaStream_t stream = 0, bool = false)
    {
        return detail::split(storage, bytes, detail::passes(detail::raw(in), test), detail::raw(in), out,
                             parallel::Nowhere(), count, n, stream);
    }
    template <class In, class Out, class Count>
    static cudaError_t Unique(void *storage, size_t &bytes, In in, Out out, Count count, ptrdiff_t n,
                              cudaStream_t stream = 0, bool = false)
    {
        return detail::split(storage, bytes, detail::heads(detail::raw(in)), detail::raw(in), out, parallel::Nowhere(),
                             count, n, stream);
    }
};

struct DeviceRadixSort {
    template <class... All> static cudaError_t SortKeys(void *storage, All &&...all)
    {
        return detail::RadixSort<false>::keys(storage, all...);
    }
    template <class... All> static cudaError_t SortPairs(void *storage, All &&...all)
    {
        return detail::RadixSort<false>::pairs(storage, all...);
    }
    template <class... All> static cudaError_t SortKeysDescending(void *storage, All &&...all)
    {
        return detail::RadixSort<true>::keys(storage, all...);
    }
    template <class... All> static cudaError_t SortPairsDescending(void *storage, All &&...all)
    {
        return detail::RadixSort<true>::pairs(storage, all...);
    }
};

} // namespace cub
