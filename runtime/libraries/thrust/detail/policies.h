// Where an algorithm runs. Each is written once, over the steps and the temporary memory that a policy gives.
#pragma once

#include "../../parallel/radix.cuh"
#include "../../parallel/segments.cuh"
#include "functors.h"
#include "iterators.h"

namespace thrust
{
namespace detail
{
namespace parallel = clport::parallel;

struct Sequential : parallel::InOneThread {
    using is_policy = void;

    template <class T> struct Buffer {
        T *items;

        __host__ __device__ explicit Buffer(Index count) : items(new T[count > 0 ? count : 1]) {}
        Buffer(const Buffer &) = delete;
        __host__ __device__ ~Buffer() { delete[] items; }
    };

    template <class T> __host__ __device__ T read(const T *place) const { return *place; }
    __host__ __device__ void finish() const {}

    template <class T, class In, class Op> __host__ __device__ T reduce(In in, Index n, T total, Op op) const
    {
        for (Index i = 0; i < n; i++)
            total = op(total, in[i]);
        return total;
    }
};

struct Parallel {
    using is_policy = void;
    cudaStream_t stream = nullptr;
    bool waits = true;

    template <class T> struct Buffer {
        T *items;

        explicit Buffer(Index count) : items(static_cast<T *>(allocate(count, sizeof(T)))) {}
        Buffer(const Buffer &) = delete;
        ~Buffer()
        {
            if (items)
                cudaFree(items);
        }
    };

    Parallel on(cudaStream_t other) const { return {other, waits}; }

    template <class T> T read(const T *place) const
    {
        wait();
        return device_reference<const T>(device_pointer_cast(place)).read();
    }

    void finish() const
    {
        if (waits)
            wait();
    }

    template <class Step> void each(Index n, Step step) const { parallel::OnDevice{stream}.each(n, step); }
    template <class In, class Out> void assign(In in, Index n, Out out) const
    {
        parallel::OnDevice{stream}.assign(in, n, out);
    }

    template <class T, class In, class Op> T reduce(In in, Index n, T first, Op op) const
    {
        if (n <= 0)
            return first;
        Buffer<T> room(parallel::OnDevice::reduce_room(n) + 1);
        parallel::OnDevice{stream}.reduce(in, n, op, parallel::StoreAfter<T *, T, Op>{room.items, first, op},
                                          room.items + 1);
        return read(room.items);
    }

    template <class T, class In, class Op, class Sink> void scan(In in, Index n, Op op, Sink sink) const
    {
        Buffer<T> room(parallel::OnDevice::scan_room<T>(n));
        parallel::OnDevice{stream}.scan(in, n, op, sink, room.items);
    }

private:
    void wait() const
    {
        check(cudaPeekAtLastError(), "launching an algorithm");
        check(cudaStreamSynchronize(stream), "waiting for an algorithm");
    }
};

// The type of thrust::device, which is Parallel on the host and Sequential in a kernel. No algorithm takes it as `On`.
class ByCaller : public Parallel
{
    using is_policy = void;
};

// Naming a function here instantiates it, and the kernels that it launches, without calling it.
template <auto Function> struct Instantiated {
};

template <class T, class = void> constexpr bool is_policy = false;
template <class T> constexpr bool is_policy<T, typename T::is_policy> = true;
template <> inline constexpr bool is_policy<ByCaller> = true;

template <class... T>
using policy_for = std::conditional_t<std::is_same_v<system_of<T...>, host_system_tag>, Sequential, Parallel>;
template <class On, class T> using Buffer = typename On::template Buffer<T>;

} // namespace detail

constexpr detail::Sequential seq{};
constexpr detail::Sequential host{};
constexpr detail::ByCaller device{};

namespace cuda
{
constexpr detail::Parallel par{};
constexpr detail::Parallel par_nosync{nullptr, false};
} // namespace cuda

namespace system
{
namespace cuda = thrust::cuda;
}

} // namespace thrust

// Starts an algorithm that takes the policy `On`. The other template parameters follow.
#define CLPORT_THRUST_ALGORITHM(...)                                                                                   \
    template <class On, __VA_ARGS__, class = typename On::is_policy> __host__ __device__

// Only Clang tells overloads apart by __device__. For the device it also gives this one to a __host__ __device__
// function, whose kernels the host may need.
#ifdef __CLPORT_PARSE__
#define CLPORT_THRUST_IN_KERNELS(name)                                                                                 \
    template <class... Rest> __device__ auto name(detail::ByCaller, Rest &&...rest)                                    \
    {                                                                                                                  \
        (void)sizeof(detail::Instantiated<&name##_from_host<Rest...>>);                                                \
        return thrust::name(seq, static_cast<Rest &&>(rest)...);                                                       \
    }
#else
#define CLPORT_THRUST_IN_KERNELS(name)
#endif

// Gives an algorithm the form that takes thrust::device.
#define CLPORT_THRUST_BY_CALLER(name)                                                                                  \
    template <class... Rest> auto name##_from_host(Rest &&...rest)                                                     \
    {                                                                                                                  \
        return thrust::name(detail::Parallel(), static_cast<Rest &&>(rest)...);                                        \
    }                                                                                                                  \
    template <class... Rest> auto name(detail::ByCaller, Rest &&...rest)                                               \
    {                                                                                                                  \
        return thrust::name##_from_host(static_cast<Rest &&>(rest)...);                                                \
    }                                                                                                                  \
    CLPORT_THRUST_IN_KERNELS(name)

// Gives an algorithm that form, and the one whose iterators choose the policy.
#define CLPORT_THRUST_CHOOSING(name)                                                                                   \
    CLPORT_THRUST_BY_CALLER(name)                                                                                      \
    template <class First, class... Rest, class = std::enable_if_t<!detail::is_policy<First>>>                         \
    __host__ __device__ auto name(First first, Rest... rest)                                                           \
    {                                                                                                                  \
        return thrust::name(detail::policy_for<First, Rest...>(), first, rest...);                                     \
    }
