// Complex numbers that kernels can use.
#pragma once

#include <complex>
#include <cuda_runtime.h>
#include <math.h>
#include <type_traits>

namespace thrust
{

template <class T> class alignas(2 * sizeof(T)) complex
{
    T re, im;

public:
    using value_type = T;

    complex() = default;
    __host__ __device__ complex(T re, T im = 0) : re(re), im(im) {}
    template <class U> __host__ __device__ complex(const complex<U> &z) : re(z.real()), im(z.imag()) {}
    template <class U> complex(const std::complex<U> &z) : re(z.real()), im(z.imag()) {}
    operator std::complex<T>() const { return {re, im}; }

    __host__ __device__ T real() const { return re; }
    __host__ __device__ T imag() const { return im; }
    __host__ __device__ void real(T value) { re = value; }
    __host__ __device__ void imag(T value) { im = value; }

    template <class U> __host__ __device__ complex &operator+=(const U &other) { return *this = *this + other; }
    template <class U> __host__ __device__ complex &operator-=(const U &other) { return *this = *this - other; }
    template <class U> __host__ __device__ complex &operator*=(const U &other) { return *this = *this * other; }
    template <class U> __host__ __device__ complex &operator/=(const U &other) { return *this = *this / other; }
};

namespace detail
{
template <class A, class B>
using complex_of = std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B>, complex<decltype(A() + B())>>;
}

// An operation on two complex numbers, on one and a real, and on a real and one.
#define CLPORT_THRUST_COMPLEX(name, both, real_second, real_first)                                                     \
    template <class A, class B>                                                                                        \
    __host__ __device__ detail::complex_of<A, B> name(const complex<A> &a, const complex<B> &b)                        \
    {                                                                                                                  \
        using Z = detail::complex_of<A, B>;                                                                            \
        return both;                                                                                                   \
    }                                                                                                                  \
    template <class A, class B> __host__ __device__ detail::complex_of<A, B> name(const complex<A> &a, const B &b)     \
    {                                                                                                                  \
        using Z = detail::complex_of<A, B>;                                                                            \
        return real_second;                                                                                            \
    }                                                                                                                  \
    template <class A, class B> __host__ __device__ detail::complex_of<A, B> name(const A &a, const complex<B> &b)     \
    {                                                                                                                  \
        using Z = detail::complex_of<A, B>;                                                                            \
        return real_first;                                                                                             \
    }

template <class T> __host__ __device__ complex<T> operator+(const complex<T> &z) { return z; }
template <class T> __host__ __device__ complex<T> operator-(const complex<T> &z) { return {-z.real(), -z.imag()}; }
template <class T> __host__ __device__ complex<T> conj(const complex<T> &z) { return {z.real(), -z.imag()}; }
template <class T> __host__ __device__ T norm(const complex<T> &z) { return z.real() * z.real() + z.imag() * z.imag(); }
template <class T> __host__ __device__ T abs(const complex<T> &z) { return ::hypot(z.real(), z.imag()); }
template <class T> __host__ __device__ T arg(const complex<T> &z) { return ::atan2(z.imag(), z.real()); }

template <class A, class B> __host__ __device__ detail::complex_of<A, B> polar(const A &length, const B &angle)
{
    return detail::complex_of<A, B>(length * ::cos(angle), length * ::sin(angle));
}

template <class T> __host__ __device__ complex<T> exp(const complex<T> &z)
{
    return thrust::polar(::exp(z.real()), z.imag());
}
template <class T> __host__ __device__ complex<T> log(const complex<T> &z)
{
    return {::log(thrust::abs(z)), thrust::arg(z)};
}
template <class T> __host__ __device__ complex<T> sin(const complex<T> &z)
{
    return {::sin(z.real()) * ::cosh(z.imag()), ::cos(z.real()) * ::sinh(z.imag())};
}
template <class T> __host__ __device__ complex<T> cos(const complex<T> &z)
{
    return {::cos(z.real()) * ::cosh(z.imag()), -::sin(z.real()) * ::sinh(z.imag())};
}

template <class T> __host__ __device__ complex<T> sqrt(const complex<T> &z)
{
    const T larger = ::sqrt(thrust::abs(z) / 2 + ::fabs(z.real()) / 2);
    const T smaller = larger == 0 ? 0 : ::fabs(z.imag()) / (2 * larger);
    return {z.real() >= 0 ? larger : smaller, ::copysign(z.real() >= 0 ? smaller : larger, z.imag())};
}

namespace detail
{

// Scaling both by the divisor's size keeps its squares from overflowing.
template <class T> __host__ __device__ complex<T> quotient(complex<T> a, complex<T> b)
{
    const T size = ::fabs(b.real()) + ::fabs(b.imag());
    return a / size * thrust::conj(b / size) / thrust::norm(b / size);
}

} // namespace detail

CLPORT_THRUST_COMPLEX(operator+, Z(a.real() + b.real(), a.imag() + b.imag()), Z(a.real() + b, a.imag()),
                      Z(a + b.real(), b.imag()))
CLPORT_THRUST_COMPLEX(operator-, Z(a.real() - b.real(), a.imag() - b.imag()), Z(a.real() - b, a.imag()),
                      Z(a - b.real(), -b.imag()))
CLPORT_THRUST_COMPLEX(operator*,
                      Z(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()),
                      Z(a.real() * b, a.imag() * b), Z(a *b.real(), a *b.imag()))
CLPORT_THRUST_COMPLEX(operator/, detail::quotient(Z(a), Z(b)), Z(a.real() / b, a.imag() / b),
                      detail::quotient(Z(a), Z(b)))
CLPORT_THRUST_COMPLEX(pow, a == Z(0) ? Z(b == Z(0)) : thrust::exp(thrust::log(Z(a)) * b), pow(Z(a), Z(b)),
                      pow(Z(a), Z(b)))

template <class A, class B> __host__ __device__ bool operator==(const complex<A> &a, const complex<B> &b)
{
    return a.real() == b.real() && a.imag() == b.imag();
}
template <class A, class B> __host__ __device__ bool operator!=(const complex<A> &a, const complex<B> &b)
{
    return !(a == b);
}
template <class T> std::ostream &operator<<(std::ostream &out, const complex<T> &z)
{
    return out << std::complex<T>(z);
}

} // namespace thrust
