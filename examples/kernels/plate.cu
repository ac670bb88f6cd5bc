// Heat spreads over a plate. heat.c and Heat.java call these kernels.
#define TILE 16

struct Material {
    float conduction, power;
};
__constant__ Material material;

// A coarse map of the heat sources, which the filter smooths.
texture<float, 2> sources;

__global__ void warm(float *heat, int side)
{
    const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    heat[y * side + x] += material.power * tex2D(sources, (x + 0.5f) / side, (y + 0.5f) / side);
}

__global__ void spread(const float *before, float *after, int side)
{
    __shared__ float tile[TILE + 2][TILE + 2];
    const int left = blockIdx.x * TILE - 1, top = blockIdx.y * TILE - 1;
    for (int row = threadIdx.y; row < TILE + 2; row += TILE)
        for (int column = threadIdx.x; column < TILE + 2; column += TILE)
            tile[row][column] = before[min(max(top + row, 0), side - 1) * side + min(max(left + column, 0), side - 1)];
    __syncthreads();
    const int x = threadIdx.x + 1, y = threadIdx.y + 1;
    const float around = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1];
    after[(top + y) * side + left + x] = tile[y][x] + material.conduction * (around - 4 * tile[y][x]);
}

// One block a row, with a thread for each of its values.
template <class T> __global__ void row_sums(const T *values, T *sums)
{
    extern __shared__ double memory[];
    T *partial = reinterpret_cast<T *>(memory);
    partial[threadIdx.x] = values[blockIdx.x * blockDim.x + threadIdx.x];
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = partial[0];
}
template __global__ void row_sums<float>(const float *, float *);
