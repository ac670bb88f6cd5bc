// A diamond shares its virtual base, which the most derived class builds first and destroys last.
#include <cstdio>

struct Root {
    int *log, value;
    __device__ Root(int *l, int v) : log(l), value(v) { note(kind()); }
    __device__ virtual ~Root() { note(kind()); }
    __device__ virtual int kind() const { return 1; }
    __device__ virtual int depth() const { return 0; }
    __device__ void note(int digit) { *log = *log * 5 + digit; }
};
struct Left : virtual Root {
    int left = 10;
    __device__ Left(int *l) : Root(l, 100) { note(kind()); }
    __device__ ~Left() { note(kind()); }
    __device__ int kind() const override { return 2; }
};
struct Right : virtual Root {
    double right = 20;
    __device__ Right(int *l) : Root(l, 200) { note(depth() + value % 2); }
    __device__ int depth() const override { return int(right) / 10 + value / 1000; }
};
struct Both : Left, Right {
    char own = 3;
    __device__ Both(int *l, int v) : Root(l, v), Left(l), Right(l) { note(kind()); }
    __device__ int kind() const override { return own + 1; }
};
struct Plain { int shared = 4; };
struct A : virtual Plain { int a = 5; };
struct B : virtual Plain { int b = 6; };
struct AB : A, B {};

__device__ int through(Right *r) { return r ? r->value + r->kind() * 1000 : -1; }

__global__ void diamond(int *out)
{
    int t = threadIdx.x;
    out += 6 * t;
    out[0] = out[1] = 0;
    {
        Both both(out, t + 1);
        Right alone(out + 1);
        out[2] = through(t == 0 ? nullptr : t == 1 ? &alone : &both);
        Root &root = both;
        out[3] = root.kind() * 100 + root.depth() * 10 + both.left + int(sizeof both);
    }
    int log = 0;
    Root *made = t & 1 ? static_cast<Root *>(new Both(&log, 7)) : new Left(&log);
    delete made;
    out[4] = log;
    AB ab;
    static_cast<A &>(ab).shared += t;
    AB copy = ab;
    out[5] = static_cast<B &>(copy).shared * 100 + copy.a + copy.b;
}

int main()
{
    int *out, h[18];
    cudaMalloc(&out, sizeof h);
    diamond<<<1, 3>>>(out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 18; i++) printf("%d%c", h[i], i % 6 == 5 ? '\n' : ' ');
}
