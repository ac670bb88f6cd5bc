// The OpenCL back end: clport's own driver API, which is linked in.
#include "calls.h"
#include "clport/runtime.h"

const char *clport_back_end(void) { return "opencl"; }

namespace clport::kernels
{

Driver open_driver()
{
#define CLPORT_ADDRESS(call, ending) &::call,
    return {CLPORT_DRIVER_CALLS(CLPORT_ADDRESS)};
#undef CLPORT_ADDRESS
}

Image load_image(const Module &module)
{
    Image image{};
    if (const CUresult result = driver().cuModuleLoadData(&image.handle, module.opencl.c_str()))
        fail(result, "load " + module.name);
    for (const Symbol &symbol : module.symbols)
        image.names.push_back(symbol.in_opencl);
    return image;
}

void bind_reference(CUmodule module, const std::string &name, clport_texture texture)
{
    check(static_cast<CUresult>(clport_bind_in_module(module, name.c_str(), texture)), "bind the texture");
}

} // namespace clport::kernels
