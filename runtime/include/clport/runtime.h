/* The C interface through which translated code describes its OpenCL programs and launches their kernels.
 * clport/program.h and clport/launch.h put types on it.
 *
 * Describing touches no driver, so it is safe before main(). Strings are not copied and must outlive the program. */
#ifndef CLPORT_RUNTIME_H
#define CLPORT_RUNTIME_H

#include "../driver_types.h"

/* Raised when code from an older translator would no longer work with this runtime. */
#define CLPORT_INTERFACE_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clport_program clport_program;
typedef struct clport_kernel clport_kernel;

/* Programs */

enum clport_program_flag {
    CLPORT_PROGRAM_FAST_MATH = 1,
    CLPORT_PROGRAM_NEEDS_DOUBLE = 2,
    CLPORT_PROGRAM_NEEDS_GENERIC = 4,
    CLPORT_PROGRAM_HAS_WARPS = 8
};

/* Starts describing the OpenCL C text `source`. Messages call it `name`. */
clport_program *clport_program_create(const char *name, const char *source);
void clport_program_set_flag(clport_program *program, enum clport_program_flag flag);
/* The value of __CUDA_ARCH__ that the program was translated for. */
void clport_program_set_architecture(clport_program *program, int architecture);
/* A device variable, which starts with the bytes that `shadow` has now, or with zeros if that is null. `symbol` is the
 * name by which old programs ask for it, or null if that is `name`. */
void clport_program_add_variable(clport_program *program, const void *shadow, size_t bytes, const char *name,
                                 const char *symbol);
/* A kernel, which launches name by the address `function`. */
clport_kernel *clport_program_add_kernel(clport_program *program, const void *function, const char *name);
/* A kernel that runs with one thread before the program's variables are first used. */
clport_kernel *clport_program_add_initializer(clport_program *program, const char *name);
/* Ends the description, and makes the kernels and variables known to the CUDA calls. */
void clport_program_register(clport_program *program);
/* Forgets them again, before the code that holds them is unloaded. */
void clport_program_unregister(clport_program *program);

/* Whether `shadow` is the host address of a registered variable. */
int clport_is_variable(const void *shadow);

/* Kernels */

enum clport_parameter_kind {
    /* These take one argument of the launch each. */
    CLPORT_PARAMETER_VALUE,   /* its bytes */
    CLPORT_PARAMETER_POINTER, /* a device pointer, as a __global pointer */
    CLPORT_PARAMETER_ZERO,    /* eight zero bytes, whatever the argument holds */
    CLPORT_PARAMETER_SPILLED, /* a __global pointer to a copy of its bytes */
    /* The runtime supplies these. */
    CLPORT_PARAMETER_CONSTANT,  /* a variable, as a __constant pointer */
    CLPORT_PARAMETER_GLOBAL,    /* a variable, as a __global pointer */
    CLPORT_PARAMETER_SHARED,    /* the launch's dynamic shared memory */
    CLPORT_PARAMETER_LOG,       /* the buffer of clport/log.clh */
    CLPORT_PARAMETER_HEAP,      /* the buffer of clport/heap.clh */
    CLPORT_PARAMETER_REFERENCE, /* a variable that is a texture or surface reference, as its handle */
    CLPORT_PARAMETER_TEXTURES,  /* the table of clport/texels.clh; clport_kernel_add_textures adds it */
    CLPORT_PARAMETER_READ_ONLY  /* a variable that the kernel does not write, as a __global pointer */
};

enum clport_kernel_fact {
    CLPORT_KERNEL_STATIC_SHARED,    /* bytes */
    CLPORT_KERNEL_MAX_THREADS,      /* from __launch_bounds__ */
    CLPORT_KERNEL_FOLLOWS_POINTERS, /* 1 if it reaches memory through pointers that are not its parameters */
    CLPORT_KERNEL_RECURSES,         /* 1 if it depends on CLPORT_STACK_BYTES */
    CLPORT_KERNEL_WAITS_FOR_BLOCKS, /* 1 if a block may wait for another */
    CLPORT_KERNEL_MIN_BLOCKS        /* from __launch_bounds__: how many must fit on a multiprocessor */
};

/* Appends an OpenCL parameter. `bytes` is the size of the launch's argument and `variable` the name of the variable,
 * for the kinds that have one. */
void clport_kernel_add_parameter(clport_kernel *kernel, enum clport_parameter_kind kind, size_t bytes,
                                 const char *variable);
void clport_kernel_add_textures(clport_kernel *kernel);
/* Changes a parameter to CLPORT_PARAMETER_SPILLED. */
void clport_kernel_spill(clport_kernel *kernel, size_t parameter);
void clport_kernel_set_fact(clport_kernel *kernel, enum clport_kernel_fact fact, size_t value);

/* Makes a texture or surface reference of a CUmodule stand for an object. The result is a CUresult. */
int clport_bind_in_module(void *module, const char *symbol, unsigned long long object);

/* Launches */

/* Pushes what stood between <<< and >>>. Each thread has a stack, since evaluating arguments may launch kernels too. */
void clport_configure(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream);
/* Pops a configuration and does cudaLaunchKernel with it. */
cudaError_t clport_launch(const void *function, void **arguments);

#ifdef __cplusplus
}
#endif

#endif
