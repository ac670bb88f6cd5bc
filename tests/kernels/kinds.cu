// Each kind of parameter, variable and name that host code can meet.
#include <shared.h>
#include <stdint.h>
#include <stdio.h>

enum class Mode { Add = 1, Negate = -2 };

struct Base {
    char tag;
};
struct alignas(16) Mixed : Base {
    double weight;
    short grid[2][3];
    float4 place;
    bool flag;
};
struct __attribute__((packed)) Tight {
    char first;
    int second;
};
struct View {
    float *values;
    cudaTextureObject_t colours;
};
struct Large {
    int numbers[300];
};
struct Node {
    Node *next;
    virtual int kind() const;
};

__constant__ float weights[4] = {1, 2, 3, 4};
__device__ unsigned long long launches;
namespace inner
{
__device__ Mixed kept;
}
texture<uchar2, 1, cudaReadModeNormalizedFloat> shades;
surface<void, 2> canvas;

__global__ void numbers(double *out, bool a, signed char b, unsigned short c, long long d, size_t e, Mode mode, float block)
{
    *out = (a + b + c + d + (double)e + block) * (int)mode;
    launches++;
}

__global__ void structs(double *out, Settings settings, Mixed mixed, Tight tight, Large large, const Mixed *more, Node *)
{
    out[0] = settings.count * settings.scale + mixed.tag + mixed.weight + mixed.grid[1][2] + mixed.place.w + mixed.flag;
    out[1] = tight.first + tight.second + large.numbers[299] + more[1].weight;
    inner::kept = mixed;
}

extern "C" __global__ void textures(View view)
{
    view.values[0] = weights[0] + weights[3];
    view.values[1] = tex1Dfetch<int>(view.colours, 2);
    view.values[2] = tex1Dfetch(shades, 1).y;
    surf2Dwrite(9.0f, canvas, 4, 1);
}

namespace inner
{
template <class T, int N> __global__ void fill(T *out) { out[threadIdx.x] = N; }
template __global__ void fill<unsigned long long, 3>(unsigned long long *);
} // namespace inner

__global__ void twice(int *value) { *value *= 2; }
__global__ void twice(float *value) { *value *= 2; }
static __global__ void greet() { printf("hello from thread %d\n", threadIdx.x); }
