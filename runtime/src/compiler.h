// Builds OpenCL programs, through the cache on disk.
#ifndef CLPORT_COMPILER_H
#define CLPORT_COMPILER_H

#include "device.h"

namespace clport::runtime
{

struct Build {
    std::string source, options;
    // Makes the kernels take each __global pointer as a 64-bit integer. For NVIDIA's driver only.
    bool integer_pointers = false;
    // Holds a line "kernel threads" for each kernel that must use few enough registers to run with that many threads.
    // Honoured along with integer_pointers.
    std::string thread_bounds{};
};

struct Built {
    ClProgram program; // null if the build failed
    std::string log;
};

Built build(cl_context context, const Device &device, const Build &wanted);

// Ignores the cache, since only a program built from source can describe its kernels' parameters.
Built build_from_source(cl_context context, const Device &device, const std::string &source,
                        const std::string &options);

// How many parameters the build has added to a kernel's own, for clport/images.clh.
unsigned image_parameters(cl_program program, const char *kernel);

// Null if there is no such kernel.
ClKernel create_kernel(cl_program program, const char *name);

} // namespace clport::runtime

#endif
