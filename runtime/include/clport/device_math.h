// The standard maths library in device code: sinf, sin, std::sin and so on.
//
// Each function has a suffixed float version and overloads for float and double. As in <cmath>, a call with integer
// or mixed arguments computes in double. Most are OpenCL built-ins of the same name.
#ifndef CLPORT_DEVICE_MATH_H
#define CLPORT_DEVICE_MATH_H

#include "device_annotations.h"

// `type` exists where every argument is a number that a double can stand for.
template <bool Numbers, class Result> struct __clport_promotion {
};
template <class Result> struct __clport_promotion<true, Result> {
    typedef Result type;
};

#define CLPORT_NUMBER(T) (__is_arithmetic(T) && !__is_same(T, long double))
#define CLPORT_IF_NUMBERS(Result, numbers) __device__ typename __clport_promotion<numbers, Result>::type

#define CLPORT_IN_STD(name)                                                                                            \
    namespace std                                                                                                      \
    {                                                                                                                  \
    using ::name;                                                                                                      \
    }

// nvcc's --use_fast_math replaces some float functions with their intrinsics.
#ifdef __CLPORT_FAST_MATH__
#define CLPORT_MAYBE_FAST(name) CLPORT_FROM("fast_math.clh", "clport_fast_" #name)
#else
#define CLPORT_MAYBE_FAST(name) CLPORT_AS(#name)
#endif

#define CLPORT_UNARY_AS(name, for_float, opencl)                                                                       \
    for_float __device__ float name##f(float x);                                                                       \
    for_float __device__ float name(float x);                                                                          \
    CLPORT_AS(opencl) __device__ double name(double x);                                                                \
    template <class T> CLPORT_AS(opencl "((double)$0)") CLPORT_IF_NUMBERS(double, CLPORT_NUMBER(T)) name(T x);         \
    CLPORT_IN_STD(name) CLPORT_IN_STD(name##f)

#define CLPORT_BINARY_AS(name, for_float)                                                                              \
    for_float __device__ float name##f(float x, float y);                                                              \
    for_float __device__ float name(float x, float y);                                                                 \
    CLPORT_AS(#name) __device__ double name(double x, double y);                                                       \
    template <class T, class U>                                                                                        \
    CLPORT_AS(#name "((double)$0, (double)$1)")                                                                        \
    CLPORT_IF_NUMBERS(double, CLPORT_NUMBER(T) && CLPORT_NUMBER(U)) name(T x, U y);                                    \
    CLPORT_IN_STD(name) CLPORT_IN_STD(name##f)

#define CLPORT_UNARY(name) CLPORT_UNARY_AS(name, CLPORT_AS(#name), #name)
#define CLPORT_BINARY(name) CLPORT_BINARY_AS(name, CLPORT_AS(#name))

CLPORT_UNARY(acos)
CLPORT_UNARY(acosh)
CLPORT_UNARY(asin)
CLPORT_UNARY(asinh)
CLPORT_UNARY(atan)
CLPORT_UNARY(atanh)
CLPORT_UNARY(cbrt)
CLPORT_UNARY(ceil)
CLPORT_UNARY(cosh)
CLPORT_UNARY(erf)
CLPORT_UNARY_AS(erfc, CLPORT_FROM("erf.clh", "clport_erfcf"), "erfc")
CLPORT_UNARY(exp2)
CLPORT_UNARY(expm1)
CLPORT_UNARY(fabs)
CLPORT_UNARY(floor)
CLPORT_UNARY(lgamma)
CLPORT_UNARY(log1p)
CLPORT_UNARY(logb)
CLPORT_UNARY(rint)
CLPORT_UNARY(round)
CLPORT_UNARY(sinh)
CLPORT_UNARY(sqrt)
CLPORT_UNARY(tgamma)
CLPORT_UNARY(trunc)
CLPORT_UNARY_AS(nearbyint, CLPORT_AS("rint"), "rint")
CLPORT_UNARY_AS(cos, CLPORT_MAYBE_FAST(cos), "cos")
CLPORT_UNARY_AS(exp, CLPORT_MAYBE_FAST(exp), "exp")
CLPORT_UNARY_AS(log, CLPORT_MAYBE_FAST(log), "log")
CLPORT_UNARY_AS(log10, CLPORT_MAYBE_FAST(log10), "log10")
CLPORT_UNARY_AS(log2, CLPORT_MAYBE_FAST(log2), "log2")
CLPORT_UNARY_AS(sin, CLPORT_MAYBE_FAST(sin), "sin")
CLPORT_UNARY_AS(tan, CLPORT_MAYBE_FAST(tan), "tan")
CLPORT_UNARY_AS(tanh, CLPORT_MAYBE_FAST(tanh), "tanh")

CLPORT_BINARY(atan2)
CLPORT_BINARY(copysign)
CLPORT_BINARY(fdim)
CLPORT_BINARY(fmax)
CLPORT_BINARY(fmin)
CLPORT_BINARY(fmod)
CLPORT_BINARY(hypot)
CLPORT_BINARY(nextafter)
CLPORT_BINARY(remainder)
CLPORT_BINARY_AS(pow, CLPORT_MAYBE_FAST(pow))

CLPORT_AS("fma") __device__ float fmaf(float x, float y, float z);
CLPORT_AS("fma") __device__ float fma(float x, float y, float z);
CLPORT_AS("fma") __device__ double fma(double x, double y, double z);
template <class T, class U, class V>
CLPORT_AS("fma((double)$0, (double)$1, (double)$2)")
CLPORT_IF_NUMBERS(double, CLPORT_NUMBER(T) && CLPORT_NUMBER(U) && CLPORT_NUMBER(V)) fma(T x, U y, V z);
CLPORT_IN_STD(fma)
CLPORT_IN_STD(fmaf)

// OpenCL's abs returns an unsigned type.
CLPORT_AS("(int)abs($0)") __device__ int abs(int x);
CLPORT_AS("(long)abs($0)") __device__ long abs(long x);
CLPORT_AS("(long)abs($0)") __device__ long long abs(long long x);
CLPORT_AS("(long)abs($0)") __device__ long labs(long x);
CLPORT_AS("(long)abs($0)") __device__ long long llabs(long long x);
CLPORT_AS("fabs") __device__ float abs(float x);
CLPORT_AS("fabs") __device__ double abs(double x);
CLPORT_IN_STD(abs)
CLPORT_IN_STD(labs)
CLPORT_IN_STD(llabs)

// The tag could only choose the NaN's payload.
CLPORT_AS("(NAN)") __device__ float nanf(const char *tag);
CLPORT_AS("(double)NAN") __device__ double nan(const char *tag);
CLPORT_IN_STD(nan)
CLPORT_IN_STD(nanf)

// Classification and quiet comparison.

#define CLPORT_CLASSIFY(name)                                                                                          \
    CLPORT_AS(#name) __device__ bool name(float x);                                                                    \
    CLPORT_AS(#name) __device__ bool name(double x);                                                                   \
    template <class T> CLPORT_AS(#name "((double)$0)") CLPORT_IF_NUMBERS(bool, CLPORT_NUMBER(T)) name(T x);            \
    CLPORT_IN_STD(name)

#define CLPORT_COMPARE(name)                                                                                           \
    CLPORT_AS(#name) __device__ bool name(float x, float y);                                                           \
    CLPORT_AS(#name) __device__ bool name(double x, double y);                                                         \
    CLPORT_IN_STD(name)

CLPORT_CLASSIFY(isfinite)
CLPORT_CLASSIFY(isinf)
CLPORT_CLASSIFY(isnan)
CLPORT_CLASSIFY(isnormal)
CLPORT_CLASSIFY(signbit)
CLPORT_COMPARE(isgreater)
CLPORT_COMPARE(isgreaterequal)
CLPORT_COMPARE(isless)
CLPORT_COMPARE(islessequal)
CLPORT_COMPARE(islessgreater)
CLPORT_COMPARE(isunordered)

// Functions with an integer result.

#define CLPORT_TO_INTEGER(Result, name, header, from_float, from_double)                                               \
    CLPORT_FROM(header, from_float) __device__ Result name##f(float x);                                                \
    CLPORT_FROM(header, from_float) __device__ Result name(float x);                                                   \
    CLPORT_FROM(header, from_double) __device__ Result name(double x);                                                 \
    template <class T> inline CLPORT_IF_NUMBERS(Result, CLPORT_NUMBER(T)) name(T x) { return name((double)x); }        \
    CLPORT_IN_STD(name) CLPORT_IN_STD(name##f)

CLPORT_TO_INTEGER(int, ilogb, "math.clh", "clport_ilogbf", "clport_ilogb")
CLPORT_TO_INTEGER(long, lrint, "convert.clh", "clport_float_to_long_rn", "clport_double_to_long_rn")
CLPORT_TO_INTEGER(long long, llrint, "convert.clh", "clport_float_to_long_rn", "clport_double_to_long_rn")
CLPORT_TO_INTEGER(long, lround, "convert.clh", "clport_float_to_long_rz(round($0))",
                  "clport_double_to_long_rz(round($0))")
CLPORT_TO_INTEGER(long long, llround, "convert.clh", "clport_float_to_long_rz(round($0))",
                  "clport_double_to_long_rz(round($0))")

// Scaling by a power of two.

#define CLPORT_SCALE(name, Exponent, exponent)                                                                         \
    CLPORT_AS("ldexp($0, " exponent ")") __device__ float name##f(float x, Exponent n);                                \
    CLPORT_AS("ldexp($0, " exponent ")") __device__ float name(float x, Exponent n);                                   \
    CLPORT_AS("ldexp($0, " exponent ")") __device__ double name(double x, Exponent n);                                 \
    template <class T>                                                                                                 \
    CLPORT_AS("ldexp((double)$0, " exponent ")")                                                                       \
    CLPORT_IF_NUMBERS(double, CLPORT_NUMBER(T)) name(T x, Exponent n);                                                 \
    CLPORT_IN_STD(name) CLPORT_IN_STD(name##f)

CLPORT_SCALE(ldexp, int, "$1")
CLPORT_SCALE(scalbn, int, "$1")
CLPORT_SCALE(scalbln, long, "convert_int_sat($1)")

// Functions with a second result. It goes through a local variable, so the caller's pointer may be in any memory.

CLPORT_AS("frexp") __device__ float __clport_frexp(float x, int *exponent);
CLPORT_AS("frexp") __device__ double __clport_frexp(double x, int *exponent);
CLPORT_AS("modf") __device__ float __clport_modf(float x, float *whole);
CLPORT_AS("modf") __device__ double __clport_modf(double x, double *whole);
CLPORT_AS("remquo") __device__ float __clport_remquo(float x, float y, int *quotient);
CLPORT_AS("remquo") __device__ double __clport_remquo(double x, double y, int *quotient);

inline __device__ float frexpf(float x, int *exponent)
{
    int power;
    float fraction = __clport_frexp(x, &power);
    *exponent = power;
    return fraction;
}

inline __device__ float modff(float x, float *whole)
{
    float integral;
    float fraction = __clport_modf(x, &integral);
    *whole = integral;
    return fraction;
}

inline __device__ float remquof(float x, float y, int *quotient)
{
    int low_bits;
    float rest = __clport_remquo(x, y, &low_bits);
    *quotient = low_bits;
    return rest;
}

inline __device__ double frexp(double x, int *exponent)
{
    int power;
    double fraction = __clport_frexp(x, &power);
    *exponent = power;
    return fraction;
}

inline __device__ double modf(double x, double *whole)
{
    double integral;
    double fraction = __clport_modf(x, &integral);
    *whole = integral;
    return fraction;
}

inline __device__ double remquo(double x, double y, int *quotient)
{
    int low_bits;
    double rest = __clport_remquo(x, y, &low_bits);
    *quotient = low_bits;
    return rest;
}

inline __device__ float frexp(float x, int *exponent) { return frexpf(x, exponent); }
inline __device__ float modf(float x, float *whole) { return modff(x, whole); }
inline __device__ float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }

CLPORT_IN_STD(frexp)
CLPORT_IN_STD(frexpf)
CLPORT_IN_STD(modf)
CLPORT_IN_STD(modff)
CLPORT_IN_STD(remquo)
CLPORT_IN_STD(remquof)

#undef CLPORT_SCALE
#undef CLPORT_TO_INTEGER
#undef CLPORT_COMPARE
#undef CLPORT_CLASSIFY
#undef CLPORT_BINARY
#undef CLPORT_UNARY
#undef CLPORT_BINARY_AS
#undef CLPORT_UNARY_AS
#undef CLPORT_IN_STD
#undef CLPORT_IF_NUMBERS
#undef CLPORT_NUMBER

#endif
