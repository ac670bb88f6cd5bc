// What a runtime may take for steady changes after all: scalars, block shapes and constants, by every route.
#include <cstdio>
#include <cstring>
#include <vector>

struct Weights {
    char shift;
    int taps[5];
    double gain;
};
__constant__ Weights weights = {1, {1, 2, 3, 4, 5}, 0.5};
__constant__ int by_pinned = 1, by_device = 2, by_address = 3, by_graph = 4;

__global__ void weigh(int *out)
{
    out[0] = int(((weights.taps[0] + 10 * weights.taps[4] + weights.taps[out[1]]) << weights.shift) * weights.gain);
    out[2] = by_pinned + 10 * by_device + 100 * by_address + 1000 * by_graph;
}

__global__ void overwrite(int *place, int value) { *place = value; }

__global__ void mix(unsigned *sums, const int rounds, short divisor, bool negates, long long offset)
{
    unsigned value = blockIdx.x * blockDim.x + threadIdx.x + blockDim.y;
    for (int i = 0; i < rounds; i++)
        value = value * 31 + int(value >> 1) / divisor + unsigned(offset >> 20);
    if (blockIdx.x % 1024 == 0)
        atomicAdd(sums, negates ? -value : value);
}

static int *out;

static void show(const char *label)
{
    int results[3];
    weigh<<<1, 1>>>(out);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    printf("%s %d %d\n", label, results[0], results[2]);
}

static void change_constants()
{
    cudaMalloc(&out, 3 * sizeof(int));
    cudaMemset(out, 0, 3 * sizeof(int));
    show("initial");
    int value = 7, *pinned, *address;
    cudaMemcpyToSymbol(weights, &value, sizeof value, offsetof(Weights, taps[4]));
    show("part");

    cudaStream_t stream;
    cudaStreamCreate(&stream);
    Weights other = {2, {9, 0, 0, 0, 1}, 3};
    cudaMemcpyToSymbolAsync(weights, &other, sizeof other, 0, cudaMemcpyHostToDevice, stream);
    other = {};
    show("pageable");
    printf("refused %d\n", cudaMemcpyToSymbol(weights, &other, sizeof other, 4) != cudaSuccess);
    cudaGetLastError();
    show("unchanged");

    // The value is not there yet when the copy is asked for.
    cudaMallocHost(&pinned, sizeof(int));
    *pinned = 0;
    overwrite<<<1, 1, 0, stream>>>(out + 2, 5);
    cudaMemcpyAsync(pinned, out + 2, sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaMemcpyToSymbolAsync(by_pinned, pinned, sizeof(int), 0, cudaMemcpyHostToDevice, stream);
    show("pinned");
    overwrite<<<1, 1>>>(out + 2, 6);
    cudaMemcpyToSymbol(by_device, out + 2, sizeof(int), 0, cudaMemcpyDeviceToDevice);
    show("device");
    cudaGetSymbolAddress((void **)&address, by_address);
    cudaMemcpy(address, &value, sizeof value, cudaMemcpyHostToDevice);
    show("address");

    cudaGraph_t graph;
    cudaGraphExec_t ready;
    *pinned = 8;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemcpyToSymbolAsync(by_graph, pinned, sizeof(int), 0, cudaMemcpyHostToDevice, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiateWithFlags(&ready, graph, 0);
    show("captured");
    cudaGraphLaunch(ready, stream);
    show("graph");

    cudaDeviceReset();
    cudaMalloc(&out, 3 * sizeof(int));
    cudaMemset(out, 0, 3 * sizeof(int));
    show("reset");
}

static void change_arguments()
{
    unsigned *sums, sum;
    cudaMalloc(&sums, sizeof sum);
    const auto repeat = [&](dim3 block, int rounds, short divisor, bool negates, long long offset) {
        cudaMemset(sums, 0, sizeof sum);
        for (int i = 0; i < 5; i++)
            mix<<<(1 << 22) / (block.x * block.y), block>>>(sums, rounds, divisor, negates, offset);
        cudaMemcpy(&sum, sums, sizeof sum, cudaMemcpyDeviceToHost);
        printf("sum %u\n", sum);
    };
    repeat(256, 2, -3, false, -(1 << 22));
    repeat(256, 1, -3, false, -(1 << 22));
    repeat(dim3(64, 4), 2, 7, true, 1ll << 40);
    repeat(256, 2, 5, true, 1 << 21);
    repeat(256, 2, -3, false, -(1 << 22));
}

static void copy_much()
{
    std::vector<unsigned char> there(21 << 20), back(there.size());
    for (size_t i = 0; i < there.size(); i++)
        there[i] = i % 251 + 1;
    unsigned char *device;
    cudaMalloc(&device, there.size());
    cudaMemset(device, 0, there.size());
    cudaMemcpy(device + 3, &there[3], there.size() - 10, cudaMemcpyHostToDevice);
    cudaMemcpy(&back[1], device + 1, there.size() - 2, cudaMemcpyDeviceToHost);
    size_t same = 0;
    for (size_t i = 0; i < there.size(); i++)
        same += there[i] == back[i];
    printf("bytes left out %zu\n", there.size() - same);
}

int main()
{
    change_constants();
    change_arguments();
    copy_much();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
