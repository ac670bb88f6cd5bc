// A stable radix sort, by digits of eight bits. Each pass counts the digits of every tile, scans the counts, and moves
// each tile's items to their places. A tile is first sorted in shared memory, so that items with one digit leave
// together.
#pragma once

#include "sorting.cuh"

namespace clport::parallel
{

// Orders numbers by some of their bits. The two zeros are equal.
template <class Key> struct ByBits {
    using Bits =
        std::conditional_t<sizeof(Key) == 8, unsigned long long,
                           std::conditional_t<sizeof(Key) == 4, unsigned,
                                              std::conditional_t<sizeof(Key) == 2, unsigned short, unsigned char>>>;
    static_assert(sizeof(Key) == sizeof(Bits), "a radix sort takes keys of 1, 2, 4 or 8 bytes");
    Bits mask, flip;
    int begin, end;

    ByBits(int begin, int end, bool descending)
        : mask(below(end) & ~below(begin)), flip(descending ? ~Bits() : 0), begin(begin), end(end)
    {
    }
    static Bits below(int bit) { return bit >= 64 ? ~0ull : (1ull << bit) - 1; }

    __host__ __device__ Bits digits(Key key) const
    {
        constexpr Bits sign = Bits(1) << (8 * sizeof(Key) - 1);
        Bits bits;
        if constexpr (std::is_integral_v<Key>) {
            bits = std::is_signed_v<Key> ? Bits(key) ^ sign : Bits(key);
        } else {
            memcpy(&bits, &key, sizeof bits);
            bits = bits > sign ? ~bits : bits | sign;
        }
        return (bits ^ flip) & mask;
    }
    __host__ __device__ bool operator()(Key a, Key b) const { return digits(a) < digits(b); }

    // The lowest digit that this order sees.
    __device__ unsigned digit(Key key) const { return (digits(key) >> begin) & 255; }
    template <class Value> __device__ unsigned digit(const Keyed<Key, Value> &item) const { return digit(item.key); }
};

// The items must fit a tile in shared memory.
template <class T> constexpr bool suits_radix_sort = run_items<T> > 1 && alignof(T) <= alignof(Index);

// One thread looks after each digit.
static_assert(block_threads == 256);

template <class T, class Range> struct Items {
    Range range;

    __device__ T operator[](Index i) { return range.get(i); }
};

template <class T> struct Add {
    __device__ T operator()(T a, T b) const { return a + b; }
};

template <class T, class From, class Order>
__global__ void __launch_bounds__(block_threads) count_digits(From from, Index n, Order order, Index *counts)
{
    __shared__ unsigned seen[256];
    const Index number = gridDim.x - 1 - blockIdx.x, start = number * tile_items<T>;
    const int count = least<Index>(n - start, tile_items<T>), rank = threadIdx.x;
    seen[rank] = 0;
    unsigned digits[run_items<T>];
#pragma unroll
    for (int k = 0; k < run_items<T>; k++)
        digits[k] = order.digit(from.get(start + min(k * block_threads + rank, count - 1)));
    __syncthreads();
#pragma unroll
    for (int k = 0; k < run_items<T>; k++) {
        if (k * block_threads + rank < count)
            atomicAdd(&seen[digits[k]], 1u);
    }
    __syncthreads();
    counts[(Index)rank * gridDim.x + number] = seen[rank];
}

// For each thread, how many of its items have each of sixteen values. A word counts the value v in its low half, and
// v + 8 in its high one. They lie in the order in which they are summed, with a gap after each thread's share of that.
struct Tally {
    unsigned words[9 * block_threads];
    WarpTotals<unsigned, block_threads> totals;

    __device__ unsigned &of(int value, int rank) { return words[value * (block_threads / 8 * 9) + rank + rank / 8]; }
};

// Puts the threads' runs into the tile, sorted by four bits of their digits. Those from `count` on stay last.
template <class T, int Run, class Order>
__device__ void sort_tile(const T (&items)[Run], Tile<T> &tile, Tally &tally, int count, Order order, int shift)
{
    const int rank = threadIdx.x;
    // Four bits for each value, and then for each item.
    unsigned long long seen = 0, values = 0, earlier = 0;
#pragma unroll
    for (int k = 0; k < Run; k++) {
        const unsigned value = rank * Run + k < count ? (order.digit(items[k]) >> shift) & 15 : 15;
        values |= (unsigned long long)value << 4 * k;
        earlier |= ((seen >> 4 * value) & 15) << 4 * k;
        seen += 1ull << 4 * value;
    }
#pragma unroll
    for (int value = 0; value < 8; value++)
        tally.of(value, rank) = (unsigned(seen >> 4 * value) & 15) | (unsigned(seen >> (4 * value + 32)) & 15) << 16;
    __syncthreads();

    unsigned share[8], total;
#pragma unroll
    for (int k = 0; k < 8; k++)
        share[k] = tally.words[9 * rank + k];
    const Add<unsigned> add;
    unsigned before = scan_block<block_threads>(tally.totals, rank, reduce_items(share, add), add, total);
    before = (rank > 0 ? before : 0) + (total << 16);
#pragma unroll
    for (int k = 0; k < 8; k++) {
        tally.words[9 * rank + k] = before;
        before += share[k];
    }
    __syncthreads();

#pragma unroll
    for (int k = 0; k < Run; k++) {
        const unsigned value = (values >> 4 * k) & 15;
        tile[((tally.of(value % 8, rank) >> value / 8 * 16) & 0xffff) + ((earlier >> 4 * k) & 15)] = items[k];
    }
    __syncthreads();
}

// `starts` has the place of each tile's first item with each digit.
template <class T, class From, class To, class Order>
__global__ void __launch_bounds__(block_threads) move_by_digit(From from, To to, Index n, Order order, Index *starts)
{
    constexpr int run = run_items<T>;
    __shared__ Tile<T> tile;
    __shared__ Tally tally;
    __shared__ Index places[256];
    const Index start = (Index)blockIdx.x * tile_items<T>;
    const int count = least<Index>(n - start, tile_items<T>), rank = threadIdx.x;
    places[rank] = starts[(Index)rank * gridDim.x + blockIdx.x];

    T items[run];
    Items<T, From> in{from};
    load_runs(items, tile, in, start, count);
    sort_tile(items, tile, tally, count, order, 0);
#pragma unroll
    for (int k = 0; k < run; k++)
        items[k] = tile[rank * run + k];
    sort_tile(items, tile, tally, count, order, 4);

#pragma unroll
    for (int k = 0; k < run; k++) {
        const int i = k * block_threads + rank;
        items[k] = tile[i];
        if (i > 0 && i < count && order.digit(tile[i - 1]) != order.digit(items[k]))
            places[order.digit(items[k])] -= i;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < run; k++) {
        const int i = k * block_threads + rank;
        if (i < count)
            to.set(places[order.digit(items[k])] + i, items[k]);
    }
}

// In values of Index: the counts, the room to scan them, and one copy of the items.
template <class T> Index radix_room(Index n)
{
    const Index counts = 256 * parts(n, tile_items<T>);
    return counts + OnDevice::scan_room<Index>(counts) + parts(n * sizeof(T), sizeof(Index));
}

// `from` may be `to`.
template <class T, class From, class To, class Order>
void radix_sort(OnDevice on, From from, To to, Index n, Order order, Index *room)
{
    if (n <= 0)
        return;
    const Index tiles = parts(n, tile_items<T>), counts = 256 * tiles;
    const Single<T, T *> spare{reinterpret_cast<T *>(room + counts + OnDevice::scan_room<Index>(counts))};
    const auto pass = [&](auto source, auto target) {
        count_digits<T><<<tiles, block_threads, 0, on.stream>>>(source, n, order, room);
        on.scan<Index>(room, counts, Add<Index>(), StoreAfter<Index *, Index, Add<Index>>{room, 0, {}}, room + counts);
        move_by_digit<T><<<tiles, block_threads, 0, on.stream>>>(source, target, n, order, room);
        order.begin += 8;
    };
    for (pass(from, spare); order.begin < order.end; pass(to, spare)) {
        pass(spare, to);
        if (order.begin >= order.end)
            return;
    }
    on.each(n, PutSorted<T, To>{spare.keys, to});
}

} // namespace clport::parallel
