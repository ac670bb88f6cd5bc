// The first include of every translated .cu file. It gives host code what nvcc gave it unasked, and the means to
// describe and launch kernels.
#ifndef CLPORT_H
#define CLPORT_H

// The host code was translated with these defined, so it must take the same #if arms now.
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#ifndef __NVCC__
#define __NVCC__ 1
#endif
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ 11
#endif
#ifndef __CUDACC_VER_MINOR__
#define __CUDACC_VER_MINOR__ 8
#endif
#ifndef __CUDACC_EXTENDED_LAMBDA__
#define __CUDACC_EXTENDED_LAMBDA__ 1
#endif
#ifndef __CUDACC_RELAXED_CONSTEXPR__
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#endif

#include "cuda_runtime.h"
#include "clport/closure.h"
#include "clport/launch.h"
#include "clport/program.h"

#endif
