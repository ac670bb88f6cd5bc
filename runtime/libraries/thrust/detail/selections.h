// The algorithms that keep some items, in their order.
#pragma once

#include "maps.h"

namespace thrust
{
namespace detail
{

// Gives the number chosen. Each mark is read once, before anything is written.
template <class On, class Marks, class In, class Chosen, class Others = parallel::Nowhere>
__host__ __device__ Index split(On on, Marks marks, In in, Index n, Chosen chosen, Others others = Others())
{
    if (n == 0)
        return 0;
    Buffer<On, char> known(n);
    Buffer<On, Index> count(1);
    detail::assign(on, marks, n, known.items);
    const parallel::Split<raw_of<In>, raw_of<Chosen>, raw_of<Others>, Index *> sink{raw(in), raw(chosen), raw(others),
                                                                                    count.items, n};
    on.template scan<Index>(known.items, n, parallel::AddCounts(), sink);
    return on.read(count.items);
}

template <class In, class Test> __host__ __device__ parallel::Passes<raw_of<In>, Test> passing(In in, Test test)
{
    return {raw(in), test};
}
template <class Keys, class Same> __host__ __device__ parallel::Heads<raw_of<Keys>, Same> heads(Keys keys, Same same)
{
    return {raw(keys), same};
}

} // namespace detail

CLPORT_THRUST_ALGORITHM(class In, class Stencil, class Out, class Test)
Out copy_if(On on, In first, In last, Stencil stencil, Out out, Test test)
{
    return out + detail::split(on, detail::passing(stencil, test), first, last - first, out);
}
CLPORT_THRUST_ALGORITHM(class In, class Out, class Test) Out copy_if(On on, In first, In last, Out out, Test test)
{
    return thrust::copy_if(on, first, last, first, out, test);
}

CLPORT_THRUST_ALGORITHM(class In, class Stencil, class Out, class Test)
Out remove_copy_if(On on, In first, In last, Stencil stencil, Out out, Test test)
{
    return thrust::copy_if(on, first, last, stencil, out, thrust::not_fn(test));
}
CLPORT_THRUST_ALGORITHM(class In, class Out, class Test)
Out remove_copy_if(On on, In first, In last, Out out, Test test)
{
    return thrust::remove_copy_if(on, first, last, first, out, test);
}
CLPORT_THRUST_ALGORITHM(class In, class Out, class T) Out remove_copy(On on, In first, In last, Out out, T value)
{
    return thrust::remove_copy_if(on, first, last, out, detail::Equals<T>{value});
}

CLPORT_THRUST_ALGORITHM(class It, class Stencil, class Test)
It remove_if(On on, It first, It last, Stencil stencil, Test test)
{
    detail::Snapshot<On, It> old(on, first, last - first);
    return thrust::remove_copy_if(on, old.items, old.items + (last - first), stencil, first, test);
}
CLPORT_THRUST_ALGORITHM(class It, class Test) It remove_if(On on, It first, It last, Test test)
{
    return thrust::remove_if(on, first, last, first, test);
}
CLPORT_THRUST_ALGORITHM(class It, class T) It remove(On on, It first, It last, T value)
{
    return thrust::remove_if(on, first, last, detail::Equals<T>{value});
}

CLPORT_THRUST_ALGORITHM(class In, class Out, class Same = equal_to<detail::value_of<In>>)
Out unique_copy(On on, In first, In last, Out out, Same same = Same())
{
    return out + detail::split(on, detail::heads(first, same), first, last - first, out);
}
CLPORT_THRUST_ALGORITHM(class It, class Same = equal_to<detail::value_of<It>>)
It unique(On on, It first, It last, Same same = Same())
{
    detail::Snapshot<On, It> old(on, first, last - first);
    return thrust::unique_copy(on, old.items, old.items + (last - first), first, same);
}

CLPORT_THRUST_ALGORITHM(class Keys, class In, class KeysOut, class Out, class Same = equal_to<detail::value_of<Keys>>)
pair<KeysOut, Out> unique_by_key_copy(On on, Keys first, Keys last, In values, KeysOut keys_out, Out out,
                                      Same same = Same())
{
    const ptrdiff_t kept = detail::split(on, detail::heads(first, same), thrust::make_zip_iterator(first, values),
                                         last - first, thrust::make_zip_iterator(keys_out, out));
    return {keys_out + kept, out + kept};
}
CLPORT_THRUST_ALGORITHM(class Keys, class Values, class Same = equal_to<detail::value_of<Keys>>)
pair<Keys, Values> unique_by_key(On on, Keys first, Keys last, Values values, Same same = Same())
{
    detail::Snapshot<On, Keys> keys(on, first, last - first);
    detail::Snapshot<On, Values> items(on, values, last - first);
    return thrust::unique_by_key_copy(on, keys.items, keys.items + (last - first), items.items, first, values, same);
}

CLPORT_THRUST_ALGORITHM(class In, class Stencil, class Yes, class No, class Test)
pair<Yes, No> partition_copy(On on, In first, In last, Stencil stencil, Yes yes, No no, Test test)
{
    const ptrdiff_t chosen = detail::split(on, detail::passing(stencil, test), first, last - first, yes, no);
    return {yes + chosen, no + (last - first - chosen)};
}
CLPORT_THRUST_ALGORITHM(class In, class Yes, class No, class Test)
pair<Yes, No> partition_copy(On on, In first, In last, Yes yes, No no, Test test)
{
    return thrust::partition_copy(on, first, last, first, yes, no, test);
}

CLPORT_THRUST_ALGORITHM(class It, class Stencil, class Test)
It stable_partition(On on, It first, It last, Stencil stencil, Test test)
{
    const ptrdiff_t n = last - first;
    detail::Snapshot<On, It> old(on, first, n);
    detail::Buffer<On, detail::value_of<It>> others(n);
    const ptrdiff_t chosen = detail::split(on, detail::passing(stencil, test), old.items, n, first, others.items);
    detail::store(on, others.items, n - chosen, first + chosen);
    return first + chosen;
}
CLPORT_THRUST_ALGORITHM(class It, class Test) It stable_partition(On on, It first, It last, Test test)
{
    return thrust::stable_partition(on, first, last, first, test);
}
CLPORT_THRUST_ALGORITHM(class It, class... Rest) It partition(On on, It first, It last, Rest... rest)
{
    return thrust::stable_partition(on, first, last, rest...);
}

CLPORT_THRUST_CHOOSING(copy_if)
CLPORT_THRUST_CHOOSING(remove_copy_if)
CLPORT_THRUST_CHOOSING(remove_copy)
CLPORT_THRUST_CHOOSING(remove_if)
CLPORT_THRUST_CHOOSING(remove)
CLPORT_THRUST_CHOOSING(unique)
CLPORT_THRUST_CHOOSING(unique_copy)
CLPORT_THRUST_CHOOSING(unique_by_key)
CLPORT_THRUST_CHOOSING(unique_by_key_copy)
CLPORT_THRUST_CHOOSING(partition)
CLPORT_THRUST_CHOOSING(partition_copy)
CLPORT_THRUST_CHOOSING(stable_partition)

} // namespace thrust
