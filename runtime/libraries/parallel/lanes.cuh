// Reductions and scans over the lanes of a warp, for values of any type. Operands keep their order.
#pragma once

#include <cuda_runtime.h>
#include <string.h>
#include <type_traits>

namespace clport::parallel
{

// Room for objects that nothing constructs, so that it may be shared memory or part of a union.
template <class T, int Count = 1> struct Room {
    alignas(T) unsigned char bytes[sizeof(T) * Count];

    __host__ __device__ T &operator[](int i) { return reinterpret_cast<T *>(bytes)[i]; }
};

struct Lanes {
    unsigned mask;
    // This thread's place among them.
    int lane;
    // Where the first one is in its warp.
    int first;

    template <class T> __device__ T from(T value, int source) const
    {
        source = (first + source) & 31;
        if constexpr (std::is_arithmetic_v<T> && sizeof(T) >= 4) {
            return __shfl_sync(mask, value, source);
        } else {
            constexpr int count = (sizeof(T) + 3) / 4;
            unsigned words[count] = {};
            memcpy(words, &value, sizeof(T));
#pragma unroll
            for (int i = 0; i < count; i++)
                words[i] = __shfl_sync(mask, words[i], source);
            memcpy(&value, words, sizeof(T));
            return value;
        }
    }

    // Each lane gets the total from itself up to lane `end`.
    template <int Width, class T, class Op> __device__ T reduce(T value, Op op, int end) const
    {
#pragma unroll
        for (int step = 1; step < Width; step *= 2) {
            T later = from(value, lane + step < Width ? lane + step : lane);
            if (lane + step < end)
                value = op(value, later);
        }
        return value;
    }

    template <int Width, class T, class Op> __device__ T scan(T value, Op op) const
    {
#pragma unroll
        for (int step = 1; step < Width; step *= 2) {
            T earlier = from(value, lane >= step ? lane - step : lane);
            if (lane >= step)
                value = op(earlier, value);
        }
        return value;
    }

    template <class T> __device__ T previous(T value) const { return from(value, lane > 0 ? lane - 1 : 0); }
};

__host__ __device__ constexpr unsigned low_bits(int count) { return count >= 32 ? ~0u : (1u << count) - 1; }

template <int X, int Y, int Z> __device__ int rank_in_block()
{
    return (Z > 1 ? threadIdx.z * X * Y : 0) + (Y > 1 ? threadIdx.y * X : 0) + threadIdx.x;
}

// A warp holds several groups if their width is a power of two, and otherwise one.
template <int Width> __device__ Lanes lanes_of_group()
{
    int lane = ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
    int first = Width < 32 && (Width & (Width - 1)) == 0 ? lane / Width * Width : 0;
    return {Width == 32 ? ~0u : low_bits(Width) << first, lane - first, first};
}

template <int Threads> __device__ Lanes lanes_of_block(int rank)
{
    return {Threads % 32 == 0 ? ~0u : low_bits(Threads - rank / 32 * 32), rank % 32, 0};
}

} // namespace clport::parallel
