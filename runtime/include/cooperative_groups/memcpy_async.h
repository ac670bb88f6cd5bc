// Copies that a group makes together. Each thread has done its share when the call returns, so waiting is a barrier.
#if !defined(CLPORT_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H) && __cplusplus >= 201703L
#define CLPORT_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include "../cooperative_groups.h"

namespace cooperative_groups
{

template <class Group, class T> __device__ void memcpy_async(Group group, T *to, const T *from, size_t bytes)
{
    size_t done = 0;
    if constexpr (!std::is_void_v<T>) {
        for (size_t at = group.thread_rank(); at < bytes / sizeof(T); at += group.size())
            to[at] = from[at];
        done = bytes - bytes % sizeof(T);
    }
    for (size_t at = done + group.thread_rank(); at < bytes; at += group.size())
        ((unsigned char *)to)[at] = ((const unsigned char *)from)[at];
}

template <class Group, class T>
__device__ void memcpy_async(Group group, T *to, size_t room, const T *from, size_t count)
{
    memcpy_async(group, to, from, (room < count ? room : count) * sizeof(T));
}

template <class Group> __device__ void wait(Group group) { group.sync(); }
template <unsigned Pending, class Group> __device__ void wait_prior(Group group) { group.sync(); }

} // namespace cooperative_groups

#endif
