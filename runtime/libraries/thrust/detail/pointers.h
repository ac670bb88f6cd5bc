// Pointers and references to device memory. On the host, each use of a reference is a copy.
#pragma once

#include <ostream>

#include "errors.h"
#include "stepping.h"

namespace thrust
{

template <class T> class device_ptr;

template <class T> class device_reference
{
    T *place;

public:
    using value_type = std::remove_cv_t<T>;

    device_reference(const device_reference &) = default;
    __host__ __device__ explicit device_reference(device_ptr<T> pointer) : place(pointer.get()) {}
    template <class U, class = std::enable_if_t<std::is_convertible_v<U *, T *>>>
    __host__ __device__ device_reference(const device_reference<U> &other) : place((&other).get())
    {
    }

    __host__ __device__ device_ptr<T> operator&() const { return device_ptr<T>(place); }
    __host__ __device__ operator value_type() const { return read(); }

    __host__ __device__ value_type read() const
    {
#ifdef __CUDA_ARCH__
        return *place;
#else
        alignas(T) unsigned char bytes[sizeof(T)];
        detail::check(cudaMemcpy(bytes, place, sizeof(T), cudaMemcpyDeviceToHost), "reading an element");
        return *std::launder(reinterpret_cast<value_type *>(bytes));
#endif
    }

    __host__ __device__ const device_reference &operator=(const value_type &value) const
    {
#ifdef __CUDA_ARCH__
        *place = value;
#else
        detail::check(cudaMemcpy(place, &value, sizeof(T), cudaMemcpyHostToDevice), "writing an element");
#endif
        return *this;
    }
    __host__ __device__ const device_reference &operator=(const device_reference &other) const
    {
        return *this = other.read();
    }
    template <class U> __host__ __device__ const device_reference &operator=(const device_reference<U> &other) const
    {
        return *this = static_cast<value_type>(other.read());
    }

    // clang-format off
#define CLPORT_THRUST_UPDATE(sign)                                                                                     \
    template <class U> __host__ __device__ const device_reference &operator sign(const U &operand) const               \
    {                                                                                                                  \
        value_type value = read();                                                                                     \
        value sign operand;                                                                                            \
        return *this = value;                                                                                          \
    }
    CLPORT_THRUST_UPDATE(+=) CLPORT_THRUST_UPDATE(-=) CLPORT_THRUST_UPDATE(*=) CLPORT_THRUST_UPDATE(/=)
    CLPORT_THRUST_UPDATE(%=) CLPORT_THRUST_UPDATE(&=) CLPORT_THRUST_UPDATE(|=) CLPORT_THRUST_UPDATE(^=)
    CLPORT_THRUST_UPDATE(<<=) CLPORT_THRUST_UPDATE(>>=)
    __host__ __device__ const device_reference &operator++() const { return *this += 1; }
    // clang-format on
    __host__ __device__ const device_reference &operator--() const { return *this -= 1; }
    __host__ __device__ value_type operator++(int) const { return exchange(read() + 1); }
    __host__ __device__ value_type operator--(int) const { return exchange(read() - 1); }

    __host__ __device__ value_type exchange(const value_type &value) const
    {
        value_type old = read();
        *this = value;
        return old;
    }
};

template <class T> __host__ __device__ void swap(device_reference<T> a, device_reference<T> b)
{
    a = b.exchange(a.read());
}
template <class T> std::ostream &operator<<(std::ostream &out, const device_reference<T> &it)
{
    return out << it.read();
}

template <class T>
class device_ptr : public detail::Stepping<device_ptr<T>, std::remove_cv_t<T>, device_reference<T>, device_system_tag>
{
    T *place = nullptr;

public:
    using element_type = T;
    using pointer = device_ptr;

    device_ptr() = default;
    __host__ __device__ device_ptr(std::nullptr_t) {}
    template <class U> __host__ __device__ explicit device_ptr(U *place) : place(static_cast<T *>(place)) {}
    template <class U, class = std::enable_if_t<std::is_convertible_v<U *, T *>>>
    __host__ __device__ device_ptr(const device_ptr<U> &other) : place(other.get())
    {
    }

    __host__ __device__ T *get() const { return place; }
    __host__ __device__ T *operator->() const { return place; }
    __host__ __device__ device_ptr base() const { return *this; }
    __host__ __device__ explicit operator bool() const { return place != nullptr; }

    __host__ __device__ device_reference<T> at(ptrdiff_t i) const { return device_reference<T>(device_ptr(place + i)); }
    __host__ __device__ void step(ptrdiff_t n) { place += n; }
    __host__ __device__ T *position() const { return place; }
    __host__ __device__ T *raw_form() const { return place; }
};

template <> class device_ptr<void>
{
    void *place = nullptr;

public:
    device_ptr() = default;
    __host__ __device__ explicit device_ptr(void *place) : place(place) {}
    template <class U> __host__ __device__ device_ptr(const device_ptr<U> &other) : place(other.get()) {}
    __host__ __device__ void *get() const { return place; }
};

template <class T> std::ostream &operator<<(std::ostream &out, const device_ptr<T> &it)
{
    return out << (const void *)it.get();
}

template <class T> __host__ __device__ device_ptr<T> device_pointer_cast(T *place) { return device_ptr<T>(place); }
template <class T> __host__ __device__ device_ptr<T> device_pointer_cast(device_ptr<T> it) { return it; }
template <class T> __host__ __device__ T *raw_pointer_cast(T *place) { return place; }
template <class T> __host__ __device__ T *raw_pointer_cast(device_ptr<T> it) { return it.get(); }
template <class T> __host__ __device__ T &raw_reference_cast(T &it) { return it; }
template <class T> __host__ __device__ T &raw_reference_cast(device_reference<T> it) { return *(&it).get(); }

template <class T> device_ptr<T> device_malloc(size_t count)
{
    return device_ptr<T>(detail::allocate(count, sizeof(T)));
}
inline device_ptr<void> device_malloc(size_t bytes) { return device_ptr<void>(detail::allocate(bytes, 1)); }
inline void device_free(device_ptr<void> memory) { detail::check(cudaFree(memory.get()), "freeing memory"); }

namespace detail
{

// What a functor should get for a reference.
template <class T> __host__ __device__ T &&plain(T &&it) { return static_cast<T &&>(it); }
template <class T> __host__ __device__ std::remove_cv_t<T> plain(device_reference<T> &&it) { return it.read(); }

} // namespace detail
} // namespace thrust
