// The algorithms that treat each item by itself.
#pragma once

#include "copies.h"

namespace thrust
{
namespace detail
{

template <class In, class F> struct Visit {
    In in;
    F function;

    __host__ __device__ void operator()(Index i) { function(in[i]); }
};

// A functor's results on one range or two. Its type need not be known on the host.
template <class F, class A> struct Results {
    F function;
    A a;

    __host__ __device__ auto operator[](Index i) { return function(a[i]); }
};

template <class F, class A, class B> struct PairResults {
    F function;
    A a;
    B b;

    __host__ __device__ auto operator[](Index i) { return function(a[i], b[i]); }
};

template <class F, class A> __host__ __device__ Results<F, raw_of<A>> results(F function, A a)
{
    return {function, raw(a)};
}
template <class F, class A, class B>
__host__ __device__ PairResults<F, raw_of<A>, raw_of<B>> results(F function, A a, B b)
{
    return {function, raw(a), raw(b)};
}

template <class In, class Marks, class Out> struct AssignIf {
    In in;
    Marks marks;
    Out out;

    __host__ __device__ void operator()(Index i)
    {
        if (marks[i])
            out[i] = in[i];
    }
};

template <class On, class In, class Out> __host__ __device__ Out store(On on, In in, Index n, Out out)
{
    detail::assign(on, in, n, out);
    on.finish();
    return out + n;
}

template <class On, class In, class Marks, class Out>
__host__ __device__ Out store_if(On on, In in, Index n, Marks marks, Out out)
{
    on.each(n, AssignIf<raw_of<In>, Marks, raw_of<Out>>{raw(in), marks, raw(out)});
    on.finish();
    return out + n;
}

template <class T> struct Equals {
    T value;

    template <class U> __host__ __device__ bool operator()(const U &item) const { return item == value; }
};

template <class T> struct Progression {
    T first, step;

    __host__ __device__ T operator[](Index i) const
    {
        return first + step * static_cast<std::conditional_t<std::is_arithmetic_v<T>, T, Index>>(i);
    }
};

// One copy of a generator serves all items in one thread, and each item has its own on a device.
template <class F> struct Generated {
    F function;

    __host__ __device__ auto operator[](Index) { return function(); }
};

template <class A, class B> struct Exchange {
    A a;
    B b;

    __host__ __device__ void operator()(Index i)
    {
        value_of<A> kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
};

template <class In, class Op> struct Differences {
    In in;
    Op op;

    __host__ __device__ value_of<In> operator[](Index i)
    {
        if (i == 0)
            return in[0];
        return op(in[i], in[i - 1]);
    }
};

} // namespace detail

CLPORT_THRUST_ALGORITHM(class In, class N, class F) In for_each_n(On on, In first, N n, F function)
{
    on.each(n, detail::Visit<detail::raw_of<In>, F>{detail::raw(first), function});
    on.finish();
    return first + n;
}
CLPORT_THRUST_ALGORITHM(class In, class F) In for_each(On on, In first, In last, F function)
{
    return thrust::for_each_n(on, first, last - first, function);
}

CLPORT_THRUST_ALGORITHM(class In, class Out, class F) Out transform(On on, In first, In last, Out out, F function)
{
    return detail::store(on, detail::results(function, first), last - first, out);
}
CLPORT_THRUST_ALGORITHM(class A, class B, class Out, class F)
Out transform(On on, A first, A last, B second, Out out, F function)
{
    return detail::store(on, detail::results(function, first, second), last - first, out);
}

CLPORT_THRUST_ALGORITHM(class In, class Out, class F, class Test)
Out transform_if(On on, In first, In last, Out out, F function, Test test)
{
    return detail::store_if(on, detail::results(function, first), last - first, detail::results(test, first), out);
}
CLPORT_THRUST_ALGORITHM(class In, class Stencil, class Out, class F, class Test)
Out transform_if(On on, In first, In last, Stencil stencil, Out out, F function, Test test)
{
    return detail::store_if(on, detail::results(function, first), last - first, detail::results(test, stencil), out);
}
CLPORT_THRUST_ALGORITHM(class A, class B, class Stencil, class Out, class F, class Test)
Out transform_if(On on, A first, A last, B second, Stencil stencil, Out out, F function, Test test)
{
    return detail::store_if(on, detail::results(function, first, second), last - first, detail::results(test, stencil),
                            out);
}

CLPORT_THRUST_ALGORITHM(class Out, class N, class T) Out fill_n(On on, Out first, N n, T value)
{
    return detail::store(on, thrust::make_constant_iterator(detail::plain(static_cast<T &&>(value))), n, first);
}
CLPORT_THRUST_ALGORITHM(class Out, class T) void fill(On on, Out first, Out last, T value)
{
    thrust::fill_n(on, first, last - first, value);
}
CLPORT_THRUST_ALGORITHM(class Out, class T) void uninitialized_fill(On on, Out first, Out last, T value)
{
    static_assert(std::is_trivially_copyable_v<detail::value_of<Out>>, "clport fills raw memory only with plain data");
    thrust::fill(on, first, last, value);
}

CLPORT_THRUST_ALGORITHM(class Out, class N, class F) Out generate_n(On on, Out first, N n, F function)
{
    return detail::store(on, detail::Generated<F>{function}, n, first);
}
CLPORT_THRUST_ALGORITHM(class Out, class F) void generate(On on, Out first, Out last, F function)
{
    thrust::generate_n(on, first, last - first, function);
}

CLPORT_THRUST_ALGORITHM(class Out, class T = detail::value_of<Out>)
void sequence(On on, Out first, Out last, T start = T(0), T step = T(1))
{
    detail::store(on, detail::Progression<T>{start, step}, last - first, first);
}
CLPORT_THRUST_ALGORITHM(class Out, class F) void tabulate(On on, Out first, Out last, F function)
{
    detail::store(on, detail::results(function, counting_iterator<ptrdiff_t>(0)), last - first, first);
}

CLPORT_THRUST_ALGORITHM(class It, class Stencil, class Test, class T)
void replace_if(On on, It first, It last, Stencil stencil, Test test, T value)
{
    detail::store_if(on, constant_iterator<T>(value), last - first, detail::results(test, stencil), first);
}
CLPORT_THRUST_ALGORITHM(class It, class Test, class T) void replace_if(On on, It first, It last, Test test, T value)
{
    thrust::replace_if(on, first, last, first, test, value);
}
CLPORT_THRUST_ALGORITHM(class It, class T) void replace(On on, It first, It last, T old, T value)
{
    thrust::replace_if(on, first, last, detail::Equals<T>{old}, value);
}

CLPORT_THRUST_ALGORITHM(class Map, class In, class Out) Out gather(On on, Map first, Map last, In items, Out out)
{
    return detail::store(on, thrust::make_permutation_iterator(items, first), last - first, out);
}
CLPORT_THRUST_ALGORITHM(class Map, class Stencil, class In, class Out, class Test = detail::parallel::IsTrue)
Out gather_if(On on, Map first, Map last, Stencil stencil, In items, Out out, Test test = Test())
{
    return detail::store_if(on, thrust::make_permutation_iterator(items, first), last - first,
                            detail::results(test, stencil), out);
}
CLPORT_THRUST_ALGORITHM(class In, class Map, class Out) void scatter(On on, In first, In last, Map map, Out out)
{
    detail::store(on, first, last - first, thrust::make_permutation_iterator(out, map));
}
CLPORT_THRUST_ALGORITHM(class In, class Map, class Stencil, class Out, class Test = detail::parallel::IsTrue)
void scatter_if(On on, In first, In last, Map map, Stencil stencil, Out out, Test test = Test())
{
    detail::store_if(on, first, last - first, detail::results(test, stencil),
                     thrust::make_permutation_iterator(out, map));
}

CLPORT_THRUST_ALGORITHM(class A, class B) B swap_ranges(On on, A first, A last, B second)
{
    on.each(last - first,
            detail::Exchange<detail::raw_of<A>, detail::raw_of<B>>{detail::raw(first), detail::raw(second)});
    on.finish();
    return second + (last - first);
}
CLPORT_THRUST_ALGORITHM(class It) void reverse(On on, It first, It last)
{
    thrust::swap_ranges(on, first, first + (last - first) / 2, thrust::make_reverse_iterator(last));
}
CLPORT_THRUST_ALGORITHM(class In, class Out) Out reverse_copy(On on, In first, In last, Out out)
{
    return detail::store(on, thrust::make_reverse_iterator(last), last - first, out);
}

CLPORT_THRUST_ALGORITHM(class In, class Out, class Op = minus<detail::value_of<In>>)
Out adjacent_difference(On on, In first, In last, Out out, Op op = Op())
{
    detail::Snapshot<On, In> old(on, first, last - first);
    return detail::store(on, detail::Differences<detail::value_of<In> *, Op>{old.items, op}, last - first, out);
}

CLPORT_THRUST_CHOOSING(for_each)
CLPORT_THRUST_CHOOSING(for_each_n)
CLPORT_THRUST_CHOOSING(transform)
CLPORT_THRUST_CHOOSING(transform_if)
CLPORT_THRUST_CHOOSING(fill)
CLPORT_THRUST_CHOOSING(fill_n)
CLPORT_THRUST_CHOOSING(uninitialized_fill)
CLPORT_THRUST_CHOOSING(generate)
CLPORT_THRUST_CHOOSING(generate_n)
CLPORT_THRUST_CHOOSING(sequence)
CLPORT_THRUST_CHOOSING(tabulate)
CLPORT_THRUST_CHOOSING(replace)
CLPORT_THRUST_CHOOSING(replace_if)
CLPORT_THRUST_CHOOSING(gather)
CLPORT_THRUST_CHOOSING(gather_if)
CLPORT_THRUST_CHOOSING(scatter)
CLPORT_THRUST_CHOOSING(scatter_if)
CLPORT_THRUST_CHOOSING(swap_ranges)
CLPORT_THRUST_CHOOSING(reverse)
CLPORT_THRUST_CHOOSING(reverse_copy)
CLPORT_THRUST_CHOOSING(adjacent_difference)

} // namespace thrust
