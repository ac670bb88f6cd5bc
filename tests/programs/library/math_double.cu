// Every double function of the maths library, on ordinary arguments and at the edges.
// tolerance: 1e-6
#include <stdio.h>

// clang-format off
#define CALLS(X) \
    X(acos(x)) X(acosh(x)) X(asin(x)) X(asinh(x)) X(atan(x)) X(atanh(x)) X(cbrt(x)) X(ceil(x)) X(cos(x)) X(cosh(x)) \
    X(erf(x)) X(erfc(x)) X(exp(x)) X(exp2(x)) X(expm1(x)) X(fabs(x)) X(floor(x)) X(lgamma(x)) X(log(x)) X(log10(x)) \
    X(log1p(x)) X(log2(x)) X(logb(x)) X(nearbyint(x)) X(rint(x)) X(round(x)) X(sin(x)) X(sinh(x)) X(sqrt(x)) \
    X(tan(x)) X(tanh(x)) X(tgamma(x)) X(trunc(x)) X(ilogb(x)) X(lrint(x)) X(llrint(x)) X(lround(x)) X(llround(x)) \
    X(rsqrt(x)) X(rcbrt(x)) X(exp10(x)) X(sinpi(x)) X(cospi(x)) X(erfcx(x)) X(normcdf(x)) X(erfinv(x)) X(erfcinv(x)) \
    X(normcdfinv(x)) X(j0(x)) X(j1(x)) X(y0(x)) X(y1(x)) X(cyl_bessel_i0(x)) X(cyl_bessel_i1(x)) X(atan2(x, y)) \
    X(copysign(x, y)) X(fdim(x, y)) X(fmax(x, y)) X(fmin(x, y)) X(fmod(x, y)) X(hypot(x, y)) X(nextafter(x, y)) \
    X(remainder(x, y)) X(pow(x, y)) X(rhypot(x, y)) X(jn(-1, x)) X(jn(3, nonzero)) X(jn(12, nonzero)) X(yn(-1, x)) \
    X(yn(3, nonzero)) X(yn(12, nonzero)) X(fma(x, y, 2.0)) X(norm3d(x, y, 2)) X(rnorm3d(x, y, 2)) \
    X(norm4d(x, y, 2, 3)) X(rnorm4d(x, y, 2, 3)) X(norm(3, vector)) X(rnorm(3, vector)) X(ldexp(x, 5)) \
    X(scalbn(x, -3)) X(scalbln(x, 1L << 40)) X(fdivide(x, y)) X(nan("")) X(norm3d(x * 1e250, y * 1e250, 0)) \
    X(rhypot(x * 1e-250, y * 1e-250)) X(erfcinv(x * 1e-250)) X(log(normcdf(x - 8))) X(isfinite(x)) X(isinf(x)) \
    X(isnan(x)) X(signbit(x)) X(__finite(x) != 0) X(__isinf(x) != 0) X(__isnan(x) != 0) X(__signbit(x) != 0) \
    X(fraction) X(exponent) X(part) X(whole) X(rest) X(isfinite(rest) ? quotient % 8 : 0) X(sine) X(cosine) \
    X(sine_pi) X(cosine_pi)
// clang-format on

#define NAME(call) #call,
#define STORE(call) out[row++ * blockDim.x + threadIdx.x] = call;

__global__ void evaluate(const double *in, double *out)
{
    const double x = in[2 * threadIdx.x], y = in[2 * threadIdx.x + 1];
    const double vector[3] = {x, y, 2};
    const double nonzero = x + 0.125f; // at 0, nvcc gives NaN for jn and the wrong sign for yn
    int exponent, quotient;
    double whole, sine, cosine, sine_pi, cosine_pi;
    const double fraction = frexp(x, &exponent), part = modf(x, &whole), rest = remquo(x, y, &quotient);
    sincos(x, &sine, &cosine);
    sincospi(x, &sine_pi, &cosine_pi);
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
    const double pairs[][2] = {{0.3125, 1.75}, {0.998, -3},    {1.75, 0.3}, {-0.5, 2},     {-2.5, -1.5},
                               {6.5, 2.25},    {29.25, 4},     {0, 0},      {1, INFINITY}, {-1, NAN},
                               {INFINITY, 2},  {-INFINITY, 3}, {NAN, 1}};
    const char *names[] = {CALLS(NAME)};
    const int columns = sizeof pairs / sizeof *pairs, rows = sizeof names / sizeof *names;
    double results[rows][columns], *out;
    double *in;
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
