/* Floating point of 8 bits, in the formats E4M3 and E5M2. It is for storing values, and has no arithmetic. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus

#define __CUDA_FP8_TYPES_EXIST__

#include "clport/fp8_conversions.h"

#define CLPORT_FP8_ONE __nv_fp8_e4m3
#define CLPORT_FP8_TWO __nv_fp8x2_e4m3
#define CLPORT_FP8_FOUR __nv_fp8x4_e4m3
#define CLPORT_FP8_FORMAT __NV_E4M3
#include "clport/fp8_types.h"

#define CLPORT_FP8_ONE __nv_fp8_e5m2
#define CLPORT_FP8_TWO __nv_fp8x2_e5m2
#define CLPORT_FP8_FOUR __nv_fp8x4_e5m2
#define CLPORT_FP8_FORMAT __NV_E5M2
#include "clport/fp8_types.h"

#endif

#endif
