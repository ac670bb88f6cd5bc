// What the generated programs of one file share: the log, a few helpers, and the code that runs a kernel.
// With -DPLAIN_CXX the file is ordinary C++, in which the threads run one after another.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>

using u32 = unsigned;
using u64 = unsigned long long;

#ifdef PLAIN_CXX
#define __host__
#define __device__
#define __global__
#define __constant__
#define __shared__ static
static struct { u32 x; } threadIdx;
#endif

#define HD __host__ __device__
// CUDA's pass for the host compiles these functions too, and must not meet the device's variables in them.
#if defined(PLAIN_CXX) || defined(__CUDA_ARCH__)
#define ON_DEVICE(pointer) (pointer)
#else
#define ON_DEVICE(pointer) nullptr
#endif

constexpr u32 THREADS = 4, SHOWN = 250, ROOM = 128;

// The first values show where two runs part, and the hash covers all the rest.
struct Log { u32 count, hash, values[SHOWN]; };
__device__ Log logs[THREADS];

HD inline u32 note(u32 value)
{
    Log *log = ON_DEVICE(&logs[threadIdx.x]);
    log->values[log->count < SHOWN ? log->count : SHOWN - 1] = value;
    log->count++;
    log->hash = (log->hash ^ log->hash >> 15) * 2654435761u + value;
    return value;
}

struct Pair { u32 first, second; };
struct alignas(16) Room { unsigned char bytes[ROOM]; };

HD inline u32 &either(bool first, u32 &a, u32 &b) { return first ? a : b; }
HD inline u32 total(const u32 *four) { return four[0] + 3 * four[1] + 5 * four[2] + 7 * four[3]; }
template <class T> HD T *same(T *pointer) { return pointer; }
template <class T> HD void exchange(T &a, T &b) { T old = std::move(a); a = std::move(b); b = std::move(old); }

template <class T> struct Span {
    T *start;
    u32 size;
    HD T *begin() const { return start; }
    HD T *end() const { return start + size; }
    HD T &operator[](u32 index) const { return start[index % size]; }
};

#define TWICE(x) ((void)(x), (x))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define UPDATE(place, op, x) do { (place) op##= (x); } while (0)
#define REPEAT(i, n) for (u32 i = 0; i < (n); i++)

static Log seen[THREADS];

#ifdef PLAIN_CXX
#define LAUNCH(kernel) \
    u32 memory[THREADS * 4]; \
    memset(logs, 0, sizeof logs); \
    for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++) kernel(memory); \
    memcpy(seen, logs, sizeof logs)
#else
static void check(cudaError_t error)
{
    if (error == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    exit(1);
}

#define LAUNCH(kernel) \
    u32 *memory; \
    check(cudaMalloc(&memory, THREADS * 4 * sizeof(u32))); \
    memset(seen, 0, sizeof seen); \
    check(cudaMemcpyToSymbol(logs, seen, sizeof seen)); \
    kernel<<<1, THREADS>>>(memory); \
    check(cudaGetLastError()); \
    check(cudaMemcpyFromSymbol(seen, logs, sizeof seen)); \
    check(cudaFree(memory))
#endif

static void show(const char *name)
{
    REPEAT(thread, THREADS) {
        const Log &log = seen[thread];
        REPEAT(i, std::min(log.count, SHOWN)) printf("%s thread %u value %u: %u\n", name, thread, i, log.values[i]);
        printf("%s thread %u: %u values, hash %u\n", name, thread, log.count, log.hash);
    }
}

#define RUN(program) do { LAUNCH(program::entry); show(#program); } while (0)
