// The names and messages of errors, for the checking functions that programs share between host and device.
#ifndef CLPORT_DEVICE_ERRORS_H
#define CLPORT_DEVICE_ERRORS_H

#include "../driver_types.h"

__device__ inline const char *cudaGetErrorName(cudaError_t error)
{
#define CLPORT_ERROR(name, number, message)                                                                            \
    if (error == number)                                                                                               \
        return #name;
#include "error_table.h"
#undef CLPORT_ERROR
    return "unrecognized error code";
}

__device__ inline const char *cudaGetErrorString(cudaError_t error)
{
#define CLPORT_ERROR(name, number, message)                                                                            \
    if (error == number)                                                                                               \
        return message;
#include "error_table.h"
#undef CLPORT_ERROR
    return "unrecognized error code";
}

#endif
