// Copies, within one memory and between the host's and the device's.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "policies.h"

namespace thrust
{
namespace detail
{

template <class On, class In, class Out> __host__ __device__ void assign(On on, In in, Index n, Out out)
{
    on.assign(raw(in), n, raw(out));
}

// A temporary copy of a range, for algorithms that write where they read.
template <class On, class It> struct Snapshot : Buffer<On, value_of<It>> {
    __host__ __device__ Snapshot(On on, It first, Index n) : Buffer<On, value_of<It>>(n)
    {
        detail::assign(on, first, n, this->items);
    }
};

template <class It, class T>
constexpr bool is_array_of =
    std::is_same_v<raw_of<It>, T *> || std::is_same_v<raw_of<It>, const T *> ||
    (!std::is_same_v<T, bool> && (std::is_same_v<It, typename std::vector<T>::iterator> ||
                                  std::is_same_v<It, typename std::vector<T>::const_iterator>));

// Host memory for objects that need not have a default constructor. Only bytes travel, so none is destroyed.
template <class T> struct Staging {
    std::unique_ptr<parallel::Room<T>[]> room;

    explicit Staging(Index n) : room(new parallel::Room<T>[n]) {}
    T *items() { return reinterpret_cast<T *>(room.get()); }
};

inline void move_bytes(void *to, const void *from, size_t bytes, cudaMemcpyKind way)
{
    check(cudaMemcpy(to, from, bytes, way), "copying");
}

template <class In, class Out> void upload(In first, Index n, Out out)
{
    using T = value_of<In>;
    if constexpr (!is_array_of<In, T>) {
        Staging<T> gathered(n);
        std::uninitialized_copy_n(first, n, gathered.items());
        detail::upload(gathered.items(), n, out);
    } else if constexpr (is_array_of<Out, T>) {
        move_bytes(raw(out), std::addressof(*first), n * sizeof(T), cudaMemcpyHostToDevice);
    } else {
        Parallel::Buffer<T> arrived(n);
        detail::upload(first, n, arrived.items);
        detail::assign(device, arrived.items, n, out);
        device.finish();
    }
}

template <class In, class Out> Out download(In first, Index n, Out out)
{
    using T = value_of<In>;
    if constexpr (!is_array_of<In, T>) {
        Snapshot<Parallel, In> gathered(device, first, n);
        device.finish();
        return detail::download(gathered.items, n, out);
    } else if constexpr (is_array_of<Out, T>) {
        move_bytes(std::addressof(*out), raw(first), n * sizeof(T), cudaMemcpyDeviceToHost);
        return out + n;
    } else {
        Staging<T> arrived(n);
        detail::download(first, n, arrived.items());
        return std::copy_n(arrived.items(), n, out);
    }
}

} // namespace detail

CLPORT_THRUST_ALGORITHM(class In, class Out) Out copy(On on, In first, In last, Out out)
{
    if constexpr (std::is_same_v<On, detail::Sequential>) {
        for (; first != last; ++first, ++out)
            *out = *first;
        return out;
    } else {
        detail::assign(on, first, last - first, out);
        on.finish();
        return out + (last - first);
    }
}

template <class In, class Out> Out copy(In first, In last, Out out)
{
    using namespace detail;
    if (first == last)
        return out;
    if constexpr (any_in<host_system_tag, In> && any_in<device_system_tag, Out>) {
        const Index n = std::distance(first, last);
        detail::upload(first, n, out);
        return out + n;
    } else if constexpr (any_in<device_system_tag, In> && any_in<host_system_tag, Out>) {
        return detail::download(first, last - first, out);
    } else if constexpr (any_in<device_system_tag, In> && is_array_of<In, value_of<In>> &&
                         is_array_of<Out, value_of<In>>) {
        move_bytes(raw(out), raw(first), (last - first) * sizeof *raw(first), cudaMemcpyDeviceToDevice);
        device.finish();
        return out + (last - first);
    } else {
        return thrust::copy(policy_for<In, Out>(), first, last, out);
    }
}

CLPORT_THRUST_ALGORITHM(class In, class N, class Out) Out copy_n(On on, In first, N n, Out out)
{
    return thrust::copy(on, first, first + n, out);
}
template <class In, class N, class Out> Out copy_n(In first, N n, Out out)
{
    return thrust::copy(first, first + n, out);
}

CLPORT_THRUST_BY_CALLER(copy)
CLPORT_THRUST_BY_CALLER(copy_n)

} // namespace thrust
