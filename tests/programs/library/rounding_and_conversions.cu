// Arithmetic and conversions in every rounding mode, bit for bit, over all pairs of some awkward numbers.
#include <float.h>
#include <stdio.h>

#define COUNT 16
#define CASES (COUNT * COUNT)

// clang-format off
#define CALLS(X) \
    X(__fadd_rn(x, y)) X(__fadd_rz(x, y)) X(__fadd_ru(x, y)) X(__fadd_rd(x, y)) X(__fsub_rn(x, y)) \
    X(__fsub_rz(x, y)) X(__fsub_ru(x, y)) X(__fsub_rd(x, y)) X(__fmul_rn(x, y)) X(__fmul_rz(x, y)) \
    X(__fmul_ru(x, y)) X(__fmul_rd(x, y)) X(__fdiv_rn(x, y)) X(__fdiv_rz(x, y)) X(__fdiv_ru(x, y)) \
    X(__fdiv_rd(x, y)) X(__frcp_rn(x)) X(__frcp_rz(x)) X(__frcp_ru(x)) X(__frcp_rd(x)) X(__fsqrt_rn(x)) \
    X(__fsqrt_rz(x)) X(__fsqrt_ru(x)) X(__fsqrt_rd(x)) X(__fmaf_rn(x, y, z)) X(__fmaf_rz(x, y, z)) \
    X(__fmaf_ru(x, y, z)) X(__fmaf_rd(x, y, z)) X(__fmaf_ieee_rn(x, y, -product)) X(__fmaf_ieee_rz(x, y, -product)) \
    X(__fmaf_ieee_ru(x, y, -product)) X(__fmaf_ieee_rd(x, y, -product)) X(__dadd_rn(u, v)) X(__dadd_rz(u, v)) \
    X(__dadd_ru(u, v)) X(__dadd_rd(u, v)) X(__dsub_rn(u, v)) X(__dsub_rz(u, v)) X(__dsub_ru(u, v)) \
    X(__dsub_rd(u, v)) X(__dmul_rn(u, v)) X(__dmul_rz(u, v)) X(__dmul_ru(u, v)) X(__dmul_rd(u, v)) \
    X(__ddiv_rn(u, v)) X(__ddiv_rz(u, v)) X(__ddiv_ru(u, v)) X(__ddiv_rd(u, v)) X(__drcp_rn(u)) X(__drcp_rz(u)) \
    X(__drcp_ru(u)) X(__drcp_rd(u)) X(__dsqrt_rn(u)) X(__dsqrt_rz(u)) X(__dsqrt_ru(u)) X(__dsqrt_rd(u)) \
    X(__fma_rn(u, v, w)) X(__fma_rz(u, v, w)) X(__fma_ru(u, v, w)) X(__fma_rd(u, v, w)) X(__float2int_rn(x)) \
    X(__float2int_rz(x)) X(__float2int_ru(x)) X(__float2int_rd(x)) X(__float2uint_rn(x)) X(__float2uint_rz(x)) \
    X(__float2uint_ru(x)) X(__float2uint_rd(x)) X(__float2ll_rn(x)) X(__float2ll_rz(x)) X(__float2ll_ru(x)) \
    X(__float2ll_rd(x)) X(__float2ull_rn(x)) X(__float2ull_rz(x)) X(__float2ull_ru(x)) X(__float2ull_rd(x)) \
    X(__double2int_rn(u)) X(__double2int_rz(u)) X(__double2int_ru(u)) X(__double2int_rd(u)) X(__double2uint_rn(u)) \
    X(__double2uint_rz(u)) X(__double2uint_ru(u)) X(__double2uint_rd(u)) X(__double2ll_rn(u)) X(__double2ll_rz(u)) \
    X(__double2ll_ru(u)) X(__double2ll_rd(u)) X(__double2ull_rn(u)) X(__double2ull_rz(u)) X(__double2ull_ru(u)) \
    X(__double2ull_rd(u)) X(__int2float_rn(n)) X(__int2float_rz(n)) X(__int2float_ru(n)) X(__int2float_rd(n)) \
    X(__uint2float_rn(n)) X(__uint2float_rz(n)) X(__uint2float_ru(n)) X(__uint2float_rd(n)) X(__ll2float_rn(n)) \
    X(__ll2float_rz(n)) X(__ll2float_ru(n)) X(__ll2float_rd(n)) X(__ull2float_rn(n)) X(__ull2float_rz(n)) \
    X(__ull2float_ru(n)) X(__ull2float_rd(n)) X(__double2float_rn(u)) X(__double2float_rz(u)) \
    X(__double2float_ru(u)) X(__double2float_rd(u)) X(__ll2double_rn(n)) X(__ll2double_rz(n)) X(__ll2double_ru(n)) \
    X(__ll2double_rd(n)) X(__ull2double_rn(n)) X(__ull2double_rz(n)) X(__ull2double_ru(n)) X(__ull2double_rd(n)) \
    X(__frsqrt_rn(x)) X(__fmul_rn(x, y) - product) X(__fadd_rn(x * y, z)) X(__dmul_rn(u, v) + w) \
    X(__int2double_rn(n)) X(__uint2double_rn(n)) X(__float_as_int(x)) X(__float_as_uint(x)) X(__int_as_float(n)) \
    X(__uint_as_float(n)) X(__double_as_longlong(u)) X(__longlong_as_double(n)) X(__double2hiint(u)) \
    X(__double2loint(u)) X(__hiloint2double(n, n >> 32))
// clang-format on

#define NAME(call) #call,
#define STORE(call) out[row++ * CASES + blockIdx.x * COUNT + threadIdx.x] = bits(call);

// Devices differ in the NaN that an operation makes, so all count as one.
__device__ unsigned long long bits(float x) { return isnan(x) ? 1 : __float_as_uint(x); }
__device__ unsigned long long bits(double x) { return isnan(x) ? 1 : __double_as_longlong(x); }
template <class Integer> __device__ unsigned long long bits(Integer n) { return n; }

__global__ void evaluate(const float *singles, const double *doubles, const unsigned long long *words,
                         unsigned long long *out)
{
    const int first = blockIdx.x, second = threadIdx.x, third = (3 * first + 5 * second) % COUNT;
    const float x = singles[first], y = singles[second], z = singles[third], product = __fmul_rn(x, y);
    const double u = doubles[first], v = doubles[second], w = doubles[third];
    const unsigned long long n = words[first] + words[second];
    int row = 0;
    CALLS(STORE)
}

template <class T> static T *upload(const T *values)
{
    T *copy;
    cudaMalloc(&copy, COUNT * sizeof(T));
    cudaMemcpy(copy, values, COUNT * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

int main()
{
    const float singles[COUNT] = {0,       -0.0f,   1,      -1,   2.5f,   -0.3f,    FLT_MAX, -FLT_MAX,
                                  FLT_MIN, -4e-45f, 1e-20f, 3e9f, -1e19f, INFINITY, NAN,     1.7f};
    const double doubles[COUNT] = {0,       -0.0,      1,      -1,  2.5,   -0.3,     DBL_MAX, -DBL_MAX,
                                   DBL_MIN, -1.5e-323, 1e-160, 3e9, -1e19, INFINITY, NAN,     1.7};
    const unsigned long long words[COUNT] = {0,
                                             1,
                                             ~0ULL,
                                             31,
                                             32,
                                             33,
                                             0x80000000,
                                             0x7fffffff,
                                             0x80808080,
                                             0x7f7f7f7f,
                                             0x8000800000800000,
                                             0x7fffffff01000001,
                                             0x0020000000000001,
                                             0xfedcba9876543210,
                                             0x80007fff00ff80fe,
                                             0x123456789abcdef1};
    const char *names[] = {CALLS(NAME)};
    const int rows = sizeof names / sizeof *names;
    static unsigned long long results[rows][CASES], *out;
    cudaMalloc(&out, sizeof results);
    evaluate<<<COUNT, COUNT>>>(upload(singles), upload(doubles), upload(words), out);
    if (cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    for (int row = 0; row < rows; row++) {
        unsigned long long hash = 0;
        for (unsigned long long value : results[row])
            hash = (hash ^ hash >> 29 ^ value) * 0x9e3779b97f4a7c15ULL + 1;
        printf("%s hash %llu last %llu\n", names[row], hash, results[row][CASES - 1]);
    }
}
