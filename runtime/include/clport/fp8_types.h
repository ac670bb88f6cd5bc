// The three types of an 8-bit format: one value, two and four. cuda_fp8.h includes this once for each format.

struct CLPORT_FP8_ONE {
    __nv_fp8_storage_t __x;

    CLPORT_FP8_ONE() = default;
    CLPORT_FP8 explicit CLPORT_FP8_ONE(float x) : __x(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, CLPORT_FP8_FORMAT)) {}
    CLPORT_FP8 explicit CLPORT_FP8_ONE(double x) : __x(__nv_cvt_double_to_fp8(x, __NV_SATFINITE, CLPORT_FP8_FORMAT)) {}
    CLPORT_FP8 explicit CLPORT_FP8_ONE(__half x) : CLPORT_FP8_ONE(__half2float(x)) {}
    CLPORT_FP8 explicit CLPORT_FP8_ONE(__nv_bfloat16 x) : CLPORT_FP8_ONE(__bfloat162float(x)) {}

    CLPORT_FP8 explicit operator __half() const { return widened(); }
    CLPORT_FP8 explicit operator float() const { return __half2float(widened()); }
    CLPORT_FP8 explicit operator double() const { return __half2float(widened()); }
    CLPORT_FP8 explicit operator __nv_bfloat16() const { return __float2bfloat16(__half2float(widened())); }
    CLPORT_FP8 explicit operator bool() const { return __x & 0x7f; }
    CLPORT_FP8 explicit operator char() const
    {
        return char(-1) < 0 ? __half2char_rz(widened()) : __half2uchar_rz(widened());
    }

#define CLPORT_TO(T, convert)                                                                                          \
    CLPORT_FP8 explicit operator T() const { return convert(widened()); }
#define CLPORT_BOTH_WAYS(T, convert)                                                                                   \
    CLPORT_FP8 explicit CLPORT_FP8_ONE(T x) : CLPORT_FP8_ONE(static_cast<float>(x)) {}                                 \
    CLPORT_TO(T, convert)
    CLPORT_TO(signed char, __half2char_rz)
    CLPORT_TO(unsigned char, __half2uchar_rz)
    CLPORT_BOTH_WAYS(short, __half2short_rz)
    CLPORT_BOTH_WAYS(unsigned short, __half2ushort_rz)
    CLPORT_BOTH_WAYS(int, __half2int_rz)
    CLPORT_BOTH_WAYS(unsigned, __half2uint_rz)
    CLPORT_BOTH_WAYS(long, __half2ll_rz)
    CLPORT_BOTH_WAYS(unsigned long, __half2ull_rz)
    CLPORT_BOTH_WAYS(long long, __half2ll_rz)
    CLPORT_BOTH_WAYS(unsigned long long, __half2ull_rz)
#undef CLPORT_BOTH_WAYS
#undef CLPORT_TO

private:
    CLPORT_FP8 __half widened() const { return __ushort_as_half(__nv_cvt_fp8_to_halfraw(__x, CLPORT_FP8_FORMAT).x); }
};

struct CLPORT_FP8_TWO {
    __nv_fp8x2_storage_t __x;

    CLPORT_FP8_TWO() = default;
    CLPORT_FP8 explicit CLPORT_FP8_TWO(float2 x) : __x(__nv_cvt_float2_to_fp8x2(x, __NV_SATFINITE, CLPORT_FP8_FORMAT))
    {
    }
    CLPORT_FP8 explicit CLPORT_FP8_TWO(double2 x) : __x(__nv_cvt_double2_to_fp8x2(x, __NV_SATFINITE, CLPORT_FP8_FORMAT))
    {
    }
    CLPORT_FP8 explicit CLPORT_FP8_TWO(__half2 x) : CLPORT_FP8_TWO(__half22float2(x)) {}
    CLPORT_FP8 explicit CLPORT_FP8_TWO(__nv_bfloat162 x) : CLPORT_FP8_TWO(__bfloat1622float2(x)) {}

    CLPORT_FP8 explicit operator __half2() const { return widened(); }
    CLPORT_FP8 explicit operator float2() const { return __half22float2(widened()); }

private:
    CLPORT_FP8 __half2 widened() const { return __nv_cvt_fp8x2_to_halfraw2(__x, CLPORT_FP8_FORMAT); }
};

struct CLPORT_FP8_FOUR {
    __nv_fp8x4_storage_t __x;

    CLPORT_FP8_FOUR() = default;
    CLPORT_FP8 explicit CLPORT_FP8_FOUR(__half2 low, __half2 high) : __x(joined(low, high)) {}
    CLPORT_FP8 explicit CLPORT_FP8_FOUR(__nv_bfloat162 low, __nv_bfloat162 high) : __x(joined(low, high)) {}
    CLPORT_FP8 explicit CLPORT_FP8_FOUR(float4 x) : __x(joined(make_float2(x.x, x.y), make_float2(x.z, x.w))) {}
    CLPORT_FP8 explicit CLPORT_FP8_FOUR(double4 x) : __x(joined(make_double2(x.x, x.y), make_double2(x.z, x.w))) {}

    CLPORT_FP8 explicit operator float4() const
    {
        const float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x & 0xffff, CLPORT_FP8_FORMAT));
        const float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, CLPORT_FP8_FORMAT));
        return make_float4(low.x, low.y, high.x, high.y);
    }

private:
    template <class Pair> CLPORT_FP8 static unsigned joined(Pair low, Pair high)
    {
        return CLPORT_FP8_TWO(low).__x | unsigned(CLPORT_FP8_TWO(high).__x) << 16;
    }
};

#undef CLPORT_FP8_ONE
#undef CLPORT_FP8_TWO
#undef CLPORT_FP8_FOUR
#undef CLPORT_FP8_FORMAT
