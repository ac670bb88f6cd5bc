// Floating-point intrinsics: the fast approximations, and arithmetic with a stated rounding.
#ifndef CLPORT_DEVICE_FLOAT_H
#define CLPORT_DEVICE_FLOAT_H

#include "../host_defines.h"
#include "device_annotations.h"

#define CLPORT_FAST(name) CLPORT_INTRINSIC CLPORT_FROM("fast_math.clh", "clport_fast_" #name) float

CLPORT_FAST(exp) __expf(float x);
CLPORT_FAST(exp10) __exp10f(float x);
CLPORT_FAST(log) __logf(float x);
CLPORT_FAST(log2) __log2f(float x);
CLPORT_FAST(log10) __log10f(float x);
CLPORT_FAST(sin) __sinf(float x);
CLPORT_FAST(cos) __cosf(float x);
CLPORT_FAST(tan) __tanf(float x);
CLPORT_FAST(tanh) __tanhf(float x);
CLPORT_FAST(pow) __powf(float x, float y);
CLPORT_FAST(divide) __fdividef(float x, float y);
CLPORT_INTRINSIC CLPORT_FROM("fast_math.clh", "clport_saturate") float __saturatef(float x);

CLPORT_INTRINSIC inline void __sincosf(float x, float *sine, float *cosine)
{
    *sine = __sinf(x);
    *cosine = __cosf(x);
}

// Rounding to nearest is what the operators do. Programs ask for it to keep a product and a sum from being fused.
#define CLPORT_ROUNDED(T, name, helper, parameters, arguments)                                                         \
    CLPORT_INTRINSIC CLPORT_FROM("unfused.clh", "clport_" helper "_rn(" arguments ")") T name##_rn parameters;         \
    CLPORT_DIRECTED(T, name, helper, parameters, arguments)

#define CLPORT_DIRECTED(T, name, helper, parameters, arguments)                                                        \
    CLPORT_IN_DIRECTION(helper, arguments, "CLPORT_TO_ZERO") T name##_rz parameters;                                   \
    CLPORT_IN_DIRECTION(helper, arguments, "CLPORT_UPWARD") T name##_ru parameters;                                    \
    CLPORT_IN_DIRECTION(helper, arguments, "CLPORT_DOWNWARD") T name##_rd parameters;

#define CLPORT_IN_DIRECTION(helper, arguments, direction)                                                              \
    CLPORT_INTRINSIC CLPORT_FROM("rounding.clh", "clport_" helper "(" arguments ", " direction ")")

CLPORT_ROUNDED(float, __fadd, "fadd", (float x, float y), "$0, $1")
CLPORT_ROUNDED(float, __fsub, "fadd", (float x, float y), "$0, -$1")
CLPORT_ROUNDED(float, __fmul, "fmul", (float x, float y), "$0, $1")
CLPORT_ROUNDED(float, __fdiv, "fdiv", (float x, float y), "$0, $1")
CLPORT_ROUNDED(float, __frcp, "fdiv", (float x), "1, $0")
CLPORT_ROUNDED(float, __fsqrt, "fsqrt", (float x), "$0")
CLPORT_DIRECTED(float, __fmaf, "ffma", (float x, float y, float z), "$0, $1, $2")
CLPORT_DIRECTED(float, __fmaf_ieee, "ffma", (float x, float y, float z), "$0, $1, $2")
CLPORT_INTRINSIC CLPORT_AS("fma") float __fmaf_rn(float x, float y, float z);
CLPORT_INTRINSIC CLPORT_AS("fma") float __fmaf_ieee_rn(float x, float y, float z);
CLPORT_INTRINSIC CLPORT_FROM("unfused.clh", "clport_frsqrt_rn") float __frsqrt_rn(float x);

CLPORT_ROUNDED(double, __dadd, "dadd", (double x, double y), "$0, $1")
CLPORT_ROUNDED(double, __dsub, "dadd", (double x, double y), "$0, -$1")
CLPORT_ROUNDED(double, __dmul, "dmul", (double x, double y), "$0, $1")
CLPORT_DIRECTED(double, __ddiv, "ddiv", (double x, double y), "$0, $1")
CLPORT_DIRECTED(double, __drcp, "ddiv", (double x), "1, $0")
CLPORT_DIRECTED(double, __dsqrt, "dsqrt", (double x), "$0")
CLPORT_DIRECTED(double, __fma, "dfma", (double x, double y, double z), "$0, $1, $2")
CLPORT_INTRINSIC CLPORT_AS("($0 / $1)") double __ddiv_rn(double x, double y);
CLPORT_INTRINSIC CLPORT_AS("(1.0 / $0)") double __drcp_rn(double x);
CLPORT_INTRINSIC CLPORT_AS("sqrt") double __dsqrt_rn(double x);
CLPORT_INTRINSIC CLPORT_AS("fma") double __fma_rn(double x, double y, double z);

// The C library's internal names for classification, which CUDA also offers.
CLPORT_INTRINSIC CLPORT_AS("isfinite") int __finitef(float x);
CLPORT_INTRINSIC CLPORT_AS("isfinite") int __finite(double x);
CLPORT_INTRINSIC CLPORT_AS("isinf") int __isinff(float x);
CLPORT_INTRINSIC CLPORT_AS("isinf") int __isinf(double x);
CLPORT_INTRINSIC CLPORT_AS("isnan") int __isnanf(float x);
CLPORT_INTRINSIC CLPORT_AS("isnan") int __isnan(double x);
CLPORT_INTRINSIC CLPORT_AS("signbit") int __signbitf(float x);
CLPORT_INTRINSIC CLPORT_AS("signbit") int __signbit(double x);

#undef CLPORT_IN_DIRECTION
#undef CLPORT_DIRECTED
#undef CLPORT_ROUNDED
#undef CLPORT_FAST

#endif
