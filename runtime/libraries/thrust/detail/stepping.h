// What all our iterators share: their arithmetic, the memory that they are in, and their form for kernels.
#pragma once

#include <iterator>

#include "tuples.h"

namespace thrust
{

struct use_default {
};
struct any_system_tag {
};
struct host_system_tag {
};
struct device_system_tag {
};

using std::iterator_traits;
using std::random_access_iterator_tag;

namespace detail
{

using Index = ptrdiff_t;

template <class It> using value_of = std::remove_cv_t<typename std::iterator_traits<It>::value_type>;
template <class It> using reference_of = typename std::iterator_traits<It>::reference;
template <class T, class Otherwise>
using unless_default = std::conditional_t<std::is_same_v<T, use_default>, Otherwise, T>;

template <class T, class = void> constexpr bool is_iterator = false;
template <class T>
constexpr bool is_iterator<T, std::void_t<typename std::iterator_traits<T>::iterator_category>> =
    !std::is_function_v<std::remove_pointer_t<T>>;
template <> inline constexpr bool is_iterator<void *> = false;

template <class T, class = void> struct System {
    using type = std::conditional_t<is_iterator<T>, host_system_tag, any_system_tag>;
};
template <class T> struct System<T, std::void_t<typename T::system_tag>> {
    using type = typename T::system_tag;
};

template <class Tag, class... T> constexpr bool any_in = (std::is_same_v<typename System<T>::type, Tag> || ...);
template <class... T>
using system_of =
    std::conditional_t<any_in<device_system_tag, T...>, device_system_tag,
                       std::conditional_t<any_in<host_system_tag, T...>, host_system_tag, any_system_tag>>;

// The same iterator over plain pointers. Functors then get plain references.
template <class It> __host__ __device__ auto raw_form(const It &it, int) -> decltype(it.raw_form())
{
    return it.raw_form();
}
template <class It> __host__ __device__ It raw_form(const It &it, long) { return it; }
template <class It> __host__ __device__ auto raw(It it) { return detail::raw_form(it, 0); }
template <class It> using raw_of = decltype(detail::raw(std::declval<It>()));

// The operators of an iterator that has at(i), step(n) and position().
template <class Self, class Value, class Reference, class Tag> struct Stepping {
    using value_type = Value;
    using reference = Reference;
    using pointer = void;
    using difference_type = Index;
    using iterator_category = std::random_access_iterator_tag;
    using system_tag = Tag;

    __host__ __device__ Reference operator*() const { return static_cast<const Self *>(this)->at(0); }
    template <class I> __host__ __device__ Reference operator[](const I &i) const
    {
        return static_cast<const Self *>(this)->at(i);
    }

    __host__ __device__ Self &operator+=(Index n)
    {
        static_cast<Self *>(this)->step(n);
        return *static_cast<Self *>(this);
    }
    __host__ __device__ Self &operator-=(Index n) { return *this += -n; }
    __host__ __device__ Self &operator++() { return *this += 1; }
    __host__ __device__ Self &operator--() { return *this += -1; }
    __host__ __device__ Self operator++(int) { return ++*this - 1; }
    __host__ __device__ Self operator--(int) { return --*this + 1; }

    __host__ __device__ friend Self operator+(Self it, Index n) { return it += n; }
    __host__ __device__ friend Self operator+(Index n, Self it) { return it += n; }
    __host__ __device__ friend Self operator-(Self it, Index n) { return it += -n; }
    __host__ __device__ friend Index operator-(const Self &a, const Self &b) { return a.position() - b.position(); }
    __host__ __device__ friend bool operator==(const Self &a, const Self &b) { return a - b == 0; }
    __host__ __device__ friend bool operator!=(const Self &a, const Self &b) { return a - b != 0; }
    __host__ __device__ friend bool operator<(const Self &a, const Self &b) { return a - b < 0; }
    __host__ __device__ friend bool operator>(const Self &a, const Self &b) { return a - b > 0; }
    __host__ __device__ friend bool operator<=(const Self &a, const Self &b) { return a - b <= 0; }
    __host__ __device__ friend bool operator>=(const Self &a, const Self &b) { return a - b >= 0; }
};

} // namespace detail

template <class It> struct iterator_value {
    using type = detail::value_of<It>;
};
template <class It> struct iterator_reference {
    using type = detail::reference_of<It>;
};
template <class It> struct iterator_difference {
    using type = typename std::iterator_traits<It>::difference_type;
};
template <class It> struct iterator_system {
    using type = detail::system_of<It>;
};

template <class It> __host__ __device__ ptrdiff_t distance(It first, It last) { return last - first; }
template <class It, class N> __host__ __device__ void advance(It &it, N n) { it += n; }
template <class It> __host__ __device__ It next(It it, ptrdiff_t n = 1) { return it + n; }
template <class It> __host__ __device__ It prev(It it, ptrdiff_t n = 1) { return it - n; }

} // namespace thrust
