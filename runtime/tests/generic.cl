// Pointers that lead to private, local or global memory as the thread number decides, across barriers.
#include "clport/generic.clh"

static void add(clport_generic int *p, int value)
{
    if (CLPORT_IS_LOCAL(p))
        atomic_add((__local int *)CLPORT_TO_LOCAL(p), value);
    else
        atomic_add((__global int *)CLPORT_TO_GLOBAL(p), value);
}

// The private variable is touched only through the pointer, which is the case that CPU drivers find hardest.
__kernel void rotate_spaces(__global int *scratch, __global int *out, int rounds)
{
    __local int tile[48];
    int own;
    const int id = get_local_id(0), at = get_global_id(0);
    clport_generic int *p = id % 3 == 0   ? (clport_generic int *)CLPORT_WIDEN(&own)
                            : id % 3 == 1 ? (clport_generic int *)CLPORT_WIDEN(&tile[id])
                                          : (clport_generic int *)CLPORT_WIDEN(&scratch[at]);
    *p = at;
    for (int i = 0; i < rounds; i++) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        *p = *p * 2 + 1;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    out[at] = id % 3 == 1 ? tile[id] : *p;
}

__kernel void count(__global int *totals)
{
    __local int total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    add(get_local_id(0) % 2 ? (clport_generic int *)CLPORT_WIDEN(&total) : (clport_generic int *)CLPORT_WIDEN(totals),
        get_local_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        totals[1] = total;
}
