// The stages of Sobel.java's filter.
#define THREADS 128

__global__ void convolve(const unsigned char *image, int *strength, int width, int height)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int across = 0, down = 0;
    for (int k = -1; k <= 1 && x > 0 && y > 0 && x < width - 1 && y < height - 1; k++) {
        across += (2 - k * k) * (image[(y + k) * width + x + 1] - image[(y + k) * width + x - 1]);
        down += (2 - k * k) * (image[(y + 1) * width + x + k] - image[(y - 1) * width + x + k]);
    }
    strength[y * width + x] = abs(across) + abs(down);
}

__device__ void reduce(const int *values, int *maxima, int count)
{
    __shared__ int most[THREADS];
    most[threadIdx.x] = 1;
    for (int at = blockIdx.x * THREADS + threadIdx.x; at < count; at += gridDim.x * THREADS)
        most[threadIdx.x] = max(most[threadIdx.x], values[at]);
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            most[threadIdx.x] = max(most[threadIdx.x], most[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
        maxima[blockIdx.x] = most[0];
}

__global__ void block_maxima(const int *values, int *maxima, int count) { reduce(values, maxima, count); }

__global__ void block_maxima_in_place(int *maxima, int count) { reduce(maxima, maxima, count); }

__global__ void scale(const int *strength, const int *strongest, unsigned char *result, int count)
{
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < count)
        result[at] = strength[at] * 255 / *strongest;
}
