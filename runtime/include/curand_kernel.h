// cuRAND's generators for kernels. They work in host code too.
#ifndef CLPORT_CURAND_KERNEL_H
#define CLPORT_CURAND_KERNEL_H

#include "clport/random_distributions.h"
#include "curand.h"

#endif
