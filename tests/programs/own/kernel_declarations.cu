// Kernels and device variables in every kind of declaration, launched from classes and before main.
// nvcc: --extended-lambda
#include <cstdio>

extern "C" {
__global__ void plain(int *out) { out[threadIdx.x] += 1; }
}
extern "C" __global__ void sum(int *sum) { sum[threadIdx.x] += 2; }
namespace { __global__ void hidden(int *out, const __grid_constant__ int4 v) { out[threadIdx.x] += v.w; } }

template <class T, int Block = 4, class = void> __global__ void __launch_bounds__(Block) scaled(T *out, T k) { out[threadIdx.x] *= k; }
template __global__ void scaled<int>(int *, int);
template __global__ void scaled<float, 8>(float *, float);

enum class Way : char { Up = 1, Down = -1 };
template <Way W, char C, unsigned long long Big> __global__ void stepped(int *out) { out[threadIdx.x] += int(W) * C + int(Big >> 40); }

struct Gain {
    int k;
    constexpr Gain(int k = 0) : k(k) {}
    __device__ int operator()(int v) const { return k * v; }
};
__device__ Gain gain(3);
__constant__ Gain gains[2] = {5, 7};
template <class T> __device__ T bias = T(9);

class Secret {
    int code = 11;
    friend __global__ void reveal(int *, Secret);
};
__global__ void reveal(int *out, Secret s) { out[threadIdx.x] += gain(s.code) + gains[threadIdx.x & 1](1) + bias<int>; }

template <class F> struct Wrapped { char tag; F f; };
template <class F> __global__ void apply(int *out, Wrapped<F> w) { out[threadIdx.x] += w.f(threadIdx.x) + w.tag; }
template <class T> struct Runner {
    T offset;
    template <int N> void run(int *out) const
    {
        T local = offset;
        auto f = [local] __device__(int i) { return int(local) + N * i; };
        apply<<<1, 4>>>(out, Wrapped<decltype(f)>{1, f});
    }
};

struct Early {
    int *data;
    Early() { cudaMalloc(&data, 16); cudaMemset(data, 0, 16); plain<<<1, 4>>>(data); }
} early;

int main()
{
    int *d = early.data, h[4];
    sum<<<1, 4>>>(d);
    hidden<<<1, 4>>>(d, make_int4(1, 2, 3, 4));
    scaled<<<1, 4>>>(d, 2);
    stepped<Way::Down, 'a', 3ull << 40><<<1, 4>>>(d);
    reveal<<<1, 4>>>(d, Secret());
    Runner<short>{20}.run<2>(d);
    Runner<short>{30}.run<5>(d);
    Runner<double>{40.5}.run<2>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", h[0], h[1], h[2], h[3]);
}
