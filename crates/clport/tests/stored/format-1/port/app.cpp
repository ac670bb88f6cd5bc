#include <clport.h>

__global__ void answer(int *out) { clport::launch(answer, out); }

extern "C" int ask()
{
    int *device = nullptr, result = 0;
    cudaMalloc(&device, sizeof result);
    clport::configure(1, 1), answer(device);
    cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);
    return result;
}

// The kernels of app.cl, whose text the build puts in this header.
#include "app.cl.h"
CLPORT_PROGRAM(1)
{
    program.architecture(700);
    program.kernel(::answer, "answer");
}
