// Every atomic, in each scope, on global and shared memory, with results that do not depend on the order of threads.
// nvcc: -arch=sm_90
#include <stdio.h>

#define THREADS 96

template <class T> struct Cells {
    T add, sub, exchanged, displaced, low, high, all, any, parity, swapped;
};

struct State {
    Cells<int> i;
    Cells<unsigned> u;
    Cells<long long> l;
    Cells<unsigned long long> ul;
    Cells<float> f;
    double sum;
    unsigned inc, dec;
    unsigned short halves[2];
};

#define ORDER_AND_BITS(c, v, scope)                                                                                    \
    atomicMin##scope(&c.low, v);                                                                                       \
    atomicMax##scope(&c.high, v);                                                                                      \
    atomicAnd##scope(&c.all, v | 0x5555);                                                                              \
    atomicOr##scope(&c.any, v & 0x3333);                                                                               \
    atomicXor##scope(&c.parity, v)

// What is displaced and what stays add up to the same in any order.
#define ADD_AND_EXCHANGE(c, v, scope)                                                                                  \
    atomicAdd##scope(&c.add, v);                                                                                       \
    atomicAdd##scope(&c.displaced, atomicExch##scope(&c.exchanged, v))

#define COUNT_BY_SWAPPING(T, cell, scope)                                                                              \
    for (T expected = 0, seen; (seen = atomicCAS##scope(&cell, expected, (T)(expected + 3))) != expected;)             \
    expected = seen

#define UPDATE(scope)                                                                                                  \
    ORDER_AND_BITS(s->i, v, scope);                                                                                    \
    ORDER_AND_BITS(s->u, (unsigned)v, scope);                                                                          \
    ORDER_AND_BITS(s->l, wide, scope);                                                                                 \
    ORDER_AND_BITS(s->ul, (unsigned long long)wide, scope);                                                            \
    ADD_AND_EXCHANGE(s->i, v, scope);                                                                                  \
    ADD_AND_EXCHANGE(s->u, (unsigned)v, scope);                                                                        \
    ADD_AND_EXCHANGE(s->ul, (unsigned long long)wide, scope);                                                          \
    ADD_AND_EXCHANGE(s->f, v * 0.25f, scope);                                                                          \
    COUNT_BY_SWAPPING(int, s->i.swapped, scope);                                                                       \
    COUNT_BY_SWAPPING(unsigned, s->u.swapped, scope);                                                                  \
    COUNT_BY_SWAPPING(unsigned long long, s->ul.swapped, scope);                                                       \
    atomicSub##scope(&s->i.sub, v);                                                                                    \
    atomicSub##scope(&s->u.sub, (unsigned)v);                                                                          \
    atomicAdd##scope(&s->sum, v * 1048576.5);                                                                          \
    atomicInc##scope(&s->inc, 36);                                                                                     \
    atomicDec##scope(&s->dec, 49)

__device__ void update(State *s, int id)
{
    const int v = (id * 7919 + 13) % 2001 - 1000;
    const long long wide = v * 10000000019LL;
    UPDATE();
    UPDATE(_block);
    UPDATE(_system);
    COUNT_BY_SWAPPING(unsigned short, s->halves[id % 3 == 0], );
}

__global__ void in_global(State *s) { update(s, threadIdx.x); }

__global__ void in_shared(State *s)
{
    __shared__ State copy;
    if (threadIdx.x == 0)
        copy = *s;
    __syncthreads();
    update(&copy, threadIdx.x + 1000);
    __syncthreads();
    if (threadIdx.x == 0)
        *s = copy;
}

__global__ void across_blocks(float4 *quad, float2 *pair, double *sum, unsigned *wrapping)
{
    const float t = threadIdx.x;
    atomicAdd(quad, make_float4(1, t, -t, 0.5f));
    atomicAdd(pair, make_float2(2, t));
    atomicAdd(sum, t + 0.125);
    atomicInc(wrapping, 1000);
}

template <class T> static void show(const char *label, const Cells<T> &c)
{
    const T values[] = {c.add, c.sub, (T)(c.exchanged + c.displaced), c.low, c.high, c.all, c.any, c.parity, c.swapped};
    printf("  %s", label);
    for (T value : values)
        printf(" %lld", (long long)value);
    printf("\n");
}

template <class T> static T *upload(const T &value)
{
    T *copy;
    cudaMalloc(&copy, sizeof value);
    cudaMemcpy(copy, &value, sizeof value, cudaMemcpyHostToDevice);
    return copy;
}

template <class T> static T download(const T *from)
{
    T value;
    if (cudaMemcpy(&value, from, sizeof value, cudaMemcpyDeviceToHost) != cudaSuccess)
        exit(1);
    return value;
}

static void show(const char *label, const State &s)
{
    printf("%s sum %lld inc %u dec %u halves %d %d\n", label, (long long)(2 * s.sum), s.inc, s.dec, s.halves[0],
           s.halves[1]);
    show("int", s.i);
    show("unsigned", s.u);
    show("long", s.l);
    show("unsigned_long", s.ul);
    show("float", s.f);
}

int main()
{
    State start = {};
    start.i.all = start.u.all = start.u.low = -1;
    start.l.all = start.ul.all = start.ul.low = -1;
    start.inc = start.dec = 77;
    State *global = upload(start), *shared = upload(start);
    in_global<<<1, THREADS>>>(global);
    in_shared<<<1, THREADS>>>(shared);
    show("global", download(global));
    show("shared", download(shared));

    float4 *quad = upload(float4{});
    float2 *pair = upload(float2{});
    double *sum = upload(0.0);
    unsigned *wrapping = upload(0u);
    across_blocks<<<64, THREADS>>>(quad, pair, sum, wrapping);
    const float4 q = download(quad);
    const float2 p = download(pair);
    printf("quad %d %d %d %d pair %d %d sum %d wrapping %u\n", (int)q.x, (int)q.y, (int)q.z, (int)q.w, (int)p.x,
           (int)p.y, (int)download(sum), download(wrapping));
}
