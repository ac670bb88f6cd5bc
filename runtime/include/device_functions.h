/* Programs include this name for the device's intrinsics, which cuda_runtime.h provides. */
#ifndef CLPORT_DEVICE_FUNCTIONS_H
#define CLPORT_DEVICE_FUNCTIONS_H

#include "cuda_runtime.h"

#endif
