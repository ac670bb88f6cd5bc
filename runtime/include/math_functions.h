/* Programs include this name for the maths library, which cuda_runtime.h provides. */
#ifndef CLPORT_MATH_FUNCTIONS_H
#define CLPORT_MATH_FUNCTIONS_H

#include "cuda_runtime.h"

#endif
