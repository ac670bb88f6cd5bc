// The iterators that compute their items, or rearrange those of others.
#pragma once

#include "pointers.h"

namespace thrust
{

template <class T, class Tag = use_default, class = use_default, class = use_default>
class counting_iterator
    : public detail::Stepping<counting_iterator<T, Tag>, T, T, detail::unless_default<Tag, any_system_tag>>
{
    T value{};

public:
    counting_iterator() = default;
    __host__ __device__ explicit counting_iterator(T value) : value(value) {}

    __host__ __device__ T base() const { return value; }
    __host__ __device__ T at(ptrdiff_t i) const { return value + i; }
    __host__ __device__ void step(ptrdiff_t n) { value += n; }
    __host__ __device__ auto position() const { return std::conditional_t<std::is_integral_v<T>, ptrdiff_t, T>(value); }
};

template <class T> class constant_iterator : public detail::Stepping<constant_iterator<T>, T, T, any_system_tag>
{
    T item{};
    ptrdiff_t index = 0;

public:
    constant_iterator() = default;
    __host__ __device__ explicit constant_iterator(const T &item, ptrdiff_t index = 0) : item(item), index(index) {}

    __host__ __device__ T value() const { return item; }
    __host__ __device__ T at(ptrdiff_t) const { return item; }
    __host__ __device__ void step(ptrdiff_t n) { index += n; }
    __host__ __device__ ptrdiff_t position() const { return index; }
};

namespace detail
{

struct Anything {
    Anything() = default;
    template <class T> __host__ __device__ Anything(const T &) {}
};

template <class F, class It>
using result_on = std::decay_t<decltype(std::declval<F &>()(std::declval<reference_of<raw_of<It>>>()))>;

template <class Given, class F, class It> struct Transformed {
    using type = Given;
};
template <class F, class It> struct Transformed<use_default, F, It> {
    using type = result_on<F, It>;
};

// Assignment for an iterator whose functor, being a lambda, has none.
template <class F> struct Held {
    F function;

    Held() = default;
    Held(const Held &) = default;
    __host__ __device__ Held(const F &function) : function(function) {}
    __host__ __device__ void operator=(const Held &other) { new (&function) F(other.function); }
};

} // namespace detail

template <class Tag = use_default>
class discard_iterator
    : public detail::Stepping<discard_iterator<Tag>, detail::Anything, detail::Anything, any_system_tag>
{
    ptrdiff_t index;

public:
    __host__ __device__ explicit discard_iterator(ptrdiff_t index = 0) : index(index) {}

    __host__ __device__ detail::Anything at(ptrdiff_t) const { return {}; }
    __host__ __device__ void step(ptrdiff_t n) { index += n; }
    __host__ __device__ ptrdiff_t position() const { return index; }
};

// Its items are values, even where the functor gives a reference.
template <class F, class It, class Reference = use_default, class Value = use_default>
class transform_iterator
    : public detail::Stepping<
          transform_iterator<F, It, Reference, Value>,
          std::decay_t<typename detail::Transformed<detail::unless_default<Value, Reference>, F, It>::type>,
          const std::decay_t<typename detail::Transformed<Reference, F, It>::type>, detail::system_of<It>>
{
    It inner;
    detail::Held<F> held;

public:
    transform_iterator() = default;
    __host__ __device__ transform_iterator(It inner, F function = F()) : inner(inner), held(function) {}

    __host__ __device__ It base() const { return inner; }
    __host__ __device__ F functor() const { return held.function; }
    __host__ __device__ std::decay_t<typename detail::Transformed<Reference, F, It>::type> at(ptrdiff_t i) const
    {
        return functor()(detail::plain(inner[i]));
    }
    __host__ __device__ void step(ptrdiff_t n) { inner += n; }
    __host__ __device__ It position() const { return inner; }
    __host__ __device__ transform_iterator<F, detail::raw_of<It>, Reference, Value> raw_form() const
    {
        return {detail::raw(inner), held.function};
    }
};

namespace detail
{

template <class F, class It> struct Transforming {
    It out;
    F function;

    template <class T> __host__ __device__ void operator=(const T &value) { *out = function(value); }
};

} // namespace detail

template <class F, class It>
class transform_output_iterator : public detail::Stepping<transform_output_iterator<F, It>, detail::Anything,
                                                          detail::Transforming<F, It>, detail::system_of<It>>
{
    It inner;
    detail::Held<F> held;

public:
    __host__ __device__ transform_output_iterator(It inner, F function) : inner(inner), held(function) {}

    __host__ __device__ It base() const { return inner; }
    __host__ __device__ detail::Transforming<F, It> at(ptrdiff_t i) const { return {inner + i, held.function}; }
    __host__ __device__ void step(ptrdiff_t n) { inner += n; }
    __host__ __device__ It position() const { return inner; }
    __host__ __device__ transform_output_iterator<F, detail::raw_of<It>> raw_form() const
    {
        return {detail::raw(inner), held.function};
    }
};

template <class It, class Map>
class permutation_iterator : public detail::Stepping<permutation_iterator<It, Map>, detail::value_of<It>,
                                                     detail::reference_of<It>, detail::system_of<It, Map>>
{
    It items;
    Map map;

public:
    permutation_iterator() = default;
    __host__ __device__ permutation_iterator(It items, Map map) : items(items), map(map) {}

    __host__ __device__ Map base() const { return map; }
    __host__ __device__ detail::reference_of<It> at(ptrdiff_t i) const { return items[static_cast<ptrdiff_t>(map[i])]; }
    __host__ __device__ void step(ptrdiff_t n) { map += n; }
    __host__ __device__ Map position() const { return map; }
    __host__ __device__ permutation_iterator<detail::raw_of<It>, detail::raw_of<Map>> raw_form() const
    {
        return {detail::raw(items), detail::raw(map)};
    }
};

template <class It>
class reverse_iterator : public detail::Stepping<reverse_iterator<It>, detail::value_of<It>, detail::reference_of<It>,
                                                 detail::system_of<It>>
{
    It after;

public:
    struct Position {
        It after;

        __host__ __device__ ptrdiff_t operator-(const Position &other) const { return other.after - after; }
    };

    reverse_iterator() = default;
    __host__ __device__ explicit reverse_iterator(It after) : after(after) {}
    template <class Other, class = std::enable_if_t<std::is_convertible_v<Other, It>>>
    __host__ __device__ reverse_iterator(const reverse_iterator<Other> &other) : after(other.base())
    {
    }

    __host__ __device__ It base() const { return after; }
    __host__ __device__ detail::reference_of<It> at(ptrdiff_t i) const { return after[-1 - i]; }
    __host__ __device__ void step(ptrdiff_t n) { after -= n; }
    __host__ __device__ Position position() const { return {after}; }
    __host__ __device__ auto raw_form() const { return reverse_iterator<detail::raw_of<It>>(detail::raw(after)); }
};

template <class Iterators> class zip_iterator;
template <class... It>
class zip_iterator<tuple<It...>>
    : public detail::Stepping<zip_iterator<tuple<It...>>, tuple<detail::value_of<It>...>,
                              tuple<std::remove_const_t<detail::reference_of<It>>...>, detail::system_of<It...>>
{
    using Places = std::index_sequence_for<It...>;
    using References = tuple<std::remove_const_t<detail::reference_of<It>>...>;
    using Raw = zip_iterator<tuple<detail::raw_of<It>...>>;
    tuple<It...> all;

    template <size_t... I> __host__ __device__ References at(ptrdiff_t i, std::index_sequence<I...>) const
    {
        return References(thrust::get<I>(all)[i]...);
    }
    template <size_t... I> __host__ __device__ void step(ptrdiff_t n, std::index_sequence<I...>)
    {
        ((thrust::get<I>(all) += n), ...);
    }
    template <size_t... I> __host__ __device__ Raw raw_form(std::index_sequence<I...>) const
    {
        return thrust::make_tuple(detail::raw(thrust::get<I>(all))...);
    }

public:
    zip_iterator() = default;
    __host__ __device__ zip_iterator(tuple<It...> all) : all(all) {}
    template <class... Other, detail::if_takes<detail::Types<It...>, Other...> = 0>
    __host__ __device__ zip_iterator(const zip_iterator<tuple<Other...>> &other) : all(other.get_iterator_tuple())
    {
    }

    __host__ __device__ const tuple<It...> &get_iterator_tuple() const { return all; }
    __host__ __device__ References at(ptrdiff_t i) const { return at(i, Places()); }
    __host__ __device__ void step(ptrdiff_t n) { step(n, Places()); }
    __host__ __device__ auto position() const { return thrust::get<0>(all); }
    __host__ __device__ Raw raw_form() const { return raw_form(Places()); }
};

template <class T> __host__ __device__ counting_iterator<T> make_counting_iterator(T first)
{
    return counting_iterator<T>(first);
}
template <class T> __host__ __device__ constant_iterator<T> make_constant_iterator(T value, ptrdiff_t index = 0)
{
    return constant_iterator<T>(value, index);
}
__host__ __device__ inline discard_iterator<> make_discard_iterator(ptrdiff_t index = 0)
{
    return discard_iterator<>(index);
}
template <class F, class It> __host__ __device__ transform_iterator<F, It> make_transform_iterator(It it, F function)
{
    return {it, function};
}
template <class F, class It>
__host__ __device__ transform_output_iterator<F, It> make_transform_output_iterator(It it, F function)
{
    return {it, function};
}
template <class It, class Map>
__host__ __device__ permutation_iterator<It, Map> make_permutation_iterator(It items, Map map)
{
    return {items, map};
}
template <class It> __host__ __device__ reverse_iterator<It> make_reverse_iterator(It after)
{
    return reverse_iterator<It>(after);
}
template <class... It> __host__ __device__ zip_iterator<tuple<It...>> make_zip_iterator(tuple<It...> all)
{
    return all;
}
template <class... It> __host__ __device__ zip_iterator<tuple<It...>> make_zip_iterator(It... all)
{
    return tuple<It...>(all...);
}

} // namespace thrust
