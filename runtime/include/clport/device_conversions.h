// Conversions with a stated rounding, and reinterpretation of bits.
#ifndef CLPORT_DEVICE_CONVERSIONS_H
#define CLPORT_DEVICE_CONVERSIONS_H

#include "../host_defines.h"
#include "device_annotations.h"

// These saturate, and give CUDA's answer for a NaN, which depends on the types.
#define CLPORT_TO_INTEGER(Result, name, T, helper)                                                                     \
    CLPORT_INTRINSIC CLPORT_FROM("convert.clh", helper "_rn") Result name##_rn(T x);                                   \
    CLPORT_INTRINSIC CLPORT_FROM("convert.clh", helper "_rz") Result name##_rz(T x);                                   \
    CLPORT_INTRINSIC CLPORT_FROM("convert.clh", helper "_ru") Result name##_ru(T x);                                   \
    CLPORT_INTRINSIC CLPORT_FROM("convert.clh", helper "_rd") Result name##_rd(T x);

#define CLPORT_TO_REAL(Result, name, T)                                                                                \
    CLPORT_INTRINSIC CLPORT_AS("(" #Result ")$0") Result name##_rn(T x);                                               \
    CLPORT_INTRINSIC CLPORT_AS("convert_" #Result "_rtz") Result name##_rz(T x);                                       \
    CLPORT_INTRINSIC CLPORT_AS("convert_" #Result "_rtp") Result name##_ru(T x);                                       \
    CLPORT_INTRINSIC CLPORT_AS("convert_" #Result "_rtn") Result name##_rd(T x);

CLPORT_TO_INTEGER(int, __float2int, float, "clport_float_to_int")
CLPORT_TO_INTEGER(unsigned, __float2uint, float, "clport_float_to_uint")
CLPORT_TO_INTEGER(long long, __float2ll, float, "clport_float_to_long")
CLPORT_TO_INTEGER(unsigned long long, __float2ull, float, "clport_float_to_ulong")
CLPORT_TO_INTEGER(int, __double2int, double, "clport_double_to_int")
CLPORT_TO_INTEGER(unsigned, __double2uint, double, "clport_double_to_uint")
CLPORT_TO_INTEGER(long long, __double2ll, double, "clport_double_to_long")
CLPORT_TO_INTEGER(unsigned long long, __double2ull, double, "clport_double_to_ulong")

CLPORT_TO_REAL(float, __int2float, int)
CLPORT_TO_REAL(float, __uint2float, unsigned)
CLPORT_TO_REAL(float, __ll2float, long long)
CLPORT_TO_REAL(float, __ull2float, unsigned long long)
CLPORT_TO_REAL(float, __double2float, double)
CLPORT_TO_REAL(double, __ll2double, long long)
CLPORT_TO_REAL(double, __ull2double, unsigned long long)
CLPORT_INTRINSIC CLPORT_AS("(double)$0") double __int2double_rn(int x);
CLPORT_INTRINSIC CLPORT_AS("(double)$0") double __uint2double_rn(unsigned x);

CLPORT_INTRINSIC CLPORT_AS("as_int") int __float_as_int(float x);
CLPORT_INTRINSIC CLPORT_AS("as_uint") unsigned __float_as_uint(float x);
CLPORT_INTRINSIC CLPORT_AS("as_float") float __int_as_float(int bits);
CLPORT_INTRINSIC CLPORT_AS("as_float") float __uint_as_float(unsigned bits);
CLPORT_INTRINSIC CLPORT_AS("as_long") long long __double_as_longlong(double x);
CLPORT_INTRINSIC CLPORT_AS("as_double") double __longlong_as_double(long long bits);
CLPORT_INTRINSIC CLPORT_AS("(int)(as_long($0) >> 32)") int __double2hiint(double x);
CLPORT_INTRINSIC CLPORT_AS("(int)as_long($0)") int __double2loint(double x);
CLPORT_INTRINSIC CLPORT_AS("as_double(upsample($0, (uint)$1))") double __hiloint2double(int high, int low);

#undef CLPORT_TO_REAL
#undef CLPORT_TO_INTEGER

#endif
