// The smallest whole CUDA program: copy, launch, copy back and check.
#include <cstdio>
#include <vector>

// y = a*x + y, one element a thread
__global__ void saxpy(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

int main()
{
    const int n = 1 << 20;
    const size_t bytes = n * sizeof(float);
    std::vector<float> x(n, 1.0f), y(n, 2.0f);

    float *device_x, *device_y;
    cudaMalloc(&device_x, bytes);
    cudaMalloc(&device_y, bytes);
    cudaMemcpy(device_x, x.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(device_y, y.data(), bytes, cudaMemcpyHostToDevice);

    saxpy<<<(n + 255) / 256, 256>>>(n, 3.0f, device_x, device_y);

    cudaMemcpy(y.data(), device_y, bytes, cudaMemcpyDeviceToHost);
    cudaFree(device_x);
    cudaFree(device_y);

    int right = 0;
    for (float value : y)
        right += value == 5.0f;
    printf("%d of %d elements are right\n", right, n);
    return right != n;
}
