// CUB's small types and operators.
#pragma once

#include <iterator>
#include <limits>
#include <stdio.h>

#include "../../parallel/lanes.cuh"

#define CUB_VERSION 101500
#define CUB_PTX_WARP_THREADS 32
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#define CubDebug(status) cub::Debug((cudaError_t)(status), __FILE__, __LINE__)
#define CubDebugExit(status)                                                                                           \
    if (CubDebug(status))                                                                                              \
    exit(1)

namespace cub
{
namespace parallel = clport::parallel;

inline cudaError_t Debug(cudaError_t status, [[maybe_unused]] const char *file, [[maybe_unused]] int line)
{
#ifdef CUB_STDERR
    if (status != cudaSuccess)
        fprintf(stderr, "CUDA error %d [%s, %d]: %s\n", (int)status, file, line, cudaGetErrorString(status));
#endif
    return status;
}

struct NullType {
};

template <class K, class V> struct KeyValuePair {
    using Key = K;
    using Value = V;
    K key;
    V value;

    KeyValuePair() = default;
    __host__ __device__ KeyValuePair(const K &key, const V &value) : key(key), value(value) {}
    __host__ __device__ bool operator!=(const KeyValuePair &other) const
    {
        return key != other.key || value != other.value;
    }
};

template <class T> struct DoubleBuffer {
    T *d_buffers[2] = {};
    int selector = 0;

    DoubleBuffer() = default;
    __host__ __device__ DoubleBuffer(T *current, T *alternate) : d_buffers{current, alternate} {}
    __host__ __device__ T *Current() { return d_buffers[selector]; }
    __host__ __device__ T *Alternate() { return d_buffers[selector ^ 1]; }
};

template <class T> struct Uninitialized {
    parallel::Room<T> room;

    __host__ __device__ T &Alias() { return room[0]; }
};

template <class T> struct Traits {
    __host__ __device__ static constexpr T Max() { return std::numeric_limits<T>::max(); }
    __host__ __device__ static constexpr T Lowest() { return std::numeric_limits<T>::lowest(); }
};
template <class T> using FpLimits = Traits<T>;

struct Sum {
    template <class A, class B> __host__ __device__ auto operator()(const A &a, const B &b) const { return a + b; }
};
struct Difference {
    template <class A, class B> __host__ __device__ auto operator()(const A &a, const B &b) const { return a - b; }
};
struct Max {
    template <class A, class B> __host__ __device__ auto operator()(const A &a, const B &b) const
    {
        return b > a ? b : a;
    }
};
struct Min {
    template <class A, class B> __host__ __device__ auto operator()(const A &a, const B &b) const
    {
        return b < a ? b : a;
    }
};
struct Equality {
    template <class A, class B> __host__ __device__ bool operator()(const A &a, const B &b) const { return a == b; }
};
struct Inequality {
    template <class A, class B> __host__ __device__ bool operator()(const A &a, const B &b) const { return a != b; }
};
template <class T> struct CastOp {
    template <class A> __host__ __device__ T operator()(const A &a) const { return (T)a; }
};

// Of equal values, these two take the one with the lower key.
struct ArgMax {
    template <class Pair> __host__ __device__ Pair operator()(const Pair &a, const Pair &b) const
    {
        return b.value > a.value || (a.value == b.value && b.key < a.key) ? b : a;
    }
};
struct ArgMin {
    template <class Pair> __host__ __device__ Pair operator()(const Pair &a, const Pair &b) const
    {
        return b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a;
    }
};

namespace detail
{
template <class It> using value_of = std::remove_cv_t<typename std::iterator_traits<It>::value_type>;
} // namespace detail

} // namespace cub
