/* The calls of Swan, for programs that were written for it. Link with -lswan_ocl or -lswan_cuda. A call that fails
 * prints why and ends the process. Valid as C99 and as C++. */
#ifndef CLPORT_SWAN_API_H
#define CLPORT_SWAN_API_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clport_kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

void swanInit(void);
void swanFinalize(void);
void swanSynchronize(void);
/* In seconds. */
double swanTime(void);
const char *swanGetVersion(void);

typedef struct {
    int x, y, z;
} block_config_t;

/* A row of blocks that has at least `threads` threads. */
void swanDecompose(block_config_t *grid, block_config_t *block, int threads, int threads_per_block);

/* Devices */

#define SWAN_DEVICE_BASIC 100
#define SWAN_DEVICE_OPENCL_10 130
#define SWAN_DEVICE_CUDA_10 100
#define SWAN_DEVICE_CUDA_11 110
#define SWAN_DEVICE_CUDA_12 120
#define SWAN_DEVICE_CUDA_13 130
#define SWAN_DEVICE_CUDA_20 200
#define SWAN_DEVICE_CUDA_21 210
#define SWAN_DEVICE_CUDA_22 220
#define SWAN_DEVICE_CUDA_23 230

int swanGetDeviceCount(void);
void swanSetDeviceNumber(int number);
/* Lists them, and gives their count. */
int swanEnumerateDevices(FILE *to);
/* Prints it. */
void swanDeviceName(void);
int swanDeviceVersion(void);
int swanGetNumberOfComputeElements(void);
int swanMaxThreadCount(void);

/* Memory, which starts as zeros. A copy names its source first. */

size_t swanMemAvailable(void);
void *swanMalloc(size_t bytes);
void *swanMallocPitch(size_t *pitch, size_t row_bytes, size_t rows);
void *swanMallocHost(size_t bytes);
/* Every thread that gives one tag gets the same memory. */
void *swanMallocHostShared(const char *tag, size_t bytes);
void *swanDevicePtrForHostPtr(void *host);
void swanFree(void *device);
void swanFreeHost(void *host);
void swanMemset(void *device, unsigned char byte, size_t bytes);
void swanMemcpyHtoD(const void *host, void *device, size_t bytes);
void swanMemcpyDtoH(const void *device, void *host, size_t bytes);
void swanMemcpyDtoD(const void *from, void *to, size_t bytes);

/* A team of threads, one for each device in a list */

typedef struct {
    pthread_t thread;
    void *team;
} swanThread_t;

swanThread_t *swanInitThread(void *(*function)(void *), void *argument, int *devices, int count);
void swanWaitForThreads(swanThread_t *threads, int count);
int swanThreadBarrier(void);
int swanThreadIndex(void);
int swanThreadCount(void);
int swanIsParallel(void);

/* For generated headers. Each adds itself to the list of the source file that includes it. */

typedef struct swan_file {
    clport_module *module;
    const struct swan_file *next;
} swan_file;

static const swan_file *swan_files __attribute__((unused));

void swan_check(clport_result result);
void swan_launch(clport_module *module, int symbol, block_config_t grid, block_config_t block, int shared_bytes,
                 bool waits, void **arguments);
void swan_set_global(const swan_file *files, const char *name, size_t bytes, const void *host);
void swan_set_texture(const swan_file *files, const char *name, size_t width, size_t height, const void *texels,
                      size_t texel_bytes, int flags, bool is_on_device);

/* Variables and texture references, by their names in the .kh files that this source file includes */

#define TEXTURE_FLOAT 0x1
#define TEXTURE_INT 0x2
#define TEXTURE_UINT 0x4
#define TEXTURE_TYPE_MASK 0xf
#define TEXTURE_NORMALISE 0x10
#define TEXTURE_INTERPOLATE 0x20

static inline void swanBindToGlobal(const char *name, size_t bytes, const void *host)
{
    swan_set_global(swan_files, name, bytes, host);
}

static inline void swanBindToTexture1D(const char *name, size_t width, const void *device, size_t texel_bytes,
                                       int flags)
{
    swan_set_texture(swan_files, name, width, 0, device, texel_bytes, flags, true);
}

static inline void swanMakeTexture1D(const char *name, size_t width, const void *host, size_t texel_bytes, int flags)
{
    swan_set_texture(swan_files, name, width, 0, host, texel_bytes, flags, false);
}

static inline void swanMakeTexture2D(const char *name, size_t width, size_t height, const void *host,
                                     size_t texel_bytes, int flags)
{
    swan_set_texture(swan_files, name, width, height, host, texel_bytes, flags, false);
}

#ifdef __cplusplus
}
#endif

#endif
