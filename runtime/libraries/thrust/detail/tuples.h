// Pairs and tuples that kernels can use.
#pragma once

#include <cuda_runtime.h>
#include <stddef.h>
#include <type_traits>
#include <utility>

#define THRUST_VERSION 101501
#define THRUST_MAJOR_VERSION 1
#define THRUST_MINOR_VERSION 15
#define THRUST_SUBMINOR_VERSION 1

namespace thrust
{

// With two types, it gives way to std::swap where both are found.
template <class T, class U> __host__ __device__ void swap(T &a, U &b)
{
    T kept = a;
    a = b;
    b = kept;
}

template <class A, class B> struct pair {
    using first_type = A;
    using second_type = B;
    A first;
    B second;

    __host__ __device__ pair() : first(), second() {}
    __host__ __device__ pair(const A &first, const B &second) : first(first), second(second) {}
    template <class C, class D>
    __host__ __device__ pair(const pair<C, D> &other) : first(other.first), second(other.second)
    {
    }
    template <class C, class D> pair(const std::pair<C, D> &other) : first(other.first), second(other.second) {}

    __host__ __device__ friend bool operator==(const pair &a, const pair &b)
    {
        return a.first == b.first && a.second == b.second;
    }
    __host__ __device__ friend bool operator<(const pair &a, const pair &b)
    {
        return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
    }
    __host__ __device__ friend bool operator!=(const pair &a, const pair &b) { return !(a == b); }
    __host__ __device__ friend bool operator>(const pair &a, const pair &b) { return b < a; }
    __host__ __device__ friend bool operator<=(const pair &a, const pair &b) { return !(b < a); }
    __host__ __device__ friend bool operator>=(const pair &a, const pair &b) { return !(a < b); }
};

template <class A, class B> __host__ __device__ pair<A, B> make_pair(A first, B second) { return {first, second}; }

namespace detail
{

template <size_t I, class T> struct Member {
    using type = T;
    T value;

    __host__ __device__ Member() : value() {}
    template <class U> __host__ __device__ Member(int, U &&given) : value(static_cast<U &&>(given)) {}
};

// Assigning to this one changes what it refers to.
template <size_t I, class T> struct Member<I, T &> {
    using type = T &;
    T &value;

    Member(const Member &) = default;
    __host__ __device__ Member(int, T &given) : value(given) {}
    __host__ __device__ void operator=(const Member &other) { value = other.value; }
};

template <size_t I, class T> __host__ __device__ T &member(Member<I, T> &it) { return it.value; }
template <size_t I, class T> __host__ __device__ const T &member(const Member<I, T> &it) { return it.value; }
template <size_t I, class T> Member<I, T> member_type(const Member<I, T> &);

template <class Places, class... T> struct Members;
template <size_t... I, class... T> struct Members<std::index_sequence<I...>, T...> : Member<I, T>... {
    Members() = default;
    template <class... U> __host__ __device__ Members(int, U &&...given) : Member<I, T>(0, static_cast<U &&>(given))...
    {
    }
    template <class Other> __host__ __device__ Members(const Other &other) : Member<I, T>(0, member<I>(other))... {}

    template <class Other> __host__ __device__ void take(const Other &other)
    {
        ((member<I>(*this) = member<I>(other)), ...);
    }
    template <class Other> __host__ __device__ bool equals(const Other &other) const
    {
        return ((member<I>(*this) == member<I>(other)) && ...);
    }
    template <size_t At = 0, class Other> __host__ __device__ bool precedes(const Other &other) const
    {
        if constexpr (At == sizeof...(T))
            return false;
        else
            return member<At>(*this) < member<At>(other) ||
                   (!(member<At>(other) < member<At>(*this)) && precedes<At + 1>(other));
    }
};

template <class... T> struct Types {
    template <class... U> static auto take(int) -> std::conjunction<std::is_convertible<U, T>...>;
    template <class... U> static std::false_type take(...);
};

template <class To, class... U> using if_takes = std::enable_if_t<decltype(To::template take<U...>(0))::value, int>;

} // namespace detail

template <class... T> struct tuple : detail::Members<std::index_sequence_for<T...>, T...> {
    using Base = detail::Members<std::index_sequence_for<T...>, T...>;

    tuple() = default;
    __host__ __device__ tuple(const T &...given) : Base(0, given...) {}
    template <class... U, detail::if_takes<detail::Types<T...>, const U &...> = 0>
    __host__ __device__ tuple(const tuple<U...> &other) : Base(other)
    {
    }
    template <class A, class B> __host__ __device__ tuple(const pair<A, B> &other) : Base(0, other.first, other.second)
    {
    }

    template <class... U> __host__ __device__ tuple &operator=(const tuple<U...> &other)
    {
        this->take(other);
        return *this;
    }
    template <class A, class B> __host__ __device__ tuple &operator=(const pair<A, B> &other)
    {
        return *this = tuple<A, B>(other);
    }

    template <size_t I> __host__ __device__ decltype(auto) get() { return detail::member<I>(*this); }
    template <size_t I> __host__ __device__ decltype(auto) get() const { return detail::member<I>(*this); }
};

template <size_t I, class... T> __host__ __device__ decltype(auto) get(tuple<T...> &all)
{
    return detail::member<I>(all);
}
template <size_t I, class... T> __host__ __device__ decltype(auto) get(const tuple<T...> &all)
{
    return detail::member<I>(all);
}

template <size_t I, class A, class B> __host__ __device__ auto &get(pair<A, B> &both)
{
    if constexpr (I == 0)
        return both.first;
    else
        return both.second;
}
template <size_t I, class A, class B> __host__ __device__ const auto &get(const pair<A, B> &both)
{
    return thrust::get<I>(const_cast<pair<A, B> &>(both));
}

template <class... T> __host__ __device__ tuple<T...> make_tuple(T... values) { return tuple<T...>(values...); }
template <class... T> __host__ __device__ tuple<T &...> tie(T &...places) { return tuple<T &...>(places...); }

template <class... A, class... B> __host__ __device__ bool operator==(const tuple<A...> &a, const tuple<B...> &b)
{
    return a.equals(b);
}
template <class... A, class... B> __host__ __device__ bool operator!=(const tuple<A...> &a, const tuple<B...> &b)
{
    return !a.equals(b);
}
template <class... A, class... B> __host__ __device__ bool operator<(const tuple<A...> &a, const tuple<B...> &b)
{
    return a.precedes(b);
}
template <class... A, class... B> __host__ __device__ bool operator>(const tuple<A...> &a, const tuple<B...> &b)
{
    return b.precedes(a);
}
template <class... A, class... B> __host__ __device__ bool operator<=(const tuple<A...> &a, const tuple<B...> &b)
{
    return !b.precedes(a);
}
template <class... A, class... B> __host__ __device__ bool operator>=(const tuple<A...> &a, const tuple<B...> &b)
{
    return !a.precedes(b);
}

using std::tuple_element;
using std::tuple_size;

} // namespace thrust

template <class... T> struct std::tuple_size<thrust::tuple<T...>> : std::integral_constant<size_t, sizeof...(T)> {
};
template <size_t I, class... T> struct std::tuple_element<I, thrust::tuple<T...>> {
    using type = typename decltype(thrust::detail::member_type<I>(std::declval<thrust::tuple<T...>>()))::type;
};
