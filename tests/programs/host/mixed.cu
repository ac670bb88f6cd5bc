// Device pointers that must stay pointers, beside those that become buffers, and both in one launch.
#include <cstdio>
#include <vector>

struct Padding {
    long unused = 1;
};
struct Value {
    int value = 2;
};
struct Both : Padding, Value {};

__global__ void gather(int **rows, const int *weights, int *out) { out[threadIdx.x] = *rows[threadIdx.x] * weights[threadIdx.x]; }
__global__ void read(const Value *in, int *out) { printf("base %d\n", *out = in->value); }

static void set(int *anywhere, int value) { cudaMemcpy(anywhere, &value, sizeof value, cudaMemcpyDefault); }

int main()
{
    std::vector<int *> rows(2);
    int **table, *weights, *out, host[2];
    for (int *&row : rows)
        cudaMalloc(&row, sizeof(int));
    cudaMalloc(&table, 2 * sizeof(int *));
    cudaMalloc(&weights, sizeof host);
    cudaMalloc(&out, sizeof host);
    set(rows[0], 3), set(rows[1], 4), set(host, 10), set(host + 1, 100);
    cudaMemcpy(table, rows.data(), 2 * sizeof(int *), cudaMemcpyHostToDevice);
    cudaMemcpy(weights, host, sizeof host, cudaMemcpyHostToDevice);
    gather<<<1, 2>>>(table, weights, out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d, %td apart\n", host[0], host[1], (out + 2) - out);

    Both both, *whole;
    cudaMalloc(&whole, sizeof both);
    cudaMemcpy(whole, &both, sizeof both, cudaMemcpyHostToDevice);
    const Value *part = whole;
    read<<<1, 1>>>(part, out + 1);
    cudaMemcpy(host, out + 1, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d, %s\n", host[0], cudaGetErrorString(cudaFree(out)));
}
