// Cooperative groups, as far as the block: its barrier, and ranks and sizes in the block and the grid.
//
// The groups are empty classes with static members, so nothing of them is left in a kernel. A thread_group is always
// the block, since every other way to make one is refused.
#ifndef CLPORT_COOPERATIVE_GROUPS_H
#define CLPORT_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

#include "clport/device_intrinsics.h"

#define CLPORT_PARTITIONS CLPORT_UNSUPPORTED("cooperative groups smaller than a block") __device__
#define CLPORT_GRID_BARRIER CLPORT_UNSUPPORTED("barriers across a grid") __device__

namespace cooperative_groups
{

struct thread_group {
    CLPORT_AS_BARRIER static __device__ void sync();
    static __device__ unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static __device__ unsigned size() { return num_threads(); }
    static __device__ unsigned thread_rank()
    {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
};

struct thread_block : thread_group {
    static __device__ dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static __device__ dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static __device__ dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    static __device__ dim3 group_dim() { return dim_threads(); }
};

struct grid_group {
    CLPORT_GRID_BARRIER static void sync();
    CLPORT_GRID_BARRIER static bool is_valid();
    static __device__ dim3 block_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static __device__ dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    static __device__ dim3 group_dim() { return dim_blocks(); }
    static __device__ unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
    static __device__ unsigned long long num_threads() { return num_blocks() * thread_block::num_threads(); }
    static __device__ unsigned long long size() { return num_threads(); }

    static __device__ unsigned long long block_rank()
    {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }

    static __device__ unsigned long long thread_rank()
    {
        return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
    }
};

inline __device__ thread_block this_thread_block() { return thread_block(); }
inline __device__ grid_group this_grid() { return grid_group(); }

CLPORT_AS_BARRIER __device__ void sync(thread_block block);
CLPORT_AS_BARRIER __device__ void sync(thread_group group);
CLPORT_AS_BARRIER __device__ void synchronize(thread_block block);
CLPORT_AS_BARRIER __device__ void synchronize(thread_group group);
CLPORT_GRID_BARRIER void sync(grid_group grid);

template <class Group> __device__ auto thread_rank(Group group) -> decltype(group.thread_rank())
{
    return group.thread_rank();
}
template <class Group> __device__ auto group_size(Group group) -> decltype(group.size()) { return group.size(); }

// The rest is declared so that programs parse. Making such a group is refused, and so are its own members.

struct coalesced_group : thread_group {
    CLPORT_PARTITIONS unsigned meta_group_rank() const;
    CLPORT_PARTITIONS unsigned meta_group_size() const;
    CLPORT_PARTITIONS int any(int vote) const;
    CLPORT_PARTITIONS int all(int vote) const;
    CLPORT_PARTITIONS unsigned ballot(int vote) const;
    template <class T> CLPORT_PARTITIONS T shfl(T value, int lane) const;
    template <class T> CLPORT_PARTITIONS T shfl_up(T value, unsigned distance) const;
    template <class T> CLPORT_PARTITIONS T shfl_down(T value, unsigned distance) const;
    template <class T> CLPORT_PARTITIONS T shfl_xor(T value, unsigned lane_mask) const;
    template <class T> CLPORT_PARTITIONS unsigned match_any(T value) const;
    template <class T> CLPORT_PARTITIONS unsigned match_all(T value, int &all_equal) const;
};

template <unsigned Size, class Parent = void> struct thread_block_tile : coalesced_group {
    template <class Other> CLPORT_PARTITIONS thread_block_tile(const thread_block_tile<Size, Other> &tile);
    static constexpr __device__ unsigned num_threads() { return Size; }
    static constexpr __device__ unsigned size() { return Size; }
};

template <unsigned Size, class Parent> CLPORT_PARTITIONS thread_block_tile<Size, Parent> tiled_partition(Parent parent);
template <class Parent> CLPORT_PARTITIONS coalesced_group tiled_partition(Parent parent, unsigned size);
template <class Parent> CLPORT_PARTITIONS coalesced_group labeled_partition(Parent parent, int label);
template <class Parent> CLPORT_PARTITIONS coalesced_group binary_partition(Parent parent, bool side);
CLPORT_PARTITIONS coalesced_group coalesced_threads();
CLPORT_PARTITIONS thread_block_tile<1> this_thread();

} // namespace cooperative_groups

#undef CLPORT_GRID_BARRIER
#undef CLPORT_PARTITIONS

#endif
