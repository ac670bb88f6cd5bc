// The containers. Elements in device memory move as bytes, and their destructors do not run.
#pragma once

#include <initializer_list>
#include <stdexcept>

#include "reductions.h"

namespace thrust
{

template <class T> struct device_allocator {
    using value_type = T;
};
template <class T> using device_malloc_allocator = device_allocator<T>;

template <class T, class Allocator = device_allocator<T>> class device_vector
{
    static_assert(std::is_same_v<Allocator, device_allocator<T>>,
                  "clport's device_vector takes no allocator of your own");
    device_ptr<T> items;
    size_t count = 0, room = 0;

    template <class It> using if_iterator = std::enable_if_t<detail::is_iterator<It>>;

public:
    using value_type = T;
    using size_type = size_t;
    using difference_type = ptrdiff_t;
    using allocator_type = Allocator;
    using pointer = device_ptr<T>;
    using const_pointer = device_ptr<const T>;
    using reference = device_reference<T>;
    using const_reference = device_reference<const T>;
    using iterator = pointer;
    using const_iterator = const_pointer;
    using reverse_iterator = thrust::reverse_iterator<iterator>;
    using const_reverse_iterator = thrust::reverse_iterator<const_iterator>;

    device_vector() = default;
    explicit device_vector(size_t n, const T &value = T()) : device_vector() { assign(n, value); }
    template <class It, class = if_iterator<It>> device_vector(It first, It last) : device_vector()
    {
        assign(first, last);
    }
    device_vector(std::initializer_list<T> list) : device_vector(list.begin(), list.end()) {}
    device_vector(const device_vector &other) : device_vector(other.begin(), other.end()) {}
    template <class U> device_vector(const device_vector<U> &other) : device_vector(other.begin(), other.end()) {}
    template <class U, class A>
    device_vector(const std::vector<U, A> &other) : device_vector(other.begin(), other.end())
    {
    }
    device_vector(device_vector &&other) noexcept { swap(other); }
    ~device_vector()
    {
        if (items)
            cudaFree(items.get());
    }

    device_vector &operator=(const device_vector &other) { return this == &other ? *this : take(other); }
    template <class U> device_vector &operator=(const device_vector<U> &other) { return take(other); }
    template <class U, class A> device_vector &operator=(const std::vector<U, A> &other) { return take(other); }
    device_vector &operator=(device_vector &&other) noexcept
    {
        device_vector(std::move(other)).swap(*this);
        return *this;
    }

    size_t size() const { return count; }
    size_t capacity() const { return room; }
    size_t max_size() const { return ~size_t() / sizeof(T); }
    bool empty() const { return count == 0; }

    pointer data() { return items; }
    const_pointer data() const { return items; }
    iterator begin() { return items; }
    iterator end() { return items + count; }
    const_iterator begin() const { return items; }
    const_iterator end() const { return items + count; }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }
    reverse_iterator rbegin() { return reverse_iterator(end()); }
    reverse_iterator rend() { return reverse_iterator(begin()); }
    const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
    const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }
    const_reverse_iterator crbegin() const { return rbegin(); }
    const_reverse_iterator crend() const { return rend(); }

    reference operator[](size_t i) { return items[i]; }
    const_reference operator[](size_t i) const { return items[i]; }
    reference front() { return items[0]; }
    const_reference front() const { return items[0]; }
    reference back() { return items[count - 1]; }
    const_reference back() const { return items[count - 1]; }

    void swap(device_vector &other) noexcept
    {
        std::swap(items, other.items);
        std::swap(count, other.count);
        std::swap(room, other.room);
    }

    void reserve(size_t n)
    {
        if (n > room)
            move_to(n);
    }
    void shrink_to_fit() { move_to(count); }
    void clear() { count = 0; }
    void pop_back() { count--; }
    void push_back(const T &value) { *open(end(), 1) = value; }

    void resize(size_t n, const T &value = T())
    {
        if (n > count)
            insert(end(), n - count, value);
        count = n;
    }

    void assign(size_t n, const T &value)
    {
        clear();
        resize(n, value);
    }
    template <class It, class = if_iterator<It>> void assign(It first, It last)
    {
        clear();
        insert(end(), first, last);
    }

    iterator insert(const_iterator at, const T &value) { return insert(at, 1, value); }
    iterator insert(const_iterator at, size_t n, const T &value)
    {
        const iterator gap = open(at, n);
        thrust::fill_n(gap, n, value);
        return gap;
    }
    template <class It, class = if_iterator<It>> iterator insert(const_iterator at, It first, It last)
    {
        // The range may be part of this vector, so its old memory lives until the copy is done.
        device_vector old;
        const iterator gap = open(at, std::distance(first, last), &old);
        thrust::copy(first, last, gap);
        return gap;
    }

    iterator erase(const_iterator at) { return erase(at, at + 1); }
    iterator erase(const_iterator first, const_iterator last)
    {
        const iterator gap = items + (first - cbegin());
        const device_vector rest(last, cend());
        count = thrust::copy(rest.begin(), rest.end(), gap) - items;
        return gap;
    }

private:
    template <class Other> device_vector &take(const Other &other)
    {
        assign(other.begin(), other.end());
        return *this;
    }

    void move_to(size_t new_room, device_vector *old = nullptr)
    {
        device_vector moved;
        moved.items = device_malloc<T>(new_room);
        moved.room = new_room;
        moved.count = thrust::copy(cbegin(), cend(), moved.items) - moved.items;
        swap(moved);
        if (old)
            old->swap(moved);
    }

    // Makes a gap of n elements.
    iterator open(const_iterator at, size_t n, device_vector *old = nullptr)
    {
        const size_t place = at - cbegin();
        if (count + n > room)
            move_to(std::max(count + n, count > 0 ? 2 * room : 0), old);
        if (const size_t later = count - place; later > 0) {
            detail::Parallel::Buffer<T> kept(later);
            thrust::copy_n(items + place, later, device_pointer_cast(kept.items));
            thrust::copy_n(device_pointer_cast(kept.items), later, items + place + n);
        }
        count += n;
        return items + place;
    }
};

template <class T, class Allocator = std::allocator<T>> class host_vector : public std::vector<T, Allocator>
{
    using Base = std::vector<T, Allocator>;
    template <class It> using if_iterator = std::enable_if_t<detail::is_iterator<It>>;

public:
    host_vector() = default;
    explicit host_vector(size_t n) : Base(n) {}
    host_vector(size_t n, const T &value) : Base(n, value) {}
    host_vector(std::initializer_list<T> list) : Base(list) {}
    template <class It, class = if_iterator<It>> host_vector(It first, It last) { assign(first, last); }
    template <class U> host_vector(const device_vector<U> &other) { *this = other; }
    template <class U, class A> host_vector(const std::vector<U, A> &other) : Base(other.begin(), other.end()) {}

    template <class U> host_vector &operator=(const device_vector<U> &other)
    {
        assign(other.begin(), other.end());
        return *this;
    }

    void assign(size_t n, const T &value) { Base::assign(n, value); }
    template <class It, class = if_iterator<It>> void assign(It first, It last)
    {
        if constexpr (detail::any_in<device_system_tag, It>) {
            this->resize(last - first);
            thrust::copy(first, last, this->begin());
        } else {
            Base::assign(first, last);
        }
    }
};

template <class T> void swap(device_vector<T> &a, device_vector<T> &b) { a.swap(b); }
template <class T, class A> void swap(host_vector<T, A> &a, host_vector<T, A> &b) { a.swap(b); }

template <class T, class U> bool operator==(const device_vector<T> &a, const device_vector<U> &b)
{
    return a.size() == b.size() && thrust::equal(a.begin(), a.end(), b.begin());
}
template <class T, class U, class A> bool operator==(const std::vector<T, A> &a, const device_vector<U> &b)
{
    const host_vector<U> copied = b;
    return std::equal(a.begin(), a.end(), copied.begin(), copied.end());
}
template <class T, class U, class A> bool operator==(const device_vector<T> &a, const std::vector<U, A> &b)
{
    return b == a;
}
template <class T, class Other> bool operator!=(const device_vector<T> &a, const Other &b) { return !(a == b); }
template <class T, class U, class A> bool operator!=(const std::vector<T, A> &a, const device_vector<U> &b)
{
    return !(a == b);
}

} // namespace thrust
