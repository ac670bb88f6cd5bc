/* Stands in for libcuda.so.1 on a machine without a GPU. It runs nothing. It finds a name only if the image holds it,
 * and logs what was loaded and launched. */
#define _GNU_SOURCE
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *image;
static size_t image_bytes;

int cuModuleLoadData(void **module, const char *data)
{
    const Elf64_Ehdr *head = (const void *)data;
    const int is_cubin = memcmp(data, ELFMAG, SELFMAG) == 0;
    if (!is_cubin && getenv("MOCK_IS_OLD"))
        return 222;
    image_bytes = is_cubin ? head->e_shoff : strlen(data);
    *module = image = memcpy(malloc(image_bytes), data, image_bytes);
    fprintf(stderr, "loaded %s\n", is_cubin ? "a cubin" : "PTX");
    return 0;
}

static int find(const char *name) { return *name && memmem(image, image_bytes, name, strlen(name)) ? 0 : 500; }
int cuModuleGetFunction(char **function, void *module, const char *name) { return *function = strdup(name), find(name); }
int cuLaunchKernel(const char *function) { return fprintf(stderr, "launched %s\n", function) < 0; }

int cuModuleGetGlobal_v2(size_t *address, size_t *bytes, void *module, const char *name)
{
    *address = 4096;
    if (bytes)
        *bytes = 4096;
    return find(name);
}

int cuGetErrorString(int result, const char **text) { return *text = "refused", 0; }
/* NVRTC asks for this. */
int cuGetExportTable(void) { return 1; }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
/* The major compute capability is 8, and all else is 0. */
int cuDeviceGetAttribute(int *value, int which) { return *value = which == 75 ? 8 : 0, 0; }

#define CREATES(name)                                                                                                  \
    int name(size_t *handle)                                                                                           \
    {                                                                                                                  \
        static size_t last;                                                                                            \
        return *handle = last += 4096, 0;                                                                              \
    }
#define ACCEPTS(name)                                                                                                  \
    int name(void) { return 0; }

// clang-format off
CREATES(cuDevicePrimaryCtxRetain) CREATES(cuStreamCreate) CREATES(cuMemAlloc_v2) CREATES(cuArray3DCreate_v2)
CREATES(cuTexObjectCreate) CREATES(cuSurfObjectCreate) CREATES(cuDeviceTotalMem_v2) CREATES(cuMemGetInfo_v2)
ACCEPTS(cuInit) ACCEPTS(cuDeviceGetName) ACCEPTS(cuCtxSetCurrent) ACCEPTS(cuCtxSynchronize) ACCEPTS(cuStreamDestroy_v2)
ACCEPTS(cuStreamSynchronize) ACCEPTS(cuMemFree_v2) ACCEPTS(cuMemHostAlloc) ACCEPTS(cuMemFreeHost)
ACCEPTS(cuMemHostGetDevicePointer_v2) ACCEPTS(cuMemcpyHtoD_v2) ACCEPTS(cuMemcpyDtoH_v2) ACCEPTS(cuMemcpyHtoDAsync_v2)
ACCEPTS(cuMemcpyDtoHAsync_v2) ACCEPTS(cuMemcpyDtoDAsync_v2) ACCEPTS(cuMemcpy3D_v2) ACCEPTS(cuMemsetD8Async)
ACCEPTS(cuArrayDestroy) ACCEPTS(cuTexObjectDestroy) ACCEPTS(cuSurfObjectDestroy) ACCEPTS(cuFuncSetAttribute)
