// __kernel void in_a_comment(int n) {
__kernel void other(__global long *out) { out[0] = 1; }

__kernel __attribute__((vec_type_hint(int))) void report(__global long *out, /* ) , */ const int n, // 'the count
                                                         short step, long wide)
{
    out[0] = n;
    out[1] = step;
    out[2] = wide;
    out[3] = get_local_size(0) * 100 + get_local_size(1);
    out[4] = __LINE__;
}

__kernel void uncertain(__global long *out,
#ifdef NEVER
                        int m,
#endif
                        int n)
{
    out[0] = n;
}
