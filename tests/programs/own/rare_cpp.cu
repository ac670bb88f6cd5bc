// Corners of C++17: ordered operators, inherited constructors, initialiser lists, member pointers, constant objects.
// nvcc: --expt-relaxed-constexpr
#include <cstdio>
#include <initializer_list>
#include <tuple>

struct Trail { int digits = 0; __device__ int add(int d) { return digits = digits * 10 + d; } };
struct Cell { int v; __device__ Cell &operator=(int x) { v = x; return *this; } __device__ void operator+=(int x) { v += x; } };
struct Shape {
    int side = 2;
    constexpr Shape() = default;
    __device__ explicit Shape(int s) : side(s) {}
    __device__ virtual int area() const { return side; }
    __device__ virtual const Shape *self() const { return this; }
    __device__ int twice() const { return 2 * side; }
};
struct Tag { int tag = 7; __device__ virtual int id() const { return tag; } __device__ int next() const { return tag + 1; } };
struct Square : Tag, Shape {
    using Shape::Shape;
    __device__ int area() const override { return side * side + tag; }
    __device__ const Square *self() const override { return this; }
};
struct Cached { int base; mutable int hits = 0; __device__ int get() const { return base + ++hits; } };
struct alignas(16) Line { int v = 5; };
struct Counter { static constexpr int step(int n) { return n ? 10 * step(n - 1) : 1; } template <class T> static constexpr T one = T(1); };
__device__ int table[4] = {5, 6, 7, 8};
__device__ int &second = table[1];
__device__ constexpr int operator""_k(unsigned long long n) { return 1000 * n; }
__device__ int sum(std::initializer_list<int> all) { int s = 0; for (int v : all) s = 2 * s + v; return s; }
template <class... F> struct Overloads : F... { using F::operator()...; };
template <class... F> Overloads(F...) -> Overloads<F...>;

__global__ void corners(int *out)
{
    int t = threadIdx.x;
    out += 10 * t;
    Trail trail;
    Cell cells[2] = {};
    cells[trail.add(1) & 1] = trail.add(2);
    cells[trail.add(3) & 1] += trail.add(4);
    *out++ = trail.digits + cells[1].v;

    Square square(t + 2);
    const Shape &shape = square;
    int (Shape::*measure)() const = t & 1 ? &Shape::area : &Shape::twice;
    int (Square::*moved)() const = measure;
    int Square::*field = t & 2 ? static_cast<int Square::*>(&Shape::side) : &Square::tag;
    *out++ = (shape.*measure)() + 100 * (square.*moved)() + 10000 * (square.*field);
    *out++ = shape.self()->side + (shape.self() == &shape);

    const Cached cached{t};
    cached.get();
    *out++ = cached.get() + Counter::step(t % 3) + Counter::one<int> + second + 2_k;
    *out++ = sum({t, 2, 3}) + sum({});

    auto [a, b, c] = std::make_tuple(t, 2.5f, 'c');
    int x = 0, y = 0;
    auto both = std::tie(x, y);
    std::get<1>(both) = a + int(2 * b) + c;
    *out++ = y;

    Overloads choose{[t](int v) { return v + t; }, [](float v) { return int(v * 4); }};
    *out++ = choose(1) + choose(1.5f);

    Line *line = new Line;
    *out++ = line->v;
    delete line;

    struct Local { int n; __device__ int down() { return n ? Local{n - 1}.down() + n : 0; } };
    *out++ = Local{t + 3}.down();
    auto factorial = [](auto self, int n) -> int { return n ? n * self(self, n - 1) : 1; };
    *out++ = factorial(factorial, t + 2);
}

int main()
{
    int *out, h[40];
    cudaMalloc(&out, sizeof h);
    corners<<<1, 4>>>(out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 40; i++) printf("%d%c", h[i], i % 10 == 9 ? '\n' : ' ');
}
