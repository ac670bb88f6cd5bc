// The kernels of blas_elements.cpp. They follow the functions of blas_operands.cl.

// clang-format off
CLPORT_KERNELS(ELEMENT_KERNELS,

__kernel void combine(int how, long m, long n, __global R *out, long4 to, R2 alpha, __global const R *a, long4 in_a,
                      R2 beta, __global const R *b, long4 in_b)
{
    for (long at = get_global_id(0); at < m * n; at += get_global_size(0)) {
        const long j = n == 1 ? 0 : at / m, i = at - j * m;
        const R2 x = in_a.w < 0 ? (R2)0 : get(a, in_a, i, j), y = in_b.w < 0 ? (R2)0 : get(b, in_b, i, j);
        const R sum = x.x + y.x;
        if (how == 0)
            put(out, to, i, j, x);
        else if (how == 1)
            put(out, to, i, j, times(alpha, x) + times(beta, y));
        else if (how == 2)
            put(out, to, i, j, times(x, y));
        else if (how == 3)
            put(out, to, i, j, get(out, to, i, j) + times(x, times(alpha, y)));
        else if (how == 4)
            put(out, to, i, j, (R2)(fmax(sum, (R)0), 0));
        else
            put(out, to, i, j, (R2)(sum / 2 * (1 + tanh(0.7978846f * (sum + 0.044715f * sum * sum * sum))), 0));
    }
}

__kernel void mix_pairs(int swaps, long n, __global R *x, long4 in_x, __global R *y, long4 in_y, R2 xx, R2 xy, R2 yx,
                        R2 yy)
{
    for (long i = get_global_id(0); i < n; i += get_global_size(0)) {
        const R2 a = get(x, in_x, i, 0), b = get(y, in_y, i, 0);
        put(x, in_x, i, 0, swaps ? b : times(xx, a) + times(xy, b));
        put(y, in_y, i, 0, swaps ? a : times(yx, a) + times(yy, b));
    }
}

// The types are half, 2; char, 3; int, 10; and bfloat16, 14.
__kernel void convert(int type, int widens, long m, long n, __global char *bytes, long4 in_narrow, __global R *wide,
                      long4 in_wide)
{
    __global ushort *shorts = (__global ushort *)bytes;
    __global int *ints = (__global int *)bytes;
    for (long at = get_global_id(0); at < m * n; at += get_global_size(0)) {
        const long j = n == 1 ? 0 : at / m, i = at - j * m, place = in_narrow.x + i * in_narrow.y + j * in_narrow.z;
        if (widens) {
            const R value = type == 2    ? (R)vload_half(place, (__global half *)bytes)
                            : type == 3  ? (R)bytes[place]
                            : type == 10 ? (R)ints[place]
                                         : (R)as_float((uint)shorts[place] << 16);
            put(wide, in_wide, i, j, (R2)(value, 0));
            continue;
        }
        const R value = get(wide, in_wide, i, j).x;
        const uint bits = as_uint((float)value);
        if (type == 2)
            vstore_half_rte((float)value, place, (__global half *)bytes);
        else if (type == 3)
            bytes[place] = convert_char_sat_rte(value);
        else if (type == 10)
            ints[place] = convert_long_rte(value);
        else
            shorts[place] = isnan(value) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    }
}

// Each work-item leaves its own result, and for the greatest and the least its place.
__kernel void reduce(int how, long n, __global const R *x, long4 in_x, __global const R *y, long4 in_y,
                     __global R2 *values, __global long *places)
{
    R2 total = 0;
    long place = -1;
    for (long i = get_global_id(0); i < n; i += get_global_size(0)) {
        const R2 a = get(x, in_x, i, 0);
        const R size = fabs(a.x) + fabs(a.y);
        if (how == 0) {
            total += times(a, get(y, in_y, i, 0));
        } else if (how == 1) {
            total.x += size;
        } else if (how == 2) {
            total.x = hypot(total.x, COMPLEX ? hypot(a.x, a.y) : size);
        } else if (place < 0 || (how == 3 ? size > total.x : size < total.x)) {
            total.x = size;
            place = i;
        }
    }
    values[get_global_id(0)] = total;
    places[get_global_id(0)] = place;
}

)
