// Pointers into the middle of an allocation, in copies, fills, variables and launches.
#include <cstdio>
#include <utility>

struct Cell {
    short a, b, c;
};

__global__ void count(int *out, int from) { out[threadIdx.x] = from + threadIdx.x; }
__global__ void add(const int *const one, int scale, const int *other, int *out)
{
    extern __shared__ int sums[];
    sums[threadIdx.x] = scale * one[threadIdx.x] + other[threadIdx.x];
    out[threadIdx.x] = sums[threadIdx.x];
}
template <class T> __global__ void mark(T *cells) { cells[threadIdx.x].b = 7; }

static void show(const char *label, const int *device, int n)
{
    int host[16];
    cudaMemcpy(host, device, n * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%s:", label);
    for (int k = 0; k < n; k++)
        printf(" %d", host[k]);
    printf("\n");
}

static int *row(int *matrix, int number) { return &matrix[number * 4]; }

int main()
{
    int *all, *middle, *other, *quarters[4];
    cudaMalloc(&all, 16 * sizeof(int));
    cudaMalloc(&other, 16 * sizeof(int));
    cudaMemset(other, 0, 16 * sizeof(int));
    cudaStream_t streams[4];
    for (int k = 0; k < 4; k++) {
        cudaStreamCreate(&streams[k]);
        quarters[k] = all + 4 * k;
        count<<<1, 4, 0, streams[k]>>>(quarters[k], 100 * k);
    }
    show("streams", all, 16);

    middle = all + 16 - 9;
    add<<<1, 3, 3 * sizeof(int)>>>(middle, 2, row(all, 3), other + 1);
    show("launch", other, 5);

    middle += 2;
    middle--;
    if (middle && middle != NULL)
        cudaMemcpy(other + 8, middle - 1, 2 * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaMemset((char *)(other + 10) + 1, 1, 2);
    show("copies", other + 7, 4);

    int *start = all;
    std::swap(start, middle);
    for (int *at = start; middle; at += 3) {
        show("walk", at, 2);
        middle = NULL;
    }

    count<<<1, 16>>>(all, 0);
    Cell *cells = (Cell *)(all + 1);
    mark<<<1, 2>>>(cells + 1);
    show("cast", all, 6);
    cudaFree(all);
    cudaFree(other);
}
