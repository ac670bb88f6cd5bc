// Every float function of the maths library, on ordinary arguments and at the edges.
// tolerance: 1e-5
#include <stdio.h>

// clang-format off
#define CALLS(X) \
    X(acosf(x)) X(acoshf(x)) X(asinf(x)) X(asinhf(x)) X(atanf(x)) X(atanhf(x)) X(cbrtf(x)) X(ceilf(x)) X(cosf(x)) \
    X(coshf(x)) X(erff(x)) X(erfcf(x)) X(expf(x)) X(exp2f(x)) X(expm1f(x)) X(fabsf(x)) X(floorf(x)) X(lgammaf(x)) \
    X(logf(x)) X(log10f(x)) X(log1pf(x)) X(log2f(x)) X(logbf(x)) X(nearbyintf(x)) X(rintf(x)) X(roundf(x)) \
    X(sinf(x)) X(sinhf(x)) X(sqrtf(x)) X(tanf(x)) X(tanhf(x)) X(tgammaf(x)) X(truncf(x)) X(ilogbf(x)) X(lrintf(x)) \
    X(llrintf(x)) X(lroundf(x)) X(llroundf(x)) X(rsqrtf(x)) X(rcbrtf(x)) X(exp10f(x)) X(sinpif(x)) X(cospif(x)) \
    X(erfcxf(x)) X(normcdff(x)) X(erfinvf(x)) X(erfcinvf(x)) X(normcdfinvf(x)) X(j0f(x)) X(j1f(x)) X(y0f(x)) \
    X(y1f(x)) X(cyl_bessel_i0f(x)) X(cyl_bessel_i1f(x)) X(atan2f(x, y)) X(copysignf(x, y)) X(fdimf(x, y)) \
    X(fmaxf(x, y)) X(fminf(x, y)) X(fmodf(x, y)) X(hypotf(x, y)) X(nextafterf(x, y)) X(remainderf(x, y)) \
    X(powf(x, y)) X(rhypotf(x, y)) X(jnf(-1, x)) X(jnf(3, nonzero)) X(jnf(12, nonzero)) X(ynf(-1, x)) \
    X(ynf(3, nonzero)) X(ynf(12, nonzero)) X(fmaf(x, y, 2)) X(norm3df(x, y, 2)) X(rnorm3df(x, y, 2)) \
    X(norm4df(x, y, 2, 3)) X(rnorm4df(x, y, 2, 3)) X(normf(3, vector)) X(rnormf(3, vector)) X(ldexpf(x, 5)) \
    X(scalbnf(x, -3)) X(scalblnf(x, 1L << 40)) X(fdividef(x, y)) X(nanf("")) X(norm3df(x * 1e30f, y * 1e30f, 0)) \
    X(rhypotf(x * 1e-30f, y * 1e-30f)) X(erfcinvf(x * 1e-30f)) X(logf(normcdff(x - 8))) X(isfinite(x)) X(isinf(x)) \
    X(isnan(x)) X(signbit(x)) X(__finitef(x) != 0) X(__isinff(x) != 0) X(__isnanf(x) != 0) X(__signbitf(x) != 0) \
    X(fraction) X(exponent) X(part) X(whole) X(rest) X(isfinite(rest) ? quotient % 8 : 0) X(sine) X(cosine) \
    X(sine_pi) X(cosine_pi)
// clang-format on

#define NAME(call) #call,
#define STORE(call) out[row++ * blockDim.x + threadIdx.x] = call;

__global__ void evaluate(const float *in, double *out)
{
    const float x = in[2 * threadIdx.x], y = in[2 * threadIdx.x + 1];
    const float vector[3] = {x, y, 2};
    const float nonzero = x + 0.125f; // at 0, nvcc gives NaN for jn and the wrong sign for yn
    int exponent, quotient;
    float whole, sine, cosine, sine_pi, cosine_pi;
    const float fraction = frexpf(x, &exponent), part = modff(x, &whole), rest = remquof(x, y, &quotient);
    sincosf(x, &sine, &cosine);
    sincospif(x, &sine_pi, &cosine_pi);
    int row = 0;
    CALLS(STORE)
}

static void show(double value)
{
    if (value != value)
        printf(" nan");
    else
        printf(" %.7e", value);
}

int main()
{
    const float pairs[][2] = {{0.3125f, 1.75f}, {0.998f, -3},   {1.75f, 0.3f}, {-0.5f, 2},    {-2.5f, -1.5f},
                              {6.5f, 2.25f},    {29.25f, 4},    {0, 0},        {1, INFINITY}, {-1, NAN},
                              {INFINITY, 2},    {-INFINITY, 3}, {NAN, 1}};
    const char *names[] = {CALLS(NAME)};
    const int columns = sizeof pairs / sizeof *pairs, rows = sizeof names / sizeof *names;
    double results[rows][columns], *out;
    float *in;
    cudaMalloc(&in, sizeof pairs);
    cudaMalloc(&out, sizeof results);
    cudaMemcpy(in, pairs, sizeof pairs, cudaMemcpyHostToDevice);
    evaluate<<<1, columns>>>(in, out);
    if (cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    for (int row = 0; row < rows; row++) {
        printf("%s", names[row]);
        for (double value : results[row])
            show(value);
        printf("\n");
    }
}
