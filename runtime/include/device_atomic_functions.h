/* Programs include this name for the atomic functions, which cuda_runtime.h provides. */
#ifndef CLPORT_DEVICE_ATOMIC_FUNCTIONS_H
#define CLPORT_DEVICE_ATOMIC_FUNCTIONS_H

#include "cuda_runtime.h"

#endif
