/* The header of CUDA's driver API. Many programs include it only by habit or for the version, so it has that and
 * declares none of the cu* calls, which the runtime does not implement. */
#ifndef CLPORT_CUDA_H
#define CLPORT_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 11080

#endif
