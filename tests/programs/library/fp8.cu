// Every conversion of cuda_fp8.h, as hashes over many values, on the host and on the device. All NaNs count alike.
#include <cstdio>
#include <cstring>
#include <cuda_fp8.h>

const int N = 1 << 16, KINDS = 6;

__host__ __device__ unsigned mix(unsigned hash, unsigned long long value)
{
    return (hash * 31 + unsigned(value) + unsigned(value >> 32) * 7) * 2654435761u;
}

__host__ __device__ unsigned bits_of(float x)
{
    unsigned bits;
    memcpy(&bits, &x, sizeof bits);
    return x != x ? 1 : bits;
}

template <class One, class Two, class Four, __nv_fp8_interpretation_t Format> struct Checks {
    __host__ __device__ static unsigned add(unsigned hash, unsigned codes, int count = 1)
    {
        for (int i = 0; i < count; i++, codes >>= 8)
            hash = mix(hash, (codes & 0x7f) > (Format == __NV_E4M3 ? 0x7eu : 0x7cu) ? 256 : codes & 0xff);
        return hash;
    }

    __host__ __device__ static void run(unsigned i, unsigned *out)
    {
        unsigned hashes[KINDS] = {};
        __half_raw half;
        __nv_bfloat16_raw brain;
        half.x = brain.x = i;
        // Each tie, and its two neighbours.
        for (int step = -1; step <= 1; step++) {
            const unsigned short_bits = (i << 16) + step;
            const unsigned long long long_bits = ((unsigned long long)i << 48) + step;
            float x;
            double y;
            memcpy(&x, &short_bits, sizeof x);
            memcpy(&y, &long_bits, sizeof y);
            for (int s = 0; s < 2; s++) {
                const __nv_saturation_t saturation = s ? __NV_SATFINITE : __NV_NOSAT;
                hashes[0] = add(hashes[0], __nv_cvt_float_to_fp8(x, saturation, Format));
                hashes[0] = add(hashes[0], __nv_cvt_double_to_fp8(y, saturation, Format));
                hashes[1] = add(hashes[1], __nv_cvt_halfraw_to_fp8(half, saturation, Format));
                hashes[1] = add(hashes[1], __nv_cvt_bfloat16raw_to_fp8(brain, saturation, Format));
                hashes[1] = add(hashes[1], __nv_cvt_float2_to_fp8x2(make_float2(x, 3), saturation, Format), 2);
                hashes[1] = add(hashes[1], __nv_cvt_double2_to_fp8x2(make_double2(5, y), saturation, Format), 2);
            }
            hashes[2] = add(add(hashes[2], One(x).__x), One(y).__x);
            hashes[2] = add(hashes[2], Four(make_float4(x, 1, -x, 2)).__x, 4);
        }
        const __half2 halves(__half(half), __float2half(1.5f));
        const __nv_bfloat162 brains(__float2bfloat16(-3), __nv_bfloat16(brain));
        hashes[3] = add(add(add(0, One(int(i) - 30000).__x), One(i * 1ull).__x), One(__half(half)).__x);
        hashes[3] = add(add(hashes[3], Two(halves).__x, 2), Four(brains, brains).__x, 4);
        hashes[3] = add(hashes[3], __nv_cvt_halfraw2_to_fp8x2(halves, __NV_NOSAT, Format), 2);
        hashes[3] = add(hashes[3], __nv_cvt_bfloat16raw2_to_fp8x2(brains, __NV_NOSAT, Format), 2);

        One one;
        Two two;
        Four four;
        one.__x = i, two.__x = i, four.__x = i * 0x10003;
        const float2 pair = float2(two);
        const float4 quad = float4(four);
        const float reals[] = {float(one), float(double(one)), __half2float(__half(one)),
                               __bfloat162float(__nv_bfloat16(one)), __high2float(__half2(two)),
                               pair.x, pair.y, quad.x, quad.y, quad.z, quad.w};
        for (const float real : reals)
            hashes[4] = mix(hashes[4], bits_of(real));
        const long long whole[] = {bool(one), char(one), (signed char)one, (unsigned char)one, short(one),
                                   (unsigned short)one, int(one), unsigned(one), long(one), (long long)one,
                                   (long long)(unsigned long long)one};
        for (const long long value : whole)
            hashes[5] = mix(hashes[5], value);
        for (int kind = 0; kind < KINDS; kind++)
            out[kind * N + i] = hashes[kind];
    }
};

template <class C> __global__ void run_all(unsigned *out) { C::run(blockIdx.x * blockDim.x + threadIdx.x, out); }

static unsigned results[KINDS * N];

static void show(const char *name, const char *where)
{
    printf("%s %s:", name, where);
    for (int kind = 0; kind < KINDS; kind++) {
        unsigned hash = 0;
        for (int i = 0; i < N; i++)
            hash = mix(hash ^ hash >> 15, results[kind * N + i]);
        printf(" %08x", hash);
    }
    printf("\n");
}

template <class C> void check(const char *name)
{
    for (int i = 0; i < N; i++)
        C::run(i, results);
    show(name, "host");
    unsigned *out;
    memset(results, 0, sizeof results);
    cudaMalloc(&out, sizeof results);
    run_all<C><<<N / 128, 128>>>(out);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    show(name, "device");
    cudaFree(out);
}

int main()
{
    printf("%zu %zu %zu\n", sizeof(__nv_fp8_e4m3), alignof(__nv_fp8x2_e5m2), alignof(__nv_fp8x4_e4m3));
    check<Checks<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3>>("e4m3");
    check<Checks<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2>>("e5m2");
    return 0;
}
