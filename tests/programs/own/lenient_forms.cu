// What nvcc accepts and Clang does not: shared objects with constructors, and declarations that disagree.
#include <stdio.h>

struct Sum {
    float total = 0;
    int count;
    __device__ void add(float v) { total += v; count++; }
};
struct Point {
    int x, y;
    __host__ __device__ Point(int x = 0, int y = 0) : x(x), y(y) {}
};

__host__ __device__ int twice(int v);
__device__ int twice(int v) { return 2 * v; }
__device__ int thrice(int v);
__host__ __device__ int thrice(int v) { return 3 * v; }
struct Box { int side; __host__ __device__ int area() const; __device__ int rim() const; };
int Box::area() const { return side * side; }
int Box::rim() const { return 4 * side; }

__global__ void gather(int *out)
{
    __shared__ Sum sum;
    __shared__ Point points[4];
    __shared__ dim3 shape;
    int t = threadIdx.x;
    if (t == 0) {
        sum = Sum();
        sum.count = 0;
        sum.add(2.5f);
        shape = blockDim;
    }
    points[t] = Point(t, twice(t));
    __syncthreads();
    out[t] = points[3 - t].y + thrice(sum.count) + int(sum.total * 2) + shape.x + Box{t}.area() + Box{t}.rim();
}

int main()
{
    int *out, h[4];
    cudaMalloc(&out, sizeof h);
    gather<<<1, 4>>>(out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d host %d\n", h[0], h[1], h[2], h[3], Box{3}.area());
}
