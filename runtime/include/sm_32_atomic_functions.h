/* Programs include this name for some of the atomic functions, which cuda_runtime.h provides. */
#ifndef CLPORT_SM_32_ATOMIC_FUNCTIONS_H
#define CLPORT_SM_32_ATOMIC_FUNCTIONS_H

#include "cuda_runtime.h"

#endif
