// Preloaded, this makes any driver's compiler seed rand() and draw from it, as NVIDIA's does.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void (*notify)(cl_program, void *), void *data)
{
    srand(99);
    const int first = rand(), second = rand();
    if (first != second)
        fputs("the compiler drew\n", stderr);
    const __typeof__(&clBuildProgram) build = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clBuildProgram");
    return build(program, count, devices, options, notify, data);
}
