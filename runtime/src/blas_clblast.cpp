// Finds CLBlast when the first product of matrices needs it, so that nothing else depends on it.
#include <dlfcn.h>
#include <map>
#include <set>

#include "blas.h"

namespace clport::blas
{
namespace
{

void *clblast_symbol(const std::string &name)
{
    static void *const library = dlopen("libclblast.so.1", RTLD_NOW);
    return library ? dlsym(library, name.c_str()) : nullptr;
}

bool is_tuned_here(const runtime::Device &device) { return device.nvidia && device.nvidia_capability >= 70; }

// Of one of its kernels, in single precision.
template <size_t N>
void set_parameters(const runtime::Device &device, const char *kernel, const char *(&names)[N],
                    const size_t (&values)[N])
{
    constexpr int single_precision = 32;
    using Override = int (*)(cl_device_id, const char *, int, size_t, const char **, const size_t *);
    if (const auto set = reinterpret_cast<Override>(clblast_symbol("CLBlastOverrideParameters")))
        set(device.id, kernel, single_precision, N, names, values);
}

// For a GPU that it does not know, CLBlast divides a product into small tiles. Large ones are much faster on NVIDIA's.
void choose_tiles(const runtime::Device &device)
{
    static auto &seen = *new std::set<cl_device_id>;
    if (!is_tuned_here(device) || !seen.insert(device.id).second)
        return;
    const char *names[] = {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB",
                           "NDIMC", "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM", "VWN"};
    set_parameters(device, "Xgemm", names, {0, 1, 32, 8, 16, 16, 128, 16, 16, 128, 1, 1, 1, 1, 4, 4});
}

} // namespace

void *clblast_function(const runtime::Device &device, Type type, const char *name)
{
    void *function = clblast_symbol(runtime::formatted("CLBlast%c%s", type.letter, name));
    if (!function)
        runtime::fail(cudaErrorNotSupported,
                      "cublas%c%s needs CLBlast 1.5 or newer, and libclblast.so.1 cannot be loaded.\n  Install it: the "
                      "package is libclblast1 on Debian and Ubuntu, and clblast elsewhere.",
                      type.letter, name);
    choose_tiles(device);
    return function;
}

// CLBlast has one more kernel for products that are not large. It keeps a build for each set of parameters.
void fit_tiles(const runtime::Device &device, long results)
{
    static auto &has_small_tiles = *new std::map<cl_device_id, bool>;
    if (!is_tuned_here(device))
        return;
    const bool leaves_units_idle = results <= 32 * 32 * long(device.query<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS));
    if (std::exchange(has_small_tiles[device.id], leaves_units_idle) == leaves_units_idle)
        return;
    const char *names[] = {"KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD", "PADA", "PADB", "VWMD", "VWND", "WGD"};
    if (leaves_units_idle)
        set_parameters(device, "XgemmDirect", names, {16, 16, 16, 16, 16, 1, 1, 1, 1, 16});
    else
        set_parameters(device, "XgemmDirect", names, {8, 8, 8, 8, 8, 1, 1, 4, 4, 32});
}

void check_clblast(int status, const char *name)
{
    if (status != 0)
        runtime::fail(cudaErrorLaunchOutOfResources, "CLBlast's %s failed with status %d, which clblast_c.h explains.",
                      name, status);
}

} // namespace clport::blas
