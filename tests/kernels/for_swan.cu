__constant__ float offsets[4];
texture<float, 1, cudaReadModeElementType> curve;
texture<int2, 1, cudaReadModeElementType> pairs;
texture<float, 2, cudaReadModeElementType> picture;

__global__ void gather(float4 *out, int n)
{
    extern __shared__ float turned[];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    turned[blockDim.x - 1 - threadIdx.x] = offsets[threadIdx.x];
    __syncthreads();
    if (i < n)
        out[i] = make_float4(out[i].x + turned[threadIdx.x], tex1D(curve, (i + 0.5f) / n), tex1Dfetch(pairs, i % 2).y,
                             tex2D(picture, i % 2, 1));
}
