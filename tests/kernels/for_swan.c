#include "for_swan.kh"
#include "swan_api.h"
#include "swan_types.h"

static void *member(void *argument)
{
    int *marks = swanMallocHostShared("marks", 2 * sizeof(int));
    marks[swanThreadIndex()] = *(int *)argument + swanThreadIndex();
    swanThreadBarrier();
    if (swanThreadIndex() == 0)
        printf("%d threads marked %d and %d\n", swanThreadCount(), marks[0], marks[1]);
    return NULL;
}

int main(int count, char **words)
{
    enum { N = 6 };
    float offsets[4] = {1, 2, 3, 4}, curve[2] = {0, 12}, picture[4] = {0, 0, 7, 8};
    int2 pairs[2] = {{0, 50}, {0, 60}};
    swanInit();
    float4 *out = swanMalloc(N * sizeof *out), *copy = swanMalloc(N * sizeof *out), *host = swanMallocHost(N * sizeof *out);
    int2 *on_device = swanMalloc(sizeof pairs);
    swanMemcpyHtoD(pairs, on_device, sizeof pairs);
    swanBindToGlobal(count > 1 ? words[1] : "offsets", sizeof offsets, offsets);
    swanMakeTexture1D("curve", 2, offsets, sizeof(float), TEXTURE_FLOAT);
    swanMakeTexture1D("curve", 2, curve, sizeof(float), TEXTURE_FLOAT | TEXTURE_INTERPOLATE | TEXTURE_NORMALISE);
    swanMakeTexture2D("picture", 2, 2, picture, sizeof(float), TEXTURE_FLOAT);
    swanBindToTexture1D("pairs", 2, on_device, sizeof(int2), TEXTURE_INT);

    block_config_t grid, block;
    swanDecompose(&grid, &block, N, 4);
    k_gather(grid, block, sizeof offsets, out, N);
    k_gather_async(grid, block, sizeof offsets, out, N);
    swanMemcpyDtoD(out, copy, N * sizeof *out);
    swanMemcpyDtoH(copy, host, N * sizeof *out);
    for (int i = 0; i < N; i++)
        printf("%g %.1f %g %g\n", host[i].x, host[i].y, host[i].z, host[i].w);

    size_t pitch;
    unsigned char *rows = swanMallocPitch(&pitch, 100, 3), bytes[2];
    swanMemset(rows + 2 * pitch, 9, 1);
    swanMemcpyDtoH(rows + 2 * pitch, bytes, 2);
    printf("%d %d %d\n", bytes[0], bytes[1],
           swanGetDeviceCount() > 0 && swanGetNumberOfComputeElements() > 0 && swanMemAvailable() > 0 &&
               swanMaxThreadCount() >= 256 && swanDeviceVersion() >= SWAN_DEVICE_OPENCL_10);

    int devices[2] = {0, 0}, first = 5;
    swanWaitForThreads(swanInitThread(member, &first, devices, 2), 2);
    swanFree(out);
    swanFreeHost(host);
    swanFinalize();
    return 0;
}
