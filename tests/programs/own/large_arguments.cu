// Arguments beyond OpenCL's 1 KB, which change from launch to launch: read in place, changed, lent, and beside others.
#include <cstdio>

struct Table {
    char tag;
    double scale;
    int count;
    int values[500];
    short tail[3];
    unsigned *out;
};
struct __align__(16) Rows {
    int4 rows[100];
};

__constant__ unsigned salt;

__global__ void read_in_place(int step, Table table)
{
    unsigned sum = table.tag + table.tail[threadIdx.x % 3] + salt;
    for (int i = threadIdx.x; i < table.count; i += step)
        sum = sum * 31 + table.values[i];
    table.out[threadIdx.x] = table.out[threadIdx.x] * 3 + sum + int(table.scale * 4);
}

__global__ void change(Table table)
{
    table.values[threadIdx.x] = -1;
    table.out[threadIdx.x] += table.values[threadIdx.x / 2] + table.values[499];
}

__device__ __noinline__ int corner(const Rows &of, int row) { return of.rows[row].x + 7 * of.rows[99 - row].w; }

__global__ void lend(Rows a, unsigned *out, Rows b) { out[threadIdx.x] += corner(threadIdx.x % 2 ? a : b, threadIdx.x); }

__global__ void share(Rows a, Rows b, unsigned *out, int round)
{
    extern __shared__ int exchanged[];
    const int4 row = a.rows[threadIdx.x];
    exchanged[threadIdx.x] = row.x + row.y * row.z + b.rows[threadIdx.x * 3].w;
    __syncthreads();
    out[threadIdx.x] ^= exchanged[31 - threadIdx.x];
    if (threadIdx.x == 0 && round % 4 == 3)
        printf("round %d: %u\n", round, out[0]);
}

int main()
{
    Table table = {};
    Rows a, b;
    cudaMalloc(&table.out, 32 * sizeof(unsigned));
    cudaMemset(table.out, 0, 32 * sizeof(unsigned));
    for (int round = 0; round < 12; round++) {
        table.tag = round, table.scale = round / 4.0, table.count = 500 - round, table.tail[round % 3] = round;
        for (int i = 0; i < 500; i++)
            table.values[i] = i * i + round;
        for (int i = 0; i < 100; i++)
            a.rows[i] = make_int4(i, round, i + round, 3), b.rows[i] = make_int4(round * i, 1, 2, i - round);
        if (round == 6)
            cudaMemcpyToSymbol(salt, &round, sizeof round);
        read_in_place<<<1, 32>>>(32, table);
        change<<<1, 32>>>(table);
        lend<<<1, 32>>>(a, table.out, b);
        share<<<1, 32, 32 * sizeof(int)>>>(a, b, table.out, round);
        if (round % 2)
            cudaDeviceSynchronize();
    }
    unsigned results[32], checksum = 0;
    cudaMemcpy(results, table.out, sizeof results, cudaMemcpyDeviceToHost);
    for (const unsigned result : results)
        checksum = checksum * 131 + result;
    printf("checksum %u, %s\n", checksum, cudaGetErrorName(cudaGetLastError()));
}
