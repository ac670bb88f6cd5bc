// CUB's collectives and device algorithms against loops on the host, in the shapes that take other paths.
#include <algorithm>
#include <cstdio>
#include <cub/cub.cuh>
#include <numeric>
#include <vector>

// Composition of x -> a * x + b, in which order matters.
struct Affine {
    unsigned short a, b;
};
struct Compose {
    __host__ __device__ Affine operator()(Affine f, Affine g) const
    {
        return {(unsigned short)(1u * g.a * f.a), (unsigned short)(1u * g.a * f.b + g.b)};
    }
};
struct Running {
    int total;
    __device__ int operator()(int tile)
    {
        total += tile;
        return total - tile;
    }
};
struct Even {
    __host__ __device__ bool operator()(int v) const { return v % 2 == 0; }
};

constexpr int N = 3000, THREADS = 70;
using Ints = std::vector<int>;

// A block of 10 x 7 threads, whose last warp is not whole, walks over all tiles.
__global__ void tiles(const int *in, int *sums, int *steps)
{
    using Scan = cub::BlockScan<int, 10, cub::BLOCK_SCAN_WARP_SCANS, 7>;
    __shared__ Scan::TempStorage scan;
    Running running{100};
    for (int start = 0; start < N; start += THREADS * 3) {
        int items[3], back[3];
        cub::BlockLoad<int, 10, 3, cub::BLOCK_LOAD_TRANSPOSE, 7>().Load(in + start, items, N - start, 0);
        Scan(scan).ExclusiveSum(items, items, running);
        cub::BlockAdjacentDifference<int, 10, 7>().SubtractLeft(items, back, cub::Difference(), 0);
        cub::BlockStore<int, 10, 3, cub::BLOCK_STORE_TRANSPOSE, 7> store;
        store.Store(sums + start, items, N - start);
        store.Store(steps + start, back, N - start);
    }
}

__global__ void composed(const int *in, int *out)
{
    const int i = threadIdx.x;
    Affine f = {(unsigned short)(in[i] | 1), (unsigned short)in[i + 1]}, before, total;
    cub::BlockScan<Affine, THREADS>().ExclusiveScan(f, before, Affine{3, 4}, Compose(), total);
    const Affine reduced = cub::BlockReduce<Affine, THREADS>().Reduce(f, Compose(), 41);
    out[i] = i == 0 ? reduced.b : before.b + total.b;
}

__global__ void warps(const int *in, int *segments, int *before)
{
    const int i = threadIdx.x;
    __shared__ cub::WarpReduce<int, 16>::TempStorage reduce[4];
    __shared__ cub::WarpScan<int, 4>::TempStorage scan[16];
    const int sum = cub::WarpReduce<int, 16>(reduce[i / 16]).HeadSegmentedSum(in[i], i % 5 == 0);
    segments[i] = i % 5 == 0 ? sum : 0;
    int total;
    cub::WarpScan<int, 4>(scan[i / 4]).ExclusiveSum(in[i], before[i], total);
    before[i] += 3 * total;
}

template <class T> T *shared(int n)
{
    T *memory;
    cudaMallocManaged(&memory, n * sizeof(T));
    return memory;
}

static void check(const char *what, const int *got, const Ints &wanted)
{
    cudaDeviceSynchronize();
    printf("%s %s\n", what, std::equal(wanted.begin(), wanted.end(), got) ? "agrees" : "differs");
}

int main()
{
    int *in = shared<int>(N), *out = shared<int>(N), *more = shared<int>(N), *count = shared<int>(1);
    for (int i = 0; i < N; i++)
        in[i] = (i / 3 * 2654435761u >> 24) - 90;
    const Ints values(in, in + N);
    Ints a(N), b(N);

    tiles<<<1, dim3(10, 7)>>>(in, out, more);
    for (int i = 0; i < N; i++) {
        a[i] = i == 0 ? 100 : a[i - 1] + values[i - 1];
        b[i] = i % (THREADS * 3) == 0 ? a[i] : values[i - 1];
    }
    check("running prefix", out, a);
    check("differences", more, b);

    composed<<<1, THREADS>>>(in, out);
    std::vector<Affine> totals{{1, 0}};
    for (int i = 0; i < THREADS; i++)
        totals.push_back(Compose()(totals[i], {(unsigned short)(values[i] | 1), (unsigned short)values[i + 1]}));
    a = {totals[41].b};
    for (int i = 1; i < THREADS; i++)
        a.push_back(Compose()({3, 4}, totals[i]).b + totals.back().b);
    check("order of operands", out, a);

    warps<<<1, 64>>>(in, out, more);
    a = b = Ints(64);
    const auto sum = [&](int from, int to) { return std::accumulate(&values[from], &values[to], 0); };
    for (int i = 0; i < 64; i++) {
        a[i] = i % 5 == 0 ? sum(i, std::min(i + 5, i / 16 * 16 + 16)) : 0;
        b[i] = sum(i / 4 * 4, i) + 3 * sum(i / 4 * 4, i / 4 * 4 + 4);
    }
    check("segments", out, a);
    check("narrow scans", more, b);

    size_t bytes = 1 << 20;
    void *room = shared<char>(bytes);
    cub::DeviceSelect::If(room, bytes, in, out, count, N, Even());
    a.clear();
    std::copy_if(values.begin(), values.end(), std::back_inserter(a), Even());
    check("chosen", out, a);
    check("chosen count", count, {int(a.size())});
    cub::TransformInputIterator<bool, Even, int *> flags(in, Even());
    cub::DeviceSelect::Flagged(room, bytes, in, flags, more, count, N);
    check("flagged", more, a);
    cub::DeviceSelect::Unique(room, bytes, in, out, count, 0);
    check("none", count, {0});

    cub::DeviceRunLengthEncode::Encode(room, bytes, in, out, more, count, N);
    a = values;
    a.erase(std::unique(a.begin(), a.end()), a.end());
    check("runs", out, a);
    check("lengths", more, Ints(a.size(), 3));

    auto *best = shared<cub::KeyValuePair<int, int>>(1);
    cub::DeviceReduce::ArgMax(room, bytes, in, best, N);
    const auto top = std::max_element(values.begin(), values.end());
    check("greatest", &best->key, {int(top - values.begin()), *top});

    cub::DeviceScan::InclusiveSum(room, bytes, cub::ConstantInputIterator<unsigned char>(200), out, N);
    check("widened", out + N - 1, {200 * N});

    float *reals = shared<float>(2 * N);
    a.resize(N);
    for (int i = 0; i < N; i++) {
        reals[i] = values[i] * 0.5f;
        more[i] = a[i] = i;
    }
    cub::DeviceRadixSort::SortPairsDescending(room, bytes, reals, reals + N, more, out, N);
    std::stable_sort(a.begin(), a.end(), [&](int i, int j) { return values[i] > values[j]; });
    check("real keys", out, a);

    bytes = 8;
    printf("too little room %s\n", cudaGetErrorName(cub::DeviceRadixSort::SortKeys(room, bytes, in, out, N)));
}
