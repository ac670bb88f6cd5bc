// Overloads, std:: names, promotion of integer and mixed arguments, min and max, cuComplex and named constants.
// tolerance: 1e-5
// nvcc: --expt-relaxed-constexpr
#include <stdio.h>
#include <cuComplex.h>
#include <math_constants.h>

#include <cmath>

// clang-format off
#define CALLS(X) \
    X(std::acos(x)) X(std::acosh(x)) X(std::asin(x)) X(std::asinh(x)) X(std::atan(x)) X(std::atanh(x)) \
    X(std::cbrt(x)) X(std::ceil(x)) X(std::cos(x)) X(std::cosh(x)) X(std::erf(x)) X(std::erfc(x)) X(std::exp(x)) \
    X(std::exp2(x)) X(std::expm1(x)) X(std::fabs(x)) X(std::floor(x)) X(std::lgamma(x)) X(std::log(x)) \
    X(std::log10(x)) X(std::log1p(x)) X(std::log2(x)) X(std::logb(x)) X(std::nearbyint(x)) X(std::rint(x)) \
    X(std::round(x)) X(std::sin(x)) X(std::sinh(x)) X(std::sqrt(x)) X(std::tan(x)) X(std::tanh(x)) X(std::tgamma(x)) \
    X(std::trunc(x)) X(std::ilogb(x)) X(std::lrint(x)) X(std::llrint(x)) X(std::lround(x)) X(std::llround(x)) \
    X(std::abs(x)) X(std::isnan(x)) X(std::isinf(x)) X(std::isfinite(x)) X(std::signbit(x)) X(rsqrt(x)) X(rcbrt(x)) \
    X(exp10(x)) X(sinpi(x)) X(cospi(x)) X(erfcx(x)) X(normcdf(x)) X(erfinv(x)) X(erfcinv(x)) X(normcdfinv(x)) \
    X(j0(x)) X(j1(x)) X(y0(x)) X(y1(x)) X(cyl_bessel_i0(x)) X(cyl_bessel_i1(x)) X(std::atan2(x, y)) \
    X(std::copysign(x, y)) X(std::fdim(x, y)) X(std::fmax(x, y)) X(std::fmin(x, y)) X(std::fmod(x, y)) \
    X(std::hypot(x, y)) X(std::nextafter(x, y)) X(std::remainder(x, y)) X(std::pow(x, y)) X(sqrt(n)) X(exp(n)) \
    X(std::log(n)) X(std::sin(n)) X(floor(n)) X(lround(n)) X(abs(n)) X(pow(x, n)) X(pow(n, 2)) X(std::pow(2, wide)) \
    X(fmax(x, wide)) X(atan2(n, x)) X(fmod(n, 2)) X(fma(x, n, wide)) X(std::fma(x, y, x)) X(ldexp(n, 2)) \
    X(std::ldexp(x, n)) X(scalbn(x, n)) X(scalbln(x, 2L)) X(jn(2, x)) X(yn(2, x)) X(labs(n)) \
    X(llabs(n * 10000000000LL)) X(abs(n * 10000000000L)) X(abs(-wide)) X(sizeof(sqrt(x))) X(sizeof(sqrt(n))) \
    X(sizeof(pow(x, 2))) X(sizeof(pow(x, x))) X(sizeof(fmin(x, wide))) X(sizeof(min(x, wide))) X(sizeof(abs(n))) \
    X(sizeof(rsqrt(x))) X(sizeof(isnan(x))) X(sizeof(max(n, 1u))) X(min(n, 1)) X(min(n, 1u)) X(min(1u, n)) \
    X(min(2u, 1u + n)) X(min(1L * n, 1L)) X(min(1L * n, 1UL)) X(min(1UL, 1L * n)) X(min(1UL * n, 1UL)) \
    X(min(1LL * n, 1LL)) X(min(1LL * n, 1ULL)) X(min(1ULL, 1LL * n)) X(min(1ULL * n, 1ULL)) X(min(x, y)) \
    X(min(x, wide)) X(min(wide, y)) X(min(wide, 1.0)) X(min(x, CUDART_NAN_F)) X(max(n, 1)) X(max(n, 1u)) \
    X(max(1u, n)) X(max(2u, 1u + n)) X(max(1L * n, 1L)) X(max(1L * n, 1UL)) X(max(1UL, 1L * n)) X(max(1UL * n, 1UL)) \
    X(max(1LL * n, 1LL)) X(max(1LL * n, 1ULL)) X(max(1ULL, 1LL * n)) X(max(1ULL * n, 1ULL)) X(max(x, y)) \
    X(max(x, wide)) X(max(wide, y)) X(max(wide, 1.0)) X(max(x, CUDART_NAN_F)) X(umin(n, 2)) X(umax(n, 2)) \
    X(llmin(n, 2)) X(llmax(n, 2)) X(ullmin(n, 2)) X(ullmax(n, 2)) X(fraction + exponent) X(part - whole) \
    X(rest + quotient % 8) X(sine - cosine) X(sine_pi - cosine_pi) X(cuCabsf(a)) X(cuCrealf(cuCaddf(a, b))) \
    X(cuCimagf(cuCaddf(a, b))) X(cuCrealf(cuCsubf(a, b))) X(cuCimagf(cuCsubf(a, b))) X(cuCrealf(cuCmulf(a, b))) \
    X(cuCimagf(cuCmulf(a, b))) X(cuCrealf(cuCdivf(a, b))) X(cuCimagf(cuCdivf(a, b))) X(cuCrealf(cuConjf(a))) \
    X(cuCimagf(cuConjf(a))) X(cuCrealf(cuCfmaf(a, b, a))) X(cuCimagf(cuCfmaf(a, b, a))) X(cuCabs(c)) \
    X(cuCreal(cuCadd(c, d))) X(cuCimag(cuCadd(c, d))) X(cuCreal(cuCsub(c, d))) X(cuCimag(cuCsub(c, d))) \
    X(cuCreal(cuCmul(c, d))) X(cuCimag(cuCmul(c, d))) X(cuCreal(cuCdiv(c, d))) X(cuCimag(cuCdiv(c, d))) \
    X(cuCreal(cuConj(c))) X(cuCimag(cuConj(c))) X(cuCreal(cuCfma(c, d, c))) X(cuCimag(cuCfma(c, d, c))) \
    X(x * CUDART_PI_F) X(x * CUDART_L2E) X(x * CUDART_INF_F) X(-CUDART_INF) X(HUGE_VAL)
// clang-format on

#define NAME(call) #call,
#define STORE(call) out[row++ * blockDim.x + threadIdx.x] = call;

__global__ void evaluate(const float *in, double *out)
{
    const float x = in[2 * threadIdx.x], y = in[2 * threadIdx.x + 1];
    const int n = (int)y;
    const double wide = y * 1.1;
    int exponent, quotient;
    float whole, sine, cosine, sine_pi, cosine_pi;
    const float fraction = std::frexp(x, &exponent), part = std::modf(x, &whole), rest = remquo(x, y, &quotient);
    sincos(x, &sine, &cosine);
    sincospi(x, &sine_pi, &cosine_pi);
    const cuDoubleComplex d = make_cuDoubleComplex(wide, 3);
    const cuComplex a = make_cuComplex(x, y), b = cuCaddf(cuComplexDoubleToFloat(d), make_cuFloatComplex(1, 2));
    const cuDoubleComplex c = cuComplexFloatToDouble(a);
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
    const float pairs[][2] = {{0.3125f, 1.75f}, {1.75f, -3}, {-2.5f, 4}, {6.5f, 0.75f}};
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
