// Cooperative groups: the block, the grid, tiles of a block, and coalesced lanes of a warp. They are built on CUDA's
// barriers and warp functions, and translated like the program's own code.
//
// A group whose type says all about it is an empty class with static members, so nothing of it is left in a kernel.
// A host file of an older standard may include these headers, and gets nothing from them.
#if !defined(CLPORT_COOPERATIVE_GROUPS_H) && __cplusplus >= 201703L
#define CLPORT_COOPERATIVE_GROUPS_H

#include "clport/groups_block.h"
#include "clport/groups_coalesced.h"
#include "clport/groups_tiles.h"

namespace cooperative_groups
{

// Any group within a block.
class thread_group
{
public:
    __device__ thread_group(thread_block) : size_(thread_block::size()), mask_(0), is_block_(true) {}
    __device__ thread_group(coalesced_group group) : size_(group.size()), mask_(group.mask), is_block_(false) {}

    template <unsigned Size, class Parent>
    __device__ thread_group(thread_block_tile<Size, Parent> tile) : size_(Size), mask_(0), is_block_(false)
    {
        static_assert(Size <= 32, "a tile of several warps cannot be a thread_group");
        mask_ = tile.mask();
    }

    __device__ unsigned num_threads() const { return size_; }
    __device__ unsigned size() const { return size_; }
    __device__ unsigned thread_rank() const { return is_block_ ? thread_block::thread_rank() : lanes().thread_rank(); }

    __device__ void sync() const
    {
        if (is_block_)
            __syncthreads();
        else
            __syncwarp(mask_);
    }

    // The lanes of this warp that are in the group.
    __device__ coalesced_group lanes() const { return {is_block_ ? detail::existing_lanes() : mask_, 0, 1}; }

private:
    unsigned size_, mask_;
    bool is_block_;
};

inline __device__ thread_group tiled_partition(thread_group parent, unsigned size)
{
    return tiled_partition(parent.lanes(), size);
}

inline __device__ thread_group tiled_partition(thread_block parent, unsigned size)
{
    return coalesced_group{detail::tile_mask(size), 0, 1};
}

template <unsigned Size, class Parent>
__device__ thread_group tiled_partition(thread_block_tile<Size, Parent> parent, unsigned size)
{
    return tiled_partition(thread_block(), size);
}

CLPORT_AS_BARRIER __device__ void sync(thread_block block);
CLPORT_AS_BARRIER __device__ void synchronize(thread_block block);
template <class Group> __device__ void sync(Group group) { group.sync(); }
template <class Group> __device__ void synchronize(Group group) { group.sync(); }

template <class Group> __device__ auto thread_rank(Group group) -> decltype(group.thread_rank())
{
    return group.thread_rank();
}
template <class Group> __device__ auto group_size(Group group) -> decltype(group.size()) { return group.size(); }

// Calls a function in one thread of the group.
template <class Group, class Function, class... Arguments>
__device__ void invoke_one(Group group, Function &&function, Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<Arguments &&>(arguments)...);
}

// The same, and gives every thread its result.
template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(Group group, Function &&function, Arguments &&...arguments)
{
    decltype(function(static_cast<Arguments &&>(arguments)...)) result{};
    if (group.thread_rank() == 0)
        result = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}

// Older programs find these here.
namespace experimental
{
using cooperative_groups::block_tile_memory;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups

#endif
