// Finds CLBlast when the first product of matrices needs it, so that nothing else depends on it.
#include <dlfcn.h>

#include "blas.h"

namespace clport::blas
{

void *clblast_function(Type type, const char *name)
{
    static void *const library = dlopen("libclblast.so.1", RTLD_NOW);
    void *function = library ? dlsym(library, runtime::formatted("CLBlast%c%s", type.letter, name).c_str()) : nullptr;
    if (!function)
        runtime::fail(cudaErrorNotSupported,
                      "cublas%c%s needs CLBlast 1.5 or newer, and libclblast.so.1 cannot be loaded.\n  Install it: the "
                      "package is libclblast1 on Debian and Ubuntu, and clblast elsewhere.",
                      type.letter, name);
    return function;
}

void check_clblast(int status, const char *name)
{
    if (status != 0)
        runtime::fail(cudaErrorLaunchOutOfResources, "CLBlast's %s failed with status %d, which clblast_c.h explains.",
                      name, status);
}

} // namespace clport::blas
