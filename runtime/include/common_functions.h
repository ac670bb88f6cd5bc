/* Programs include this name for the C library in device code, which cuda_runtime.h provides. */
#ifndef CLPORT_COMMON_FUNCTIONS_H
#define CLPORT_COMMON_FUNCTIONS_H

#include "cuda_runtime.h"

#endif
