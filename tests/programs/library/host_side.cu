// What nvcc gives host code: the vector types' layout, and CUDA's additions to the maths library.
// tolerance: 1e-6
#include <stdio.h>

#include <initializer_list>

// clang-format off
#define FUNCTIONS(X) \
    X(rsqrt) X(rcbrt) X(sinpi) X(cospi) X(erfcx) X(erfinv) X(erfcinv) X(normcdf) X(normcdfinv) X(exp10)
// clang-format on

// clang-format off
#define FAMILIES(X) \
    X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong) X(longlong) X(ulonglong) X(float) X(double)
// clang-format on

static void show(double value)
{
    if (value != value)
        printf(" nan");
    else
        printf(" %.7e", value);
}

#define SHOW_FUNCTION(name)                                                                                            \
    printf(#name);                                                                                                     \
    for (double x : {0.3125, 0.998046875, 1.75, -0.75, 12.0, 0x1p-90, 0.0, 1.0}) {                                     \
        show(name(x));                                                                                                 \
        show(name##f((float)x));                                                                                       \
    }                                                                                                                  \
    printf(" sizes %d %d\n", (int)sizeof name(1.0f), (int)sizeof name(1.0));

template <class Vector> static void show_layout(Vector v)
{
    printf(" %d %d %d", (int)sizeof v, (int)alignof(Vector), (int)v.x);
}

#define SHOW_FAMILY(name)                                                                                              \
    printf(#name);                                                                                                     \
    show_layout(make_##name##1(1));                                                                                    \
    show_layout(make_##name##2(2, 0));                                                                                 \
    show_layout(make_##name##3(3, 0, 0));                                                                              \
    show_layout(make_##name##4(4, 0, 0, 0));                                                                           \
    printf("\n");

// A function for both sides calls the same names on each.
template <class T> __host__ __device__ T both_sides(T x)
{
    return max(rsqrt(x), normcdf(x)) + min(erfinv(x), sinpi(x));
}

__global__ void evaluate(double *out, double x) { *out = both_sides(x) + both_sides((float)x); }

int main()
{
    FUNCTIONS(SHOW_FUNCTION)
    FAMILIES(SHOW_FAMILY)

    double sine, cosine;
    float sine_f, cosine_f;
    sincospi(1.3, &sine, &cosine);
    sincospif(-0.2f, &sine_f, &cosine_f);
    printf("sincospi %.7e %.7e %.7e %.7e\n", sine, cosine, sine_f, cosine_f);
    printf("min_max %d %u %u %lld %llu %.1f %.1f\n", min(-3, 2), min(-3, 2u), umax(-3, 2), llmin(-3, 2), ullmax(-3, 2),
           max(1.5f, NAN), min(1.5f, 0.5));

    double result, *out;
    cudaMalloc(&out, sizeof result);
    evaluate<<<1, 1>>>(out, 0.625);
    cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
    printf("both_sides %.7e %.7e\n", result, both_sides(0.625) + both_sides(0.625f));
}
