// The algorithms that give one answer about a range.
#pragma once

#include "maps.h"

namespace thrust
{
namespace detail
{

// Where a test first holds is the least of these.
template <class Marks> struct PlaceIf {
    Marks marks;
    Index n;

    __host__ __device__ Index operator[](Index i) { return marks[i] ? i : n; }
};

template <class On, class Marks> __host__ __device__ Index first_marked(On on, Marks marks, Index n)
{
    return on.reduce(PlaceIf<Marks>{marks, n}, n, n, minimum<Index>());
}

template <class T> struct Placed {
    T value;
    Index place;
};

template <class In> struct WithPlaces {
    In in;

    __host__ __device__ Placed<value_of<In>> operator[](Index i) { return {in[i], i}; }
};

// The least or the greatest, and the first of equals. A negative place stands for no item.
template <class Less, bool Greatest> struct Better {
    Less less;

    template <class T> __host__ __device__ Placed<T> operator()(Placed<T> a, Placed<T> b)
    {
        if (b.place < a.place)
            thrust::swap(a, b);
        return a.place < 0 || (Greatest ? less(a.value, b.value) : less(b.value, a.value)) ? b : a;
    }
};

template <bool Greatest, class On, class In, class Less>
__host__ __device__ In best(On on, In first, In last, Less less)
{
    const Placed<value_of<In>> none{{}, -1};
    return first == last
               ? last
               : first + on.reduce(WithPlaces<raw_of<In>>{raw(first)}, last - first, none, Better<Less, Greatest>{less})
                             .place;
}

} // namespace detail

CLPORT_THRUST_ALGORITHM(class In, class T = detail::value_of<In>, class Op = plus<T>)
T reduce(On on, In first, In last, T start = T(), Op op = Op())
{
    return on.reduce(detail::raw(first), last - first, start, op);
}
CLPORT_THRUST_ALGORITHM(class In, class F, class T, class Op)
T transform_reduce(On on, In first, In last, F function, T start, Op op)
{
    return on.reduce(detail::results(function, first), last - first, start, op);
}
CLPORT_THRUST_ALGORITHM(class A, class B, class T, class Add = plus<T>, class Multiply = multiplies<T>)
T inner_product(On on, A first, A last, B second, T start, Add add = Add(), Multiply multiply = Multiply())
{
    return on.reduce(detail::results(multiply, first, second), last - first, start, add);
}

CLPORT_THRUST_ALGORITHM(class In, class Test) ptrdiff_t count_if(On on, In first, In last, Test test)
{
    return on.reduce(detail::parallel::Passes<detail::raw_of<In>, Test>{detail::raw(first), test}, last - first,
                     ptrdiff_t(0), plus<ptrdiff_t>());
}
CLPORT_THRUST_ALGORITHM(class In, class T) ptrdiff_t count(On on, In first, In last, T value)
{
    return thrust::count_if(on, first, last, detail::Equals<T>{value});
}

CLPORT_THRUST_ALGORITHM(class In, class Test) In find_if(On on, In first, In last, Test test)
{
    return first + detail::first_marked(on, detail::results(test, first), last - first);
}
CLPORT_THRUST_ALGORITHM(class In, class Test) In find_if_not(On on, In first, In last, Test test)
{
    return thrust::find_if(on, first, last, thrust::not_fn(test));
}
CLPORT_THRUST_ALGORITHM(class In, class T) In find(On on, In first, In last, T value)
{
    return thrust::find_if(on, first, last, detail::Equals<T>{value});
}
CLPORT_THRUST_ALGORITHM(class In, class Test) bool any_of(On on, In first, In last, Test test)
{
    return thrust::find_if(on, first, last, test) != last;
}
CLPORT_THRUST_ALGORITHM(class In, class Test) bool none_of(On on, In first, In last, Test test)
{
    return thrust::find_if(on, first, last, test) == last;
}
CLPORT_THRUST_ALGORITHM(class In, class Test) bool all_of(On on, In first, In last, Test test)
{
    return thrust::find_if_not(on, first, last, test) == last;
}

CLPORT_THRUST_ALGORITHM(class A, class B, class Same = equal_to<>)
pair<A, B> mismatch(On on, A first, A last, B second, Same same = Same())
{
    const ptrdiff_t place =
        detail::first_marked(on, detail::results(thrust::not_fn(same), first, second), last - first);
    return {first + place, second + place};
}
CLPORT_THRUST_ALGORITHM(class A, class B, class Same = equal_to<>)
bool equal(On on, A first, A last, B second, Same same = Same())
{
    return thrust::mismatch(on, first, last, second, same).first == last;
}

CLPORT_THRUST_ALGORITHM(class In, class Less = less<detail::value_of<In>>)
In is_sorted_until(On on, In first, In last, Less less = Less())
{
    return first == last
               ? last
               : first + 1 + detail::first_marked(on, detail::results(less, first + 1, first), last - first - 1);
}
CLPORT_THRUST_ALGORITHM(class In, class Less = less<detail::value_of<In>>)
bool is_sorted(On on, In first, In last, Less less = Less())
{
    return thrust::is_sorted_until(on, first, last, less) == last;
}

CLPORT_THRUST_ALGORITHM(class In, class Less = less<detail::value_of<In>>)
In min_element(On on, In first, In last, Less less = Less()) { return detail::best<false>(on, first, last, less); }
CLPORT_THRUST_ALGORITHM(class In, class Less = less<detail::value_of<In>>)
In max_element(On on, In first, In last, Less less = Less()) { return detail::best<true>(on, first, last, less); }
CLPORT_THRUST_ALGORITHM(class In, class Less = less<detail::value_of<In>>)
pair<In, In> minmax_element(On on, In first, In last, Less less = Less())
{
    return {thrust::min_element(on, first, last, less), thrust::max_element(on, first, last, less)};
}

CLPORT_THRUST_CHOOSING(reduce)
CLPORT_THRUST_CHOOSING(transform_reduce)
CLPORT_THRUST_CHOOSING(inner_product)
CLPORT_THRUST_CHOOSING(count)
CLPORT_THRUST_CHOOSING(count_if)
CLPORT_THRUST_CHOOSING(find)
CLPORT_THRUST_CHOOSING(find_if)
CLPORT_THRUST_CHOOSING(find_if_not)
CLPORT_THRUST_CHOOSING(any_of)
CLPORT_THRUST_CHOOSING(none_of)
CLPORT_THRUST_CHOOSING(all_of)
CLPORT_THRUST_CHOOSING(mismatch)
CLPORT_THRUST_CHOOSING(equal)
CLPORT_THRUST_CHOOSING(is_sorted)
CLPORT_THRUST_CHOOSING(is_sorted_until)
CLPORT_THRUST_CHOOSING(min_element)
CLPORT_THRUST_CHOOSING(max_element)
CLPORT_THRUST_CHOOSING(minmax_element)

} // namespace thrust
