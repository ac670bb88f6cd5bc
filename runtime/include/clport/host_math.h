// What nvcc gives the host side of a CUDA file without an #include: parts of the C library, CUDA's additions to the
// maths library, and declarations of the device's intrinsics.
//
// The additions are templates, so they give way to a C library or a program that has its own, and cost nothing to
// compile until they are called. They work in long double, which leaves room for plain formulas.
#ifndef CLPORT_HOST_MATH_H
#define CLPORT_HOST_MATH_H

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>
#include <new>

#include "device_intrinsics.h"
#include "device_min_max.h"

extern "C" int printf(const char *__restrict format, ...);

namespace clport_host_math
{

typedef long double real;

constexpr real pi = 3.14159265358979323846264338327950288L;
constexpr real root_pi = 1.77245385090551602729816748334114518L;
constexpr real root_two = 1.41421356237309504880168872420969808L;

inline real rsqrt(real x) { return 1 / sqrtl(x); }
inline real rcbrt(real x) { return 1 / cbrtl(x); }
inline real normcdf(real x) { return erfcl(-x / root_two) / 2; }

// The argument is reduced before it is multiplied by pi, so the zeros are exact.
inline real sinpi(real x)
{
    real turn = remainderl(x, 2);
    if (fabsl(turn) > 0.5L)
        turn = copysignl(1, turn) - turn;
    return turn == 0 ? copysignl(0, x) : sinl(pi * turn);
}

inline real cospi(real x) { return sinl(pi * (0.5L - fabsl(remainderl(x, 2)))); }

inline real erfcx(real x)
{
    if (!(x > 10))
        return expl(x * x) * erfcl(x);
    real term = 1, sum = 1;
    for (int k = 1; k < 20; k++) {
        term *= (0.5L - k) / (x * x);
        sum += term;
    }
    return sum / (x * root_pi);
}

// Newton's method on log(erfc(x)), which is concave, from a start above the root: it cannot overshoot.
inline real erfcinv_of_tail(real y)
{
    if (y == 0)
        return HUGE_VALL;
    real x = sqrtl(-logl(y));
    for (int step = 0; step < 8; step++)
        x += (logl(erfcx(x) / y) - x * x) * erfcx(x) * root_pi / 2;
    return x;
}

inline real erfinv(real y)
{
    if (fabsl(y) > 0.5L)
        return copysignl(erfcinv_of_tail(1 - fabsl(y)), y);
    real x = y * root_pi / 2;
    for (int step = 0; step < 6; step++)
        x -= (erfl(x) - y) * expl(x * x) * root_pi / 2;
    return copysignl(x, y);
}

inline real erfcinv(real y) { return y < 0.5L ? erfcinv_of_tail(y) : erfinv(1 - y); }
inline real normcdfinv(real p) { return -root_two * erfcinv(2 * p); }

} // namespace clport_host_math

#define CLPORT_HOST_UNARY(name)                                                                                        \
    template <class = void> float name##f(float x) { return (float)clport_host_math::name(x); }                        \
    template <class = void> float name(float x) { return (float)clport_host_math::name(x); }                           \
    template <class = void> double name(double x) { return (double)clport_host_math::name(x); }

CLPORT_HOST_UNARY(rsqrt)
CLPORT_HOST_UNARY(rcbrt)
CLPORT_HOST_UNARY(sinpi)
CLPORT_HOST_UNARY(cospi)
CLPORT_HOST_UNARY(erfcx)
CLPORT_HOST_UNARY(erfinv)
CLPORT_HOST_UNARY(erfcinv)
CLPORT_HOST_UNARY(normcdf)
CLPORT_HOST_UNARY(normcdfinv)

#undef CLPORT_HOST_UNARY

template <class = void> void sincospi(double x, double *sine, double *cosine)
{
    *sine = sinpi(x);
    *cosine = cospi(x);
}

template <class = void> void sincospif(float x, float *sine, float *cosine)
{
    *sine = sinpif(x);
    *cosine = cospif(x);
}

// Float overloads of functions that the C library has only with a suffix.
template <class = void> void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
template <class = void> void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
template <class = void> float exp10(float x) { return exp10f(x); }
template <class = void> float j0(float x) { return j0f(x); }
template <class = void> float j1(float x) { return j1f(x); }
template <class = void> float jn(int n, float x) { return jnf(n, x); }
template <class = void> float y0(float x) { return y0f(x); }
template <class = void> float y1(float x) { return y1f(x); }
template <class = void> float yn(int n, float x) { return ynf(n, x); }

// CUDA defines these only for the device. They are declared for the same reason as the intrinsics.
template <class = void> float fdividef(float x, float y);
template <class = void> double fdivide(double x, double y);
template <class = void> float cyl_bessel_i0f(float x);
template <class = void> float cyl_bessel_i1f(float x);
template <class = void> double cyl_bessel_i0(double x);
template <class = void> double cyl_bessel_i1(double x);
template <class = void> float rhypotf(float x, float y);
template <class = void> float norm3df(float x, float y, float z);
template <class = void> float rnorm3df(float x, float y, float z);
template <class = void> float norm4df(float x, float y, float z, float w);
template <class = void> float rnorm4df(float x, float y, float z, float w);
template <class = void> float normf(int count, const float *vector);
template <class = void> float rnormf(int count, const float *vector);
template <class = void> double rhypot(double x, double y);
template <class = void> double norm3d(double x, double y, double z);
template <class = void> double rnorm3d(double x, double y, double z);
template <class = void> double norm4d(double x, double y, double z, double w);
template <class = void> double rnorm4d(double x, double y, double z, double w);
template <class = void> double norm(int count, const double *vector);
template <class = void> double rnorm(int count, const double *vector);

#endif
