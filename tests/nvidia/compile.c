/* Prints the PTX that NVIDIA's OpenCL driver would make of a program. Its compiler is a library that needs no GPU.
 *
 *     compile FILE.cl OPTIONS
 */
#include <dlfcn.h>
#include <stdio.h>

typedef int Compile(const char **texts, unsigned count, const size_t *sizes, const char *options, char **log,
                    char **ptx);

int main(int count, char **arguments)
{
    void *library = dlopen("libnvidia-nvvm.so.4", RTLD_NOW);
    Compile *compile = library ? (Compile *)dlsym(library, "NvCliCompileProgram") : NULL;
    if (!compile) {
        fprintf(stderr, "%s. `scripts/setup nvidia` fetches it.\n", dlerror());
        return 2;
    }
    FILE *file = count == 3 ? fopen(arguments[1], "r") : NULL;
    char *text = NULL, *log = NULL, *ptx = NULL, options[4096];
    size_t room = 0;
    const ssize_t size = file ? getdelim(&text, &room, '\0', file) : -1;
    if (size < 0) {
        fputs("usage: compile FILE.cl OPTIONS\n", stderr);
        return 2;
    }
    snprintf(options, sizeof options, "-nv-m64 -cl-nv-arch sm_90 -cl-nv-cstd=CL3.0 %s", arguments[2]);
    const int failed = compile((const char **)&text, 1, &(size_t){size}, options, &log, &ptx);
    fputs(failed ? log : ptx, failed ? stderr : stdout);
    return failed != 0;
}
