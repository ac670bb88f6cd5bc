// Kernels that show what arguments they were given.
typedef struct {
    char tag;
    long wide;
    short parts[3];
} Mixed;

typedef struct {
    int values[700];
} Large;

typedef struct {
    ulong data;
    int count;
} View;

__kernel void values(__global long *out, char c, uchar b, Mixed m, float f, ulong null, ulong function)
{
    out[0] = c, out[1] = b, out[2] = m.tag + m.wide + m.parts[2], out[3] = f * 4, out[4] = null, out[5] = function != 0;
}

__kernel void store_int(__global int *out, int value) { *out = value; }
__kernel void store_float(__global float *out, float value) { *out = value; }
__kernel void store_3(__global int *out) { *out = 3; }
__kernel void nothing() {}

__kernel void locate(__global const int *p, __global const int *origin, __global long *out)
{
    out[0] = p == 0;
    out[1] = (long)p - (long)origin;
}

__kernel void load(__global const int *p, int index, __global int *out) { *out = p[index]; }

__kernel void add_large(__global const Large *a, __global int *sum, __global const Large *b)
{
    *sum += a->values[699] * b->values[0];
}

__kernel void sum_view(View view, __global int *sum)
{
    for (int i = 0; i < view.count; i++)
        *sum += ((__global int *)view.data)[i];
}

__kernel void number_threads(__global int *out)
{
    out[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0)] =
        get_group_id(2) * 100 + get_local_id(1) * 10 + get_group_id(0);
}

__kernel void reverse(__global int *data, int count, __local uint4 *shared)
{
    __local int *tile = (__local int *)shared;
    for (int i = get_local_id(0); i < count; i += get_local_size(0))
        tile[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < count; i += get_local_size(0))
        data[i] = tile[count - 1 - i] + (int)((ulong)shared % 16);
}

__kernel void bounded(__global int *out)
{
    __local int tile[128];
    tile[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        *out = tile[get_local_size(0) - 1];
}

// Wants more registers than a block of 1024 threads leaves it.
__kernel void hungry(__global volatile int *data)
{
    int kept[100], sum = 0;
#pragma unroll
    for (int i = 0; i < 100; i++)
        kept[i] = data[i];
#pragma unroll
    for (int i = 0; i < 100; i++)
        sum += kept[99 - i] * data[i];
    data[100 + get_local_id(0)] = sum;
}

__kernel void stack_size(__global int *out) { *out = CLPORT_STACK_BYTES; }

__kernel void use_variables(__global int *out, __constant int *scale, __global int *history, __global int *ticket)
{
    history[1] += *scale;
    *out = history[1] + (*ticket)++;
}

__kernel void initialize_variables(__global int *ticket) { *ticket += 1000; }
