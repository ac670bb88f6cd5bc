// Function objects, and the placeholders from which expressions make more.
#pragma once

#include "tuples.h"

namespace thrust
{

template <class A, class R> struct unary_function {
    using argument_type = A;
    using result_type = R;
};

template <class A, class B, class R> struct binary_function {
    using first_argument_type = A;
    using second_argument_type = B;
    using result_type = R;
};

// clang-format off
#define CLPORT_THRUST_UNARY(name, Result, value)                                                                       \
    template <class T = void> struct name : unary_function<T, Result> {                                                \
        __host__ __device__ Result operator()(const T &a) const { return value; }                                      \
    };                                                                                                                 \
    template <> struct name<void> {                                                                                    \
        template <class A> __host__ __device__ auto operator()(const A &a) const { return value; }                     \
    };
#define CLPORT_THRUST_BINARY(name, Result, value)                                                                      \
    template <class T = void> struct name : binary_function<T, T, Result> {                                            \
        __host__ __device__ Result operator()(const T &a, const T &b) const { return value; }                          \
    };                                                                                                                 \
    template <> struct name<void> {                                                                                    \
        template <class A, class B> __host__ __device__ auto operator()(const A &a, const B &b) const { return value; }\
    };

CLPORT_THRUST_UNARY(identity, T, a)
CLPORT_THRUST_UNARY(negate, T, -a)
CLPORT_THRUST_UNARY(square, T, a * a)
CLPORT_THRUST_UNARY(logical_not, bool, !a)
CLPORT_THRUST_BINARY(plus, T, a + b)
CLPORT_THRUST_BINARY(minus, T, a - b)
CLPORT_THRUST_BINARY(multiplies, T, a * b)
CLPORT_THRUST_BINARY(divides, T, a / b)
CLPORT_THRUST_BINARY(modulus, T, a % b)
CLPORT_THRUST_BINARY(bit_and, T, a & b)
CLPORT_THRUST_BINARY(bit_or, T, a | b)
CLPORT_THRUST_BINARY(bit_xor, T, a ^ b)
CLPORT_THRUST_BINARY(equal_to, bool, a == b)
CLPORT_THRUST_BINARY(not_equal_to, bool, a != b)
CLPORT_THRUST_BINARY(less, bool, a < b)
CLPORT_THRUST_BINARY(greater, bool, a > b)
CLPORT_THRUST_BINARY(less_equal, bool, a <= b)
CLPORT_THRUST_BINARY(greater_equal, bool, a >= b)
CLPORT_THRUST_BINARY(logical_and, bool, a && b)
CLPORT_THRUST_BINARY(logical_or, bool, a || b)
CLPORT_THRUST_BINARY(maximum, T, a < b ? b : a)
CLPORT_THRUST_BINARY(minimum, T, a < b ? a : b)
// clang-format on

template <class A, class B> struct project1st : binary_function<A, B, A> {
    __host__ __device__ A operator()(const A &a, const B &) const { return a; }
};

template <class A, class B> struct project2nd : binary_function<A, B, B> {
    __host__ __device__ B operator()(const A &, const B &b) const { return b; }
};

template <class T> __host__ __device__ T min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> __host__ __device__ T max(const T &a, const T &b) { return a < b ? b : a; }
template <class T, class Less> __host__ __device__ T min(const T &a, const T &b, Less less)
{
    return less(b, a) ? b : a;
}
template <class T, class Less> __host__ __device__ T max(const T &a, const T &b, Less less)
{
    return less(a, b) ? b : a;
}

// Users' functors need not have a const call operator, so those that hold one call a copy.
template <class Test> struct unary_negate {
    Test test;

    template <class... A> __host__ __device__ bool operator()(const A &...given) const { return !Test(test)(given...); }
};
template <class Test> using binary_negate = unary_negate<Test>;

template <class Test> __host__ __device__ unary_negate<Test> not_fn(Test test) { return {test}; }
template <class Test> __host__ __device__ unary_negate<Test> not1(Test test) { return {test}; }
template <class Test> __host__ __device__ unary_negate<Test> not2(Test test) { return {test}; }

template <class F> struct zip_function {
    F function;

    __host__ __device__ zip_function(F function) : function(function) {}
    template <class... T> __host__ __device__ auto operator()(const tuple<T...> &all) const
    {
        return spread(all, std::index_sequence_for<T...>());
    }

private:
    template <class All, size_t... I> __host__ __device__ auto spread(const All &all, std::index_sequence<I...>) const
    {
        return F(function)(thrust::get<I>(all)...);
    }
};

template <class F> __host__ __device__ zip_function<F> make_zip_function(F function) { return function; }

namespace placeholders
{

template <int I> struct Argument {
    using is_expression = void;

    template <class A, class... Rest> __host__ __device__ auto operator()(const A &first, const Rest &...rest) const
    {
        if constexpr (I == 0)
            return first;
        else
            return Argument<I - 1>()(rest...);
    }
};

template <class T> struct Constant {
    T value;

    template <class... A> __host__ __device__ T operator()(const A &...) const { return value; }
};

template <class Op, class X> struct Unary {
    using is_expression = void;
    X operand;

    template <class... A> __host__ __device__ auto operator()(const A &...given) const
    {
        return Op()(operand(given...));
    }
};

template <class Op, class X, class Y> struct Binary {
    using is_expression = void;
    X left;
    Y right;

    template <class... A> __host__ __device__ auto operator()(const A &...given) const
    {
        if constexpr (std::is_same_v<Op, logical_and<>>)
            return left(given...) && right(given...);
        else if constexpr (std::is_same_v<Op, logical_or<>>)
            return left(given...) || right(given...);
        else
            return Op()(left(given...), right(given...));
    }
};

template <class T, class = void> constexpr bool is_expression = false;
template <class T> constexpr bool is_expression<T, typename T::is_expression> = true;
template <class T> using Operand = std::conditional_t<is_expression<T>, T, Constant<T>>;

// clang-format off
#define CLPORT_THRUST_OPERATOR(sign, name)                                                                             \
    template <class X, class Y, class = std::enable_if_t<is_expression<X> || is_expression<Y>>>                        \
    __host__ __device__ Binary<name<>, Operand<X>, Operand<Y>> operator sign(X x, Y y)                                 \
    {                                                                                                                  \
        return {Operand<X>{x}, Operand<Y>{y}};                                                                         \
    }
CLPORT_THRUST_OPERATOR(+, plus)
CLPORT_THRUST_OPERATOR(-, minus)
CLPORT_THRUST_OPERATOR(*, multiplies)
CLPORT_THRUST_OPERATOR(/, divides)
CLPORT_THRUST_OPERATOR(%, modulus)
CLPORT_THRUST_OPERATOR(&, bit_and)
CLPORT_THRUST_OPERATOR(|, bit_or)
CLPORT_THRUST_OPERATOR(^, bit_xor)
CLPORT_THRUST_OPERATOR(==, equal_to)
CLPORT_THRUST_OPERATOR(!=, not_equal_to)
CLPORT_THRUST_OPERATOR(<, less)
CLPORT_THRUST_OPERATOR(>, greater)
CLPORT_THRUST_OPERATOR(<=, less_equal)
CLPORT_THRUST_OPERATOR(>=, greater_equal)
CLPORT_THRUST_OPERATOR(&&, logical_and)
CLPORT_THRUST_OPERATOR(||, logical_or)
// clang-format on

template <class X, class = typename X::is_expression> __host__ __device__ Unary<negate<>, X> operator-(X x)
{
    return {x};
}
template <class X, class = typename X::is_expression> __host__ __device__ Unary<logical_not<>, X> operator!(X x)
{
    return {x};
}

constexpr Argument<0> _1;
constexpr Argument<1> _2;

} // namespace placeholders
} // namespace thrust
