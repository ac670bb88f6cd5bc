// Macros whose uses disagree, that shadow OpenCL's names, or that hold parts of statements and launches.
#include <assert.h>
#include <float.h>
#include <stdio.h>

#define min(a, b) ((a) < (b) ? (a) : (b))
#define uint unsigned int
#define VALUE(x) x
#define BUMP(x) ((x) += step)
#define BEGIN {
#define END }
#define EPS (4 * FLT_EPSILON)
#define ALIGNED __align__(16)
#define EMPTY
#define IDX (blockIdx.x * blockDim.x + threadIdx.x)
#define TWICE(s) s; s
#define POSITIVE(x) assert((x) > 0)
#define LARGER(a, b) ({ __typeof__(a) a_ = (a); __typeof__(b) b_ = (b); a_ > b_ ? a_ : b_; })
#define UNROLLED _Pragma("unroll")
#define WIDE long long
#define RUN(...) __VA_ARGS__

struct ALIGNED Pair { float a, b; };
__constant__ int step = 3;

__device__ void by_reference(int &v, int &step) { BUMP(v); }
__device__ EMPTY int by_value(int v, int step) BEGIN BUMP(v); return VALUE(v); END

template <int N> __device__ WIDE total(const int *p)
{
    WIDE sum = 0;
#pragma unroll N
    for (uint i = 0; i < N; i++) sum += (WIDE)p[i] << 33;
    UNROLLED for (int i = 0; i < 2; i++) sum += i;
    return sum;
}

__global__ void forms(long long *out)
{
#define ROW 5
    int v[ROW] = {1, 2, 3}, k = IDX;
    BUMP(k);
    by_reference(k, v[1]);
    TWICE(k = by_value(k, 2));
    POSITIVE(k);
#undef ROW
#define ROW 2
#ifdef __CUDACC__
    k += ROW;
#endif
#if __cplusplus > 199711L
    k *= 2;
#endif
    Pair p = {EPS * 1e7f, 2};
    out[IDX] = total<3>(v) + min(k, 30) + LARGER(k++, 25) + (IDX - 1 > 7) + (int)p.a + sizeof p + __LINE__ + k;
}

int main()
{
    long long *out, h[6];
    cudaMalloc(&out, sizeof h);
    RUN(forms<<<2, 3>>>(out));
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (long long v : h) printf("%lld\n", v);
}
