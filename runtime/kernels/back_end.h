// What the library for calling kernels needs of a back end. Both are CUDA's driver API: clport's own, over OpenCL, and
// NVIDIA's. opencl.cpp and cuda.cpp each define all that is declared here, and a program links one of them.
#ifndef CLPORT_KERNELS_BACK_END_H
#define CLPORT_KERNELS_BACK_END_H

#include <string>
#include <vector>

#include "clport_kernels.h"
#include "cuda.h"

// Each call, and the ending of its name in NVIDIA's library.
#define CLPORT_DRIVER_CALLS(X)                                                                                         \
    X(cuInit, )                                                                                                        \
    X(cuGetErrorString, )                                                                                              \
    X(cuDeviceGetCount, )                                                                                              \
    X(cuDeviceGetName, )                                                                                               \
    X(cuDeviceGetAttribute, )                                                                                          \
    X(cuDeviceTotalMem, _v2)                                                                                           \
    X(cuDevicePrimaryCtxRetain, )                                                                                      \
    X(cuCtxSetCurrent, )                                                                                               \
    X(cuCtxSynchronize, )                                                                                              \
    X(cuStreamCreate, )                                                                                                \
    X(cuStreamDestroy, _v2)                                                                                            \
    X(cuStreamSynchronize, )                                                                                           \
    X(cuMemGetInfo, _v2)                                                                                               \
    X(cuMemAlloc, _v2)                                                                                                 \
    X(cuMemFree, _v2)                                                                                                  \
    X(cuMemHostAlloc, )                                                                                                \
    X(cuMemFreeHost, )                                                                                                 \
    X(cuMemHostGetDevicePointer, _v2)                                                                                  \
    X(cuMemcpyHtoD, _v2)                                                                                               \
    X(cuMemcpyDtoH, _v2)                                                                                               \
    X(cuMemcpyHtoDAsync, _v2)                                                                                          \
    X(cuMemcpyDtoHAsync, _v2)                                                                                          \
    X(cuMemcpyDtoDAsync, _v2)                                                                                          \
    X(cuMemcpy3D, _v2)                                                                                                 \
    X(cuMemsetD8Async, )                                                                                               \
    X(cuArray3DCreate, _v2)                                                                                            \
    X(cuArrayDestroy, )                                                                                                \
    X(cuTexObjectCreate, )                                                                                             \
    X(cuTexObjectDestroy, )                                                                                            \
    X(cuSurfObjectCreate, )                                                                                            \
    X(cuSurfObjectDestroy, )                                                                                           \
    X(cuModuleLoadData, )                                                                                              \
    X(cuModuleGetFunction, )                                                                                           \
    X(cuModuleGetGlobal, _v2)                                                                                          \
    X(cuFuncSetAttribute, )                                                                                            \
    X(cuLaunchKernel, )

namespace clport::kernels
{

struct Driver {
#define CLPORT_MEMBER(call, ending) decltype(&::call) call;
    CLPORT_DRIVER_CALLS(CLPORT_MEMBER)
#undef CLPORT_MEMBER
};

// A kernel or a variable of a module.
struct Symbol {
    enum Kind : char { Kernel = 'k', Variable = 'v', Reference = 'r' } kind;
    std::string name, in_opencl, in_ptx, expression;
};

struct Module {
    std::string name, opencl, ptx, cuda;
    std::vector<std::string> nvrtc_options;
    std::vector<Symbol> symbols;
};

// A module on one device, with the name that each symbol has there.
struct Image {
    CUmodule handle;
    std::vector<std::string> names;
};

// These throw a Failure.
Driver open_driver();
Image load_image(const Module &module);
void bind_reference(CUmodule module, const std::string &name, clport_texture texture);

} // namespace clport::kernels

#endif
