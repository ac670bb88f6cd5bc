/* Devices, memory, streams and textures for programs that call kernels through a header from `clport kernels`. Valid as
 * C99 and as C++. Link with -lclport_opencl or -lclport_cuda. docs/calling-kernels.md in clport's manual has the rest.
 *
 * Any thread may call these. Each thread has a current device, which is 0 at first. */
#ifndef CLPORT_KERNELS_H
#define CLPORT_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vector_functions.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum clport_result {
    CLPORT_OK,
    CLPORT_NO_BACK_END, /* its driver is missing, or the header has no kernels for it */
    CLPORT_NO_DEVICE,
    CLPORT_NO_MEMORY,
    CLPORT_INVALID,      /* a wrong argument */
    CLPORT_BUILD_FAILED, /* the kernels did not compile for this device */
    CLPORT_FAILED        /* a kernel faulted, or the driver gave another error */
} clport_result;

/* What went wrong in this thread's last call that failed, or an empty string. */
const char *clport_error(void);

/* "opencl" or "cuda". */
const char *clport_back_end(void);

/* Devices */

typedef struct clport_device {
    char name[256];
    size_t memory, shared_bytes_per_block;
    int compute_units, threads_per_block;
    int capability; /* 90 for compute capability 9.0 */
} clport_device;

clport_result clport_count_devices(int *count);
clport_result clport_describe_device(int number, clport_device *device);
clport_result clport_use_device(int number);
int clport_current_device(void);
clport_result clport_free_memory(size_t *bytes);

/* Streams. Work in one runs in order. The null stream also waits for all others, and they wait for it. */

typedef struct clport_stream_state *clport_stream;

clport_result clport_create_stream(clport_stream *stream);
clport_result clport_destroy_stream(clport_stream stream);
clport_result clport_wait(clport_stream stream);
clport_result clport_wait_for_device(void);

/* Memory. The allocators give null if they fail. The target of a copy comes first, as in memcpy. */

/* Its contents are undefined. */
void *clport_allocate(size_t bytes);
clport_result clport_free(void *device);
/* Host memory that asynchronous copies need, and that kernels reach at the address from clport_map_host. */
void *clport_allocate_host(size_t bytes);
clport_result clport_free_host(void *host);
void *clport_map_host(void *host);

clport_result clport_upload(void *device, const void *host, size_t bytes);
clport_result clport_download(void *host, const void *device, size_t bytes);
clport_result clport_upload_async(void *device, const void *host, size_t bytes, clport_stream stream);
clport_result clport_download_async(void *host, const void *device, size_t bytes, clport_stream stream);
/* These two do not wait. */
clport_result clport_copy_on_device(void *to, const void *from, size_t bytes, clport_stream stream);
clport_result clport_fill(void *device, unsigned char byte, size_t bytes, clport_stream stream);

/* Textures and surfaces. Their handles are what kernels know as cudaTextureObject_t and cudaSurfaceObject_t. */

typedef unsigned long long clport_texture, clport_surface;

typedef enum clport_channel {
    CLPORT_FLOAT,
    CLPORT_HALF,
    CLPORT_INT8,
    CLPORT_INT16,
    CLPORT_INT32,
    CLPORT_UINT8,
    CLPORT_UINT16,
    CLPORT_UINT32
} clport_channel;

typedef enum clport_edge { CLPORT_CLAMP, CLPORT_WRAP, CLPORT_MIRROR, CLPORT_BORDER } clport_edge;

/* All zeros but for the width describe one row of floats, fetched without a filter. */
typedef struct clport_texture_form {
    size_t width, height, depth; /* 0 for an axis that it lacks */
    clport_channel channel;
    int channels; /* 1, 2 or 4. 0 means 1. */
    clport_edge edge;
    bool is_filtered, has_unit_coordinates;
    bool is_normalized; /* narrow integers are fetched as floats of at most 1 */
} clport_texture_form;

/* Reads device memory in place: for tex1Dfetch, or with a height for tex2D, whose rows are `pitch` bytes apart. */
clport_result clport_texture_over(clport_texture *texture, const clport_texture_form *form, const void *device,
                                  size_t pitch);
/* Has an array of its own, for tex1D, tex2D and tex3D. It starts with a copy of `host`, unless that is null. */
clport_result clport_texture_from(clport_texture *texture, const clport_texture_form *form, const void *host);
/* These three need a texture with an array. The surface lives as long as the texture. */
clport_result clport_write_texture(clport_texture texture, const void *host);
clport_result clport_read_texture(clport_texture texture, void *host);
clport_result clport_surface_of(clport_texture texture, clport_surface *surface);
/* Waits for the device first. */
clport_result clport_destroy_texture(clport_texture texture);

/* Launches */

typedef struct clport_size {
    unsigned x, y, z;
} clport_size;

static inline clport_size clport_3d(unsigned x, unsigned y, unsigned z)
{
    clport_size size;
    size.x = x;
    size.y = y;
    size.z = z;
    return size;
}
static inline clport_size clport_2d(unsigned x, unsigned y) { return clport_3d(x, y, 1); }
static inline clport_size clport_1d(unsigned x) { return clport_3d(x, 1, 1); }

/* The rest is for generated headers. */

#define CLPORT_KERNELS_VERSION 1

/* Each list ends with a null. A text is the pieces of a list, joined. */
typedef struct clport_module {
    int version;
    const char *name;
    const char *digest;                   /* copies of a header that agree in this share their variables */
    const char *const *opencl;            /* a text in the module format */
    const char *const *ptx, *const *cuda; /* texts, which may be empty */
    const char *const *nvrtc_options;
    /* For each kernel and variable: its kind and name, its symbols in `opencl` and `ptx`, and an expression for it. */
    const char *const *symbols;
    void *state; /* the library's */
} clport_module;

clport_result clport_module_launch(clport_module *module, int symbol, clport_size grid, clport_size block,
                                   size_t shared_bytes, clport_stream stream, bool waits, void **arguments);
/* `first` and `count` are in elements of `bytes` each. */
clport_result clport_module_write(clport_module *module, int symbol, const void *host, size_t first, size_t count,
                                  size_t bytes);
clport_result clport_module_read(clport_module *module, int symbol, void *host, size_t first, size_t count,
                                 size_t bytes);
void *clport_module_address(clport_module *module, int symbol);
clport_result clport_module_bind(clport_module *module, int symbol, clport_texture texture);

#define CLPORT_ASSERT_LAYOUT(name, holds) typedef char clport_layout_of_##name[(holds) ? 1 : -1]

/* C lets a wrong pointer pass with a warning. */
#if defined __GNUC__ && !defined __cplusplus
#define CLPORT_STRICTLY(call)                                                                                          \
    __extension__({                                                                                                    \
        _Pragma("GCC diagnostic push");                                                                                \
        _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"");                                              \
        _Pragma("GCC diagnostic error \"-Wint-conversion\"");                                                          \
        const clport_result clport_strict_result = call;                                                               \
        _Pragma("GCC diagnostic pop");                                                                                 \
        clport_strict_result;                                                                                          \
    })
#else
#define CLPORT_STRICTLY(call) call
#endif

#ifdef __cplusplus
}
#endif

#endif
