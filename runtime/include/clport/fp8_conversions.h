// Converts the two 8-bit formats, by NVIDIA's instructions where a device has them, and otherwise with integers alone.
//
//     E4M3    bias 7, no infinity, largest 448 at 0x7e
//     E5M2    bias 15, the upper byte of a half, largest 57344 at 0x7b
#ifndef CLPORT_FP8_CONVERSIONS_H
#define CLPORT_FP8_CONVERSIONS_H

#include <string.h>

#define CLPORT_FP8 __host__ __device__ inline

namespace clport::fp8
{

constexpr unsigned not_a_number = 0x7f;

// Only the parser needs these, since the host never runs the device's branches.
#if defined(__CLPORT_PARSE__) && defined(__CUDA_ARCH__)
__device__ CLPORT_FROM("fp8.clh", "clport_has_fp8") bool has_instructions();
__device__ CLPORT_FROM("fp8.clh", "clport_floats_to_fp8") unsigned short native_narrowed(float, float, bool is_e4m3);
__device__ CLPORT_FROM("fp8.clh", "clport_fp8_to_halves") unsigned native_widened(unsigned short, bool is_e4m3);
#define CLPORT_FP8_NATIVE(applies, result)                                                                             \
    if (clport::fp8::has_instructions() && applies)                                                                    \
    return result
#else
#define CLPORT_FP8_NATIVE(applies, result)
#endif

// Rounds the bits of a float to nearest, and ties to even.
CLPORT_FP8 __nv_fp8_storage_t narrowed(unsigned bits, __nv_saturation_t saturation, __nv_fp8_interpretation_t format)
{
    const bool is_e4m3 = format == __NV_E4M3;
    CLPORT_FP8_NATIVE(saturation == __NV_SATFINITE, native_narrowed(__uint_as_float(bits), 0, is_e4m3));
    const unsigned size = bits & 0x7fffffff, sign = bits >> 24 & 0x80, largest = is_e4m3 ? 0x7e : 0x7b;
    if (size > 0x7f800000)
        return not_a_number;
    const int fraction_bits = is_e4m3 ? 3 : 2, exponent = int(size >> 23) - 127 + (is_e4m3 ? 7 : 15);
    const int dropped = 23 - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 24)
        return sign;
    const unsigned digits = (size & 0x7fffff) | 0x800000;
    const unsigned rounded = (digits + (1u << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    const unsigned code = rounded + (exponent < 1 ? 0 : (exponent - 1) << fraction_bits);
    // The code after the largest is E5M2's infinity and E4M3's NaN.
    return sign | (code <= largest ? code : largest + (saturation == __NV_NOSAT));
}

// The bits of a float that rounds to 8 bits as the double does: its last digit stands for all that are cut off.
CLPORT_FP8 unsigned shortened(unsigned long long bits)
{
    const unsigned sign = bits >> 32 & 0x80000000, digits = bits >> 29 & 0x7fffff, rest = (bits & 0x1fffffff) != 0;
    const int exponent = int(bits >> 52 & 0x7ff) - 1023 + 127;
    if (exponent < 1)
        return sign;
    if (exponent > 254)
        return sign | 0x7f800000 | (bits << 1 > 0xffe0000000000000);
    return sign | exponent << 23 | digits | rest;
}

CLPORT_FP8 __nv_fp8x2_storage_t pair(unsigned low, unsigned high) { return low | high << 8; }

} // namespace clport::fp8

CLPORT_FP8 __nv_fp8_storage_t __nv_cvt_float_to_fp8(float x, __nv_saturation_t saturation,
                                                    __nv_fp8_interpretation_t format)
{
    unsigned bits;
    memcpy(&bits, &x, sizeof bits);
    return clport::fp8::narrowed(bits, saturation, format);
}

CLPORT_FP8 __nv_fp8_storage_t __nv_cvt_double_to_fp8(double x, __nv_saturation_t saturation,
                                                     __nv_fp8_interpretation_t format)
{
    unsigned long long bits;
    memcpy(&bits, &x, sizeof bits);
    return clport::fp8::narrowed(clport::fp8::shortened(bits), saturation, format);
}

CLPORT_FP8 __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw x, __nv_saturation_t saturation,
                                                      __nv_fp8_interpretation_t format)
{
    return __nv_cvt_float_to_fp8(__half2float(__ushort_as_half(x.x)), saturation, format);
}

CLPORT_FP8 __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw x, __nv_saturation_t saturation,
                                                          __nv_fp8_interpretation_t format)
{
    return clport::fp8::narrowed(unsigned(x.x) << 16, saturation, format);
}

CLPORT_FP8 __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 x, __nv_saturation_t saturation,
                                                         __nv_fp8_interpretation_t format)
{
    CLPORT_FP8_NATIVE(saturation == __NV_SATFINITE, clport::fp8::native_narrowed(x.x, x.y, format == __NV_E4M3));
    return clport::fp8::pair(__nv_cvt_float_to_fp8(x.x, saturation, format),
                             __nv_cvt_float_to_fp8(x.y, saturation, format));
}

#define CLPORT_FP8_PAIR(name, Pair, one, One)                                                                          \
    CLPORT_FP8 __nv_fp8x2_storage_t name(Pair x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format)       \
    {                                                                                                                  \
        return clport::fp8::pair(one(One{x.x}, saturation, format), one(One{x.y}, saturation, format));                \
    }
CLPORT_FP8_PAIR(__nv_cvt_double2_to_fp8x2, double2, __nv_cvt_double_to_fp8, double)
CLPORT_FP8_PAIR(__nv_cvt_halfraw2_to_fp8x2, __half2_raw, __nv_cvt_halfraw_to_fp8, __half_raw)
CLPORT_FP8_PAIR(__nv_cvt_bfloat16raw2_to_fp8x2, __nv_bfloat162_raw, __nv_cvt_bfloat16raw_to_fp8, __nv_bfloat16_raw)
#undef CLPORT_FP8_PAIR

CLPORT_FP8 __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format)
{
    CLPORT_FP8_NATIVE(true, {static_cast<unsigned short>(clport::fp8::native_widened(x, format == __NV_E4M3))});
    const unsigned size = x & 0x7f, sign = (x & 0x80) << 8;
    unsigned bits = sign;
    if (size > (format == __NV_E4M3 ? 0x7eu : 0x7cu)) {
        bits = 0x7fff;
    } else if (format == __NV_E5M2) {
        bits |= size << 8;
    } else if (size >= 8) {
        bits |= (size + 64) << 7;
    } else if (size) {
        // A subnormal is normal as a half. Its first digit carries into the exponent.
        const unsigned first = size >= 4 ? 2 : size / 2;
        bits |= ((5 + first) << 10) + (size << (10 - first));
    }
    return {static_cast<unsigned short>(bits)};
}

CLPORT_FP8 __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t format)
{
    return {__nv_cvt_fp8_to_halfraw(x & 0xff, format).x, __nv_cvt_fp8_to_halfraw(x >> 8, format).x};
}

#undef CLPORT_FP8_NATIVE

#endif
