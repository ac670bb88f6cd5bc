__global__ void answer(int *out) { out[0] = 6 * 8; }

extern "C" int ask()
{
    int *device = nullptr, result = 0;
    cudaMalloc(&device, sizeof result);
    answer<<<1, 1>>>(device);
    cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);
    return result;
}
