// The host's rand() goes on as if no kernel were built, at the first launch or later in the background.
#include <cstdio>
#include <cstdlib>
#include <vector>

const int DRAWS = 300, N = 1 << 16;

__global__ void add_remainders(int *sums, int value, int divisor)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[i] += (i + value) % divisor;
}

int main()
{
    std::vector<int> expected(DRAWS);
    srand(7);
    for (int &value : expected)
        value = rand();

    srand(7);
    int *sums, same = 0, last = 0;
    cudaMalloc(&sums, N * sizeof(int));
    cudaMemset(sums, 0, N * sizeof(int));
    for (int i = 0; i < DRAWS; i++) {
        same += rand() == expected[i];
        add_remainders<<<N / 256, 256>>>(sums, i, 3);
    }
    cudaMemcpy(&last, sums + N - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d of %d draws are the same, and the sum is %d\n", same, DRAWS, last);
    return 0;
}
