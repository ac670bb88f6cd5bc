// Running totals, over a range and within runs of equal keys.
#pragma once

#include "maps.h"

namespace thrust
{
namespace detail
{

template <class T, class On, class In, class Op, class Sink>
__host__ __device__ void scan(On on, In in, Index n, Op op, Sink sink)
{
    on.template scan<T>(in, n, op, sink);
    on.finish();
}

// The heads are found first, because the results may take the keys' place.
template <class T, class On, class Keys, class Same, class Values, class Op, class Sink>
__host__ __device__ void scan_runs(On on, Keys keys, Index n, Same same, Values values, Op op, Sink sink)
{
    Buffer<On, char> heads(n);
    detail::assign(on, parallel::Heads<raw_of<Keys>, Same>{raw(keys), same}, n, heads.items);
    const parallel::Stretches<T, char *, raw_of<Values>> in{heads.items, raw(values)};
    detail::scan<parallel::Stretch<T>>(on, in, n, parallel::JoinStretches<T, Op>{op}, sink);
}

} // namespace detail

CLPORT_THRUST_ALGORITHM(class In, class Out, class Op = plus<>)
Out inclusive_scan(On on, In first, In last, Out out, Op op = Op())
{
    using namespace detail;
    detail::scan<value_of<In>>(on, raw(first), last - first, op, parallel::Store<raw_of<Out>>{raw(out)});
    return out + (last - first);
}

CLPORT_THRUST_ALGORITHM(class In, class Out, class T = detail::value_of<In>, class Op = plus<>)
Out exclusive_scan(On on, In first, In last, Out out, T start = T(), Op op = Op())
{
    using namespace detail;
    detail::scan<T>(on, raw(first), last - first, op, parallel::StoreAfter<raw_of<Out>, T, Op>{raw(out), start, op});
    return out + (last - first);
}

CLPORT_THRUST_ALGORITHM(class In, class Out, class F, class Op)
Out transform_inclusive_scan(On on, In first, In last, Out out, F function, Op op)
{
    return thrust::inclusive_scan(on, thrust::make_transform_iterator(first, function),
                                  thrust::make_transform_iterator(last, function), out, op);
}

CLPORT_THRUST_ALGORITHM(class In, class Out, class F, class T, class Op)
Out transform_exclusive_scan(On on, In first, In last, Out out, F function, T start, Op op)
{
    using namespace detail;
    detail::scan<T>(on, results(function, first), last - first, op,
                    parallel::StoreAfter<raw_of<Out>, T, Op>{raw(out), start, op});
    return out + (last - first);
}

CLPORT_THRUST_ALGORITHM(class Keys, class In, class Out, class Same = equal_to<>, class Op = plus<>)
Out inclusive_scan_by_key(On on, Keys first, Keys last, In values, Out out, Same same = Same(), Op op = Op())
{
    using namespace detail;
    detail::scan_runs<value_of<In>>(on, first, last - first, same, values, op,
                                    parallel::StoreInRun<value_of<In>, raw_of<Out>>{raw(out)});
    return out + (last - first);
}

CLPORT_THRUST_ALGORITHM(class Keys, class In, class Out, class T = detail::value_of<In>, class Same = equal_to<>,
                        class Op = plus<>)
Out exclusive_scan_by_key(On on, Keys first, Keys last, In values, Out out, T start = T(), Same same = Same(),
                          Op op = Op())
{
    using namespace detail;
    detail::scan_runs<T>(on, first, last - first, same, values, op,
                         parallel::StoreBeforeInRun<T, raw_of<Out>, Op>{raw(out), start, op});
    return out + (last - first);
}

CLPORT_THRUST_ALGORITHM(class Keys, class In, class KeysOut, class Out, class Same = equal_to<>, class Op = plus<>)
pair<KeysOut, Out> reduce_by_key(On on, Keys first, Keys last, In values, KeysOut keys_out, Out out, Same same = Same(),
                                 Op op = Op())
{
    using namespace detail;
    using T = value_of<In>;
    const Index n = last - first;
    if (n == 0)
        return {keys_out, out};
    // Programs often pass the inputs as the outputs.
    Snapshot<On, Keys> keys(on, first, n);
    Snapshot<On, In> items(on, values, n);
    Buffer<On, Index> count(1);
    const parallel::Stretches<T, parallel::Heads<value_of<Keys> *, Same>, T *> in{{keys.items, same}, items.items};
    const parallel::StoreRuns<T, value_of<Keys> *, raw_of<KeysOut>, raw_of<Out>, Index *> sink{
        keys.items, raw(keys_out), raw(out), count.items, n};
    on.template scan<parallel::Stretch<T>>(in, n, parallel::JoinStretches<T, Op>{op}, sink);
    const Index runs = on.read(count.items);
    return {keys_out + runs, out + runs};
}

CLPORT_THRUST_CHOOSING(inclusive_scan)
CLPORT_THRUST_CHOOSING(exclusive_scan)
CLPORT_THRUST_CHOOSING(transform_inclusive_scan)
CLPORT_THRUST_CHOOSING(transform_exclusive_scan)
CLPORT_THRUST_CHOOSING(inclusive_scan_by_key)
CLPORT_THRUST_CHOOSING(exclusive_scan_by_key)
CLPORT_THRUST_CHOOSING(reduce_by_key)

} // namespace thrust
