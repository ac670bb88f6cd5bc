// Device pointers in every kind of declaration that a plain port gives another type.
#include <cstdio>
#include <cstdlib>
#include <utility>

#define CHECK(call)                                                              \
    do {                                                                         \
        cudaError_t status = (call);                                             \
        if (status != cudaSuccess) {                                             \
            printf("line %d: %s\n", __LINE__, cudaGetErrorString(status));       \
            exit(1);                                                             \
        }                                                                        \
    } while (0)

const int N = 8;
typedef int *Vector;
static int *first, on_host[N], *second = NULL;

struct Pair {
    int *in, count, *out;
};

class Holder {
public:
    explicit Holder(int count) : data_(nullptr) { cudaMalloc(&data_, count * sizeof(*data_)); }
    ~Holder() { cudaFree(data_); }
    int *data() const { return data_; }

private:
    int *data_;
};

__constant__ int factor = 3;

__global__ void count(int *out, int from) { out[threadIdx.x] = from + threadIdx.x; }
__global__ void scale(const int *__restrict__ in, int *const out, const int *extra)
{
    out[threadIdx.x] = factor * in[threadIdx.x] + (extra ? extra[threadIdx.x] : 0);
}
template <class T> __global__ void negate(T *v) { v[threadIdx.x] = -v[threadIdx.x]; }

void show(const char *label, const int *device);

template <int Threads, class T> __global__ void add(T *v, T amount) { v[threadIdx.x % Threads] += amount; }
template <class Real> void add_to_zero(Real amount)
{
    Real *device, result;
    cudaMalloc(&device, sizeof(Real));
    cudaMemset(device, 0, sizeof(Real));
    add<1><<<1, 1>>>(device, amount);
    cudaMemcpy(&result, device, sizeof(Real), cudaMemcpyDeviceToHost);
    printf("template: %g\n", (double)result);
}

static int *made(size_t count)
{
    int *fresh;
    CHECK(cudaMalloc((void **)&fresh, count * sizeof(int)));
    return fresh;
}
static void make_at(int **place) { CHECK(cudaMalloc(place, N * sizeof(int))); }
static void make_in(int *&place) { place = made(N); }
static void make_any(void **place, size_t bytes) { cudaMalloc(place, bytes); }

void show(const char *label, const int *device)
{
    int *host = on_host;
    CHECK(cudaMemcpy(host, device, sizeof on_host, cudaMemcpyDeviceToHost));
    printf("%s: %d %d %d\n", label, host[0], host[1], host[N - 1]);
}

int main(int argc, char **)
{
    make_at(&first);
    make_in(second);
    if (argc > 0)
        count<<<1, N>>>(first, 10);
    else
        count<<<1, N>>>(first, 20);
    scale<<<1, N>>>(first, second, NULL);
    show("globals", second);

    int *h = (int *)calloc(N, sizeof(int)), *d, *both[2];
    Vector v;
    make_any((void **)&d, N * sizeof(int));
    v = made(N);
    for (int k = 0; k < 2; k++)
        CHECK(cudaMalloc(&both[k], N * sizeof(int)));
    h[1] = 5;
    cudaMemcpy(d, h, N * sizeof(int), cudaMemcpyHostToDevice);
    CHECK(cudaMemset(v, 1, N * sizeof(int)));
    scale<<<1, N>>>(d, both[0], v);
    show("array", both[0]);

    for (int turn = 0; turn < 3; turn++) {
        scale<<<1, N>>>(first, second, 0);
        int *kept = first;
        first = second;
        second = kept;
    }
    std::swap(first, second);
    show("swapped", argc > 0 ? second : first);

    Pair pair = {first, N, both[1]};
    const int seven = 7;
    CHECK(cudaMemcpyToSymbol(factor, &seven, sizeof seven));
    scale<<<1, pair.count>>>(pair.in, pair.out, nullptr);
    show("struct", pair.out);

    Holder holder(N);
    CHECK(cudaMemcpy(holder.data(), pair.out, N * sizeof(int), cudaMemcpyDeviceToDevice));
    auto same = holder.data();
    negate<<<1, N>>>(same);
    show("class", holder.data());

    add_to_zero(1.5f);
    add_to_zero(2);

    int *nothing = NULL;
    CHECK(cudaFree(nothing));
    CHECK(cudaMemcpy(h, d, argc - 1, cudaMemcpyDeviceToHost));
    if (d != NULL && v)
        CHECK(cudaFree(d));
    count<<<1, 2048>>>(v, 0);
    printf("%s\n", cudaGetErrorString(cudaGetLastError()));
    cudaMalloc(&nothing, size_t(1) << 50);
    printf("%s\n", cudaGetErrorString(cudaGetLastError()));
    printf("%s\n", cudaGetErrorString(cudaGetLastError()));
}
