/* Programs include this name for some of the device's intrinsics, which cuda_runtime.h provides. */
#ifndef CLPORT_SM_61_INTRINSICS_H
#define CLPORT_SM_61_INTRINSICS_H

#include "cuda_runtime.h"

#endif
