/* Complex numbers as float2 and double2, with CUDA's functions on them. Valid as C99 and as C++. */
#ifndef CLPORT_CUCOMPLEX_H
#define CLPORT_CUCOMPLEX_H

#include <math.h>

#include "vector_functions.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define CLPORT_COMPLEX static __inline__ __host__ __device__

CLPORT_AS("(float2)($0, $1)") CLPORT_COMPLEX cuFloatComplex make_cuFloatComplex(float re, float im)
{
    return make_float2(re, im);
}
CLPORT_COMPLEX float cuCrealf(cuFloatComplex z) { return z.x; }
CLPORT_COMPLEX float cuCimagf(cuFloatComplex z) { return z.y; }
CLPORT_COMPLEX float cuCabsf(cuFloatComplex z) { return hypotf(z.x, z.y); }
CLPORT_COMPLEX cuFloatComplex cuConjf(cuFloatComplex z) { return make_float2(z.x, -z.y); }
CLPORT_COMPLEX cuFloatComplex cuCaddf(cuFloatComplex a, cuFloatComplex b) { return make_float2(a.x + b.x, a.y + b.y); }
CLPORT_COMPLEX cuFloatComplex cuCsubf(cuFloatComplex a, cuFloatComplex b) { return make_float2(a.x - b.x, a.y - b.y); }
CLPORT_COMPLEX cuFloatComplex cuCmulf(cuFloatComplex a, cuFloatComplex b)
{
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
CLPORT_COMPLEX cuFloatComplex cuCfmaf(cuFloatComplex a, cuFloatComplex b, cuFloatComplex c)
{
    return make_float2(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);
}
CLPORT_COMPLEX cuFloatComplex cuCdivf(cuFloatComplex a, cuFloatComplex b)
{
    /* Scaling both by the divisor's size keeps its squares from overflowing. */
    float scale = 1 / (fabsf(b.x) + fabsf(b.y));
    cuFloatComplex top = make_float2(a.x * scale, a.y * scale);
    cuFloatComplex bottom = make_float2(b.x * scale, b.y * scale);
    cuFloatComplex product = cuCmulf(top, cuConjf(bottom));
    float factor = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);
    return make_float2(product.x * factor, product.y * factor);
}

CLPORT_AS("(double2)($0, $1)") CLPORT_COMPLEX cuDoubleComplex make_cuDoubleComplex(double re, double im)
{
    return make_double2(re, im);
}
CLPORT_COMPLEX double cuCreal(cuDoubleComplex z) { return z.x; }
CLPORT_COMPLEX double cuCimag(cuDoubleComplex z) { return z.y; }
CLPORT_COMPLEX double cuCabs(cuDoubleComplex z) { return hypot(z.x, z.y); }
CLPORT_COMPLEX cuDoubleComplex cuConj(cuDoubleComplex z) { return make_double2(z.x, -z.y); }
CLPORT_COMPLEX cuDoubleComplex cuCadd(cuDoubleComplex a, cuDoubleComplex b)
{
    return make_double2(a.x + b.x, a.y + b.y);
}
CLPORT_COMPLEX cuDoubleComplex cuCsub(cuDoubleComplex a, cuDoubleComplex b)
{
    return make_double2(a.x - b.x, a.y - b.y);
}
CLPORT_COMPLEX cuDoubleComplex cuCmul(cuDoubleComplex a, cuDoubleComplex b)
{
    return make_double2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
CLPORT_COMPLEX cuDoubleComplex cuCfma(cuDoubleComplex a, cuDoubleComplex b, cuDoubleComplex c)
{
    return make_double2(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);
}
CLPORT_COMPLEX cuDoubleComplex cuCdiv(cuDoubleComplex a, cuDoubleComplex b)
{
    /* Scaling both by the divisor's size keeps its squares from overflowing. */
    double scale = 1 / (fabs(b.x) + fabs(b.y));
    cuDoubleComplex top = make_double2(a.x * scale, a.y * scale);
    cuDoubleComplex bottom = make_double2(b.x * scale, b.y * scale);
    cuDoubleComplex product = cuCmul(top, cuConj(bottom));
    double factor = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);
    return make_double2(product.x * factor, product.y * factor);
}

CLPORT_AS("(float2)($0, $1)") CLPORT_COMPLEX cuComplex make_cuComplex(float re, float im)
{
    return make_float2(re, im);
}
CLPORT_COMPLEX cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_double2(z.x, z.y); }
CLPORT_COMPLEX cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return make_float2((float)z.x, (float)z.y); }

#undef CLPORT_COMPLEX

#endif
