/* Programs include this name for threadIdx and its siblings, which cuda_runtime.h provides. */
#ifndef CLPORT_DEVICE_LAUNCH_PARAMETERS_H
#define CLPORT_DEVICE_LAUNCH_PARAMETERS_H

#include "cuda_runtime.h"

#endif
