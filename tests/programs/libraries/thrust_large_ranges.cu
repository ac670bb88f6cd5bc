// Sorts and scans of one item, of a tile and a bit, and of many tiles, against the standard library.
#include <algorithm>
#include <cstdio>
#include <cub/cub.cuh>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

static const int sizes[] = {0, 1, 2304, 3841, 70001};

template <class T> thrust::host_vector<T> numbers(int n)
{
    thrust::host_vector<T> all(n);
    unsigned long long state = n;
    for (T &it : all) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        it = T((long long)state >> state % 61);
    }
    return all;
}

template <class T> bool same(const thrust::host_vector<T> &wanted, const thrust::device_vector<T> &got)
{
    return wanted == thrust::host_vector<T>(got);
}

template <class Key, class Less> void sort_keys(const char *what, Less less)
{
    int right = 0;
    for (const int n : sizes) {
        thrust::host_vector<Key> wanted = numbers<Key>(n);
        thrust::device_vector<Key> keys = wanted;
        thrust::sort(keys.begin(), keys.end(), less);
        std::sort(wanted.begin(), wanted.end(), less);
        right += same(wanted, keys);
    }
    printf("%s: %d right\n", what, right);
}

// The values show whether equal keys keep their order.
template <class Key, class Less, class Sort> void sort_pairs(const char *what, Less less, Sort sort)
{
    int right = 0;
    for (const int n : sizes) {
        const thrust::host_vector<Key> original = numbers<Key>(n);
        thrust::host_vector<int> wanted(n);
        std::iota(wanted.begin(), wanted.end(), 0);
        thrust::device_vector<Key> keys = original;
        thrust::device_vector<int> values = wanted;
        sort(keys, values);
        std::stable_sort(wanted.begin(), wanted.end(), [&](int a, int b) { return less(original[a], original[b]); });
        right += same(wanted, values);
    }
    printf("%s: %d right\n", what, right);
}

// Composes the maps x -> a x + b, which do not commute. Padding makes it too large to pass through shared memory.
template <int Padding> struct Map {
    unsigned a, b, unused[Padding];

    __host__ __device__ Map operator+(const Map &then) const { return {then.a * a, then.a * b + then.b, {}}; }
    bool operator==(const Map &other) const { return a == other.a && b == other.b; }
};

template <class T> void scan_maps()
{
    int right = 0;
    for (const int n : sizes) {
        thrust::host_vector<T> wanted;
        for (const unsigned number : numbers<unsigned>(n))
            wanted.push_back({number | 1, number, {}});
        thrust::device_vector<T> maps = wanted;
        thrust::inclusive_scan(maps.begin(), maps.end(), maps.begin());
        std::partial_sum(wanted.begin(), wanted.end(), wanted.begin());
        right += same(wanted, maps);
    }
    printf("scan of %zu bytes: %d right\n", sizeof(T), right);
}

int main()
{
    sort_keys<int>("int", thrust::less<int>());
    sort_keys<double>("double, falling", thrust::greater<double>());
    sort_pairs<signed char>("bytes with values", std::less<>(), [](auto &keys, auto &values) {
        thrust::stable_sort_by_key(keys.begin(), keys.end(), values.begin());
    });
    const auto by_bits = [](unsigned a, unsigned b) { return (a & 0x3ffff8) < (b & 0x3ffff8); };
    sort_pairs<unsigned>("bits 3 to 21", by_bits, [](auto &keys, auto &values) {
        thrust::device_vector<unsigned> keys_out(keys.size());
        thrust::device_vector<int> values_out(keys.size());
        size_t bytes = 0;
        const auto run = [&](void *room) {
            cub::DeviceRadixSort::SortPairs(room, bytes, keys.data().get(), keys_out.data().get(), values.data().get(),
                                            values_out.data().get(), keys.size(), 3, 22);
        };
        run(nullptr);
        run(thrust::device_vector<char>(bytes).data().get());
        values = values_out;
    });
    scan_maps<Map<1>>();
    scan_maps<Map<8>>();
}
