// thrust::device runs an algorithm in the calling thread of a kernel, and in parallel from the host.
// nvcc: --extended-lambda
#include <cstdio>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

constexpr int ROWS = 4, COLUMNS = 6;

__host__ __device__ int sum(const int *first, int count) { return thrust::reduce(thrust::device, first, first + count); }

__global__ void rows(int *all, int *out)
{
    int *row = all + threadIdx.x * COLUMNS;
    const int divisor = threadIdx.x + 1;
    thrust::sort(thrust::device, row, row + COLUMNS);
    out += 3 * threadIdx.x;
    out[0] = thrust::count_if(thrust::device, row, row + COLUMNS, [=](int it) { return it % divisor == 0; });
    out[1] = thrust::lower_bound(thrust::device, row, row + COLUMNS, 12) - row;
    out[2] = sum(row, COLUMNS);
}

int main()
{
    thrust::host_vector<int> numbers(ROWS * COLUMNS);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        numbers[i] = i * 7 % 24;
    thrust::device_vector<int> all = numbers, out(3 * ROWS);
    rows<<<1, ROWS>>>(all.data().get(), out.data().get());
    numbers = out;
    for (int i = 0; i < ROWS; i++)
        printf("%d %d %d\n", numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]);
    printf("%d, first %d\n", sum(all.data().get(), ROWS * COLUMNS), int(all[COLUMNS]));
}
