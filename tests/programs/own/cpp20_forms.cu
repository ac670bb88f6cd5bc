// C++20 in device code: concepts, comparison operators, designated initialisers, consteval and template lambdas.
// nvcc: -std=c++20 --expt-relaxed-constexpr
#include <bit>
#include <compare>
#include <concepts>
#include <cstdio>

struct Key { int major, minor; auto operator<=>(const Key &) const = default; };
struct Options { int gain = 2; float bias = 0.5f; int limit = 9; };
struct Empty {};
struct Tight { [[no_unique_address]] Empty none; int v; };
enum class Mode { Off, On };
consteval int cube(int n) { return n * n * n; }
__device__ int halve(std::integral auto v) { return v >> 1; }
__device__ int halve(std::floating_point auto v) { return int(v * 5); }
template <Key K> __device__ int weight() { return K.major * 10 + K.minor; }

__global__ void forms(int *out, Tight tight)
{
    using enum Mode;
    int t = threadIdx.x;
    out += 6 * t;
    Key a{1, t}, b{1, 2};
    *out++ = (a < b) + 2 * (a == b) + 4 * (a >= b) + 8 * (a != b) + 16 * ((t * 1.0f <=> 1.0f) > 0);
    Options options{.gain = t, .limit = 4};
    *out++ = options.gain + int(options.bias * 10) + options.limit + cube(3);
    *out++ = halve(t + 8) + halve(t * 1.0f) + weight<Key{3, 4}>();
    auto size = []<class T>(T) { return int(sizeof(T)); };
    *out++ = size('c') + size(1.0) + tight.v + int(sizeof tight) + (t & 1 ? int(On) : int(Off));
    *out++ = std::bit_cast<int>(float(t + 1)) >> 20;
    int sum = 0;
    for (int all[] = {1, 2, t}; int v : all)
        if (v > 1) [[likely]] sum += v;
    *out++ = sum;
}

int main()
{
    int *out, h[24];
    cudaMalloc(&out, sizeof h);
    forms<<<1, 4>>>(out, {{}, 40});
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 24; i++) printf("%d%c", h[i], i % 6 == 5 ? '\n' : ' ');
}
