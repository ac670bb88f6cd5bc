// Finds CLBlast when the first product of matrices needs it, so that nothing else depends on it.
#include <dlfcn.h>
#include <set>

#include "blas.h"

namespace clport::blas
{
namespace
{

// For a GPU that it does not know, CLBlast divides a product into small tiles. Large ones are much faster on NVIDIA's.
void choose_tiles(void *library, const runtime::Device &device)
{
    static auto &seen = *new std::set<cl_device_id>;
    if (!seen.insert(device.id).second || !device.nvidia || device.nvidia_capability < 70)
        return;
    const char *names[] = {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB",
                           "NDIMC", "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM", "VWN"};
    const size_t values[] = {0, 1, 32, 8, 16, 16, 128, 16, 16, 128, 1, 1, 1, 1, 4, 4};
    constexpr int single_precision = 32;
    using Override = int (*)(cl_device_id, const char *, int, size_t, const char **, const size_t *);
    if (const auto set = reinterpret_cast<Override>(dlsym(library, "CLBlastOverrideParameters")))
        set(device.id, "Xgemm", single_precision, std::size(names), names, values);
}

} // namespace

void *clblast_function(const runtime::Device &device, Type type, const char *name)
{
    static void *const library = dlopen("libclblast.so.1", RTLD_NOW);
    void *function = library ? dlsym(library, runtime::formatted("CLBlast%c%s", type.letter, name).c_str()) : nullptr;
    if (!function)
        runtime::fail(cudaErrorNotSupported,
                      "cublas%c%s needs CLBlast 1.5 or newer, and libclblast.so.1 cannot be loaded.\n  Install it: the "
                      "package is libclblast1 on Debian and Ubuntu, and clblast elsewhere.",
                      type.letter, name);
    choose_tiles(library, device);
    return function;
}

void check_clblast(int status, const char *name)
{
    if (status != 0)
        runtime::fail(cudaErrorLaunchOutOfResources, "CLBlast's %s failed with status %d, which clblast_c.h explains.",
                      name, status);
}

} // namespace clport::blas
