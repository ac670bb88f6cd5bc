/* Open MPI's header of extensions, through which programs ask whether MPI takes device pointers. With the clport
 * runtime it does, however the library was built. */
#ifndef CLPORT_MPI_EXT_H
#define CLPORT_MPI_EXT_H
#pragma GCC system_header

#if __has_include_next(<mpi-ext.h>)
#include_next <mpi-ext.h>
#endif

#undef OMPI_HAVE_MPI_EXT_CUDA
#undef MPIX_CUDA_AWARE_SUPPORT
#define OMPI_HAVE_MPI_EXT_CUDA 1
#define MPIX_CUDA_AWARE_SUPPORT 1

#ifdef __cplusplus
extern "C" {
#endif
int MPIX_Query_cuda_support(void);
#ifdef __cplusplus
}
#endif

#endif
