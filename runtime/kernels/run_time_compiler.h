// Compiles a module's CUDA source with NVRTC, which is opened when it is first needed.
#ifndef CLPORT_KERNELS_RUN_TIME_COMPILER_H
#define CLPORT_KERNELS_RUN_TIME_COMPILER_H

#include <dlfcn.h>

#include "calls.h"

namespace clport::kernels
{

struct Compiled {
    std::string code;               // a cubin, or PTX for a device that is newer than NVRTC
    std::vector<std::string> names; // of the module's symbols
};

Compiled compile_with_nvrtc(const Module &module, int capability);

template <class Function> void find_function(Function *&function, void *library, const char *name)
{
    function = reinterpret_cast<Function *>(dlsym(library, name));
    if (!function)
        throw Failure{CLPORT_NO_BACK_END, std::string("NVIDIA's library is too old: it lacks ") + name};
}

} // namespace clport::kernels

#endif
