// Loads and stores of a block's tile, and the collectives that look at neighbouring items.
#pragma once

#include "block_totals.cuh"

namespace cub
{

// All but the striped ones leave each thread consecutive items, and differ only as tuning hints.
enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

namespace detail
{

template <int N, bool Striped, bool Transposed, int X, int Y, int Z> struct Tile {
    struct TempStorage {
    };

    Tile() = default;
    __device__ Tile(TempStorage &) {}

protected:
    __device__ static int place(int i)
    {
        const int rank = parallel::rank_in_block<X, Y, Z>();
        return Striped ? i * X * Y * Z + rank : rank * N + i;
    }

    // Programs may lean on the barrier that a transposition has.
    __device__ static void meet()
    {
        if constexpr (Transposed)
            __syncthreads();
    }
};

} // namespace detail

template <class T, int X, int N, BlockLoadAlgorithm Way = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockLoad : detail::Tile<N, Way == BLOCK_LOAD_STRIPED, Way == BLOCK_LOAD_TRANSPOSE, X, Y, Z> {
    using detail::Tile<N, Way == BLOCK_LOAD_STRIPED, Way == BLOCK_LOAD_TRANSPOSE, X, Y, Z>::Tile;

    template <class In> __device__ void Load(In in, T (&items)[N], int valid = X * Y * Z * N)
    {
#pragma unroll
        for (int i = 0; i < N; i++) {
            if (this->place(i) < valid)
                items[i] = in[this->place(i)];
        }
        this->meet();
    }

    template <class In, class Other> __device__ void Load(In in, T (&items)[N], int valid, Other otherwise)
    {
#pragma unroll
        for (int i = 0; i < N; i++)
            items[i] = otherwise;
        Load(in, items, valid);
    }
};

template <class T, int X, int N, BlockStoreAlgorithm Way = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockStore : detail::Tile<N, Way == BLOCK_STORE_STRIPED, Way == BLOCK_STORE_TRANSPOSE, X, Y, Z> {
    using detail::Tile<N, Way == BLOCK_STORE_STRIPED, Way == BLOCK_STORE_TRANSPOSE, X, Y, Z>::Tile;

    template <class Out> __device__ void Store(Out out, T (&items)[N], int valid = X * Y * Z * N)
    {
        this->meet();
#pragma unroll
        for (int i = 0; i < N; i++) {
            if (this->place(i) < valid)
                out[this->place(i)] = items[i];
        }
    }
};

// An item with no neighbour on the side in question is copied, unless the caller gives one from the next tile.
template <class T, int X, int Y = 1, int Z = 1, int = 0>
class BlockAdjacentDifference : public detail::Collective<parallel::Room<T, X * Y * Z>, X, Y, Z>
{
    using Base = detail::Collective<parallel::Room<T, X * Y * Z>, X, Y, Z>;

public:
    using Base::Base;

    template <int N, class Out, class Op, class... Beyond>
    __device__ void SubtractLeft(T (&in)[N], Out (&out)[N], Op op, Beyond... beyond)
    {
        subtract<-1>(in, out, op, beyond...);
    }
    template <int N, class Out, class Op, class... Beyond>
    __device__ void SubtractRight(T (&in)[N], Out (&out)[N], Op op, Beyond... beyond)
    {
        subtract<1>(in, out, op, beyond...);
    }

private:
    template <int Side, int N, class Out, class Op, class... Beyond>
    __device__ void subtract(T (&in)[N], Out (&out)[N], Op op, Beyond... beyond)
    {
        constexpr int edge = Side < 0 ? 0 : N - 1, far = N - 1 - edge;
        this->storage[Base::rank()] = in[far];
        __syncthreads();
#pragma unroll
        for (int i = far; i != edge; i += Side)
            out[i] = op(in[i], in[i + Side]);
        const int neighbour = Base::rank() + Side;
        if (neighbour >= 0 && neighbour < Base::threads)
            out[edge] = op(in[edge], this->storage[neighbour]);
        else if constexpr (sizeof...(Beyond) > 0)
            out[edge] = op(in[edge], static_cast<T>(beyond)...);
        else
            out[edge] = in[edge];
    }
};

} // namespace cub
