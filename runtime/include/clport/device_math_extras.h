// The maths functions that CUDA has and standard C++ lacks, in device code. host_math.h has their host versions.
#ifndef CLPORT_DEVICE_MATH_EXTRAS_H
#define CLPORT_DEVICE_MATH_EXTRAS_H

#include "device_math.h"

#define CLPORT_UNARY_AS(name, for_float, for_double)                                                                   \
    for_float __device__ float name##f(float x);                                                                       \
    for_float __device__ float name(float x);                                                                          \
    for_double __device__ double name(double x);

#define CLPORT_UNARY_FROM(header, name)                                                                                \
    CLPORT_UNARY_AS(name, CLPORT_FROM(header, "clport_" #name "f"), CLPORT_FROM(header, "clport_" #name))

CLPORT_UNARY_AS(rsqrt, CLPORT_AS("rsqrt"), CLPORT_AS("rsqrt"))
CLPORT_UNARY_AS(rcbrt, CLPORT_AS("(1.0f / cbrt($0))"), CLPORT_AS("(1.0 / cbrt($0))"))
CLPORT_UNARY_AS(exp10, CLPORT_MAYBE_FAST(exp10), CLPORT_AS("exp10"))
CLPORT_UNARY_AS(sinpi, CLPORT_AS("sinpi"), CLPORT_AS("sinpi"))
CLPORT_UNARY_AS(cospi, CLPORT_AS("cospi"), CLPORT_AS("cospi"))

CLPORT_UNARY_FROM("erf.clh", erfcx)
CLPORT_UNARY_FROM("erf.clh", normcdf)
CLPORT_UNARY_FROM("erfinv.clh", erfinv)
CLPORT_UNARY_FROM("erfinv.clh", erfcinv)
CLPORT_UNARY_FROM("erfinv.clh", normcdfinv)

// bessel.clh has one precision, the widest that the device offers.
#define CLPORT_BESSEL(name, call)                                                                                      \
    CLPORT_UNARY_AS(name, CLPORT_FROM("bessel.clh", "(float)" call), CLPORT_FROM("bessel.clh", call))

#define CLPORT_BESSEL_OF_ORDER(name, call)                                                                             \
    CLPORT_FROM("bessel.clh", "(float)" call) __device__ float name##f(int n, float x);                                \
    CLPORT_FROM("bessel.clh", "(float)" call) __device__ float name(int n, float x);                                   \
    CLPORT_FROM("bessel.clh", call) __device__ double name(int n, double x);

CLPORT_BESSEL(j0, "clport_bessel_j(0, $0)")
CLPORT_BESSEL(j1, "clport_bessel_j(1, $0)")
CLPORT_BESSEL(y0, "clport_bessel_y(0, $0)")
CLPORT_BESSEL(y1, "clport_bessel_y(1, $0)")
CLPORT_BESSEL(cyl_bessel_i0, "clport_bessel_i(0, $0)")
CLPORT_BESSEL(cyl_bessel_i1, "clport_bessel_i(1, $0)")
CLPORT_BESSEL_OF_ORDER(jn, "clport_bessel_j($0, $1)")
CLPORT_BESSEL_OF_ORDER(yn, "clport_bessel_y($0, $1)")

#ifdef __CLPORT_FAST_MATH__
CLPORT_FROM("fast_math.clh", "clport_fast_divide") __device__ float fdividef(float x, float y);
#else
CLPORT_AS("($0 / $1)") __device__ float fdividef(float x, float y);
#endif
CLPORT_AS("($0 / $1)") __device__ double fdivide(double x, double y);

// Lengths and their reciprocals.

CLPORT_FROM("math.clh", "clport_rnormf($0, $1, 0, 0)") __device__ float rhypotf(float x, float y);
CLPORT_FROM("math.clh", "clport_normf($0, $1, $2, 0)") __device__ float norm3df(float x, float y, float z);
CLPORT_FROM("math.clh", "clport_rnormf($0, $1, $2, 0)") __device__ float rnorm3df(float x, float y, float z);
CLPORT_FROM("math.clh", "clport_normf") __device__ float norm4df(float x, float y, float z, float w);
CLPORT_FROM("math.clh", "clport_rnormf") __device__ float rnorm4df(float x, float y, float z, float w);

CLPORT_FROM("math.clh", "clport_rnorm($0, $1, 0, 0)") __device__ double rhypot(double x, double y);
CLPORT_FROM("math.clh", "clport_norm($0, $1, $2, 0)") __device__ double norm3d(double x, double y, double z);
CLPORT_FROM("math.clh", "clport_rnorm($0, $1, $2, 0)") __device__ double rnorm3d(double x, double y, double z);
CLPORT_FROM("math.clh", "clport_norm") __device__ double norm4d(double x, double y, double z, double w);
CLPORT_FROM("math.clh", "clport_rnorm") __device__ double rnorm4d(double x, double y, double z, double w);

inline __device__ float normf(int count, const float *vector)
{
    float length = 0;
    for (int i = 0; i < count; i++)
        length = hypotf(length, vector[i]);
    return length;
}

inline __device__ double norm(int count, const double *vector)
{
    double length = 0;
    for (int i = 0; i < count; i++)
        length = hypot(length, vector[i]);
    return length;
}

inline __device__ float rnormf(int count, const float *vector) { return 1.0f / normf(count, vector); }
inline __device__ double rnorm(int count, const double *vector) { return 1.0 / norm(count, vector); }

// Sine and cosine together.

CLPORT_MAYBE_FAST(sincos) __device__ float __clport_sincos(float x, float *cosine);
CLPORT_AS("sincos") __device__ double __clport_sincos(double x, double *cosine);

inline __device__ void sincosf(float x, float *sine, float *cosine)
{
    float cos_x;
    *sine = __clport_sincos(x, &cos_x);
    *cosine = cos_x;
}

inline __device__ void sincos(double x, double *sine, double *cosine)
{
    double cos_x;
    *sine = __clport_sincos(x, &cos_x);
    *cosine = cos_x;
}

inline __device__ void sincospif(float x, float *sine, float *cosine)
{
    *sine = sinpif(x);
    *cosine = cospif(x);
}

inline __device__ void sincospi(double x, double *sine, double *cosine)
{
    *sine = sinpi(x);
    *cosine = cospi(x);
}

inline __device__ void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
inline __device__ void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }

#undef CLPORT_BESSEL_OF_ORDER
#undef CLPORT_BESSEL
#undef CLPORT_UNARY_FROM
#undef CLPORT_UNARY_AS

#endif
