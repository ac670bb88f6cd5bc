// Hand-written OpenCL: its own types, a macro that makes kernels, and each address space.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct {
    char tag;
    float3 place;
    double4 wide;
} body;

__constant int OFFSETS[2] = {100, 200};

static float weighed(__constant float *weights, uint at) { return weights[at] + OFFSETS[1]; }

__attribute__((reqd_work_group_size(4, 1, 1))) __kernel void reverse(__local float *tile, __global float *restrict values,
                                                                     __constant float *weights, const body it)
{
    const uint at = get_local_id(0);
    tile[at] = values[at] + weighed(weights, at) + it.place.z + it.wide.w;
    barrier(CLK_LOCAL_MEM_FENCE);
    values[at] = tile[3 - at];
}

#define SCALE(T)                                                                                                       \
    kernel void scale_##T(global T *values, uchar by) { values[get_global_id(0)] *= by * FACTOR; }
SCALE(float)
SCALE(ulong)
