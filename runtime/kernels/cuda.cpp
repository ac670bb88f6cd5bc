// The CUDA back end: NVIDIA's driver, which is opened at run time so that a program builds without a toolkit.
#include <dlfcn.h>

#include "calls.h"
#include "run_time_compiler.h"

const char *clport_back_end(void) { return "cuda"; }

namespace clport::kernels
{

Driver open_driver()
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        throw Failure{CLPORT_NO_BACK_END, std::string("the cuda back end needs NVIDIA's driver: ") + dlerror() +
                                              ". Install it, or use the opencl back end."};
    Driver calls;
#define CLPORT_FIND(call, ending) find_function(calls.call, library, #call #ending);
    CLPORT_DRIVER_CALLS(CLPORT_FIND)
#undef CLPORT_FIND
    return calls;
}

// A driver that is older than the nvcc refuses its PTX, and NVRTC may then still serve.
Image load_image(const Module &module)
{
    if (module.cuda.empty())
        throw Failure{CLPORT_NO_BACK_END, module.name + " holds OpenCL kernels, which need the opencl back end"};
    Image image{};
    if (!module.ptx.empty() && driver().cuModuleLoadData(&image.handle, module.ptx.c_str()) == CUDA_SUCCESS) {
        for (const Symbol &symbol : module.symbols)
            image.names.push_back(symbol.in_ptx);
        return image;
    }
    clport_device device;
    if (const clport_result result = clport_describe_device(clport_current_device(), &device))
        throw Failure{result, clport_error()};
    const Compiled compiled = compile_with_nvrtc(module, device.capability);
    if (const CUresult result = driver().cuModuleLoadData(&image.handle, compiled.code.c_str()))
        fail(result, "load " + module.name);
    image.names = compiled.names;
    return image;
}

// references.cuh has made the reference a constant that holds a handle. The compiler drops one that is never used.
void bind_reference(CUmodule module, const std::string &name, clport_texture texture)
{
    CUdeviceptr address;
    const CUresult found = driver().cuModuleGetGlobal(&address, nullptr, module, name.c_str());
    if (found != CUDA_ERROR_NOT_FOUND)
        check(found ? found : driver().cuMemcpyHtoD(address, &texture, sizeof texture), "bind the texture");
}

} // namespace clport::kernels
