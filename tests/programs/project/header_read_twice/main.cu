// A header is included once for each type, and makes kernels with other names each time.
#include <cstdio>
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define KERNEL(name, value) __global__ void JOIN(name, TYPE)(int *out) { *out += value; }
#define TYPE char
#include "typed.cuh"
#undef TYPE
#define TYPE short
#include "typed.cuh"
#undef TYPE
#define TYPE double
#include "typed.cuh"

int main()
{
    int *out, sum;
    cudaMalloc(&out, sizeof sum);
    void (*kernels[])(int *) = {size_char, size_short, size_double, tens_char, tens_short, tens_double};
    for (auto kernel : kernels) {
        cudaMemset(out, 0, sizeof sum);
        kernel<<<1, 1>>>(out);
        cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost);
        printf("%d\n", sum);
    }
}
