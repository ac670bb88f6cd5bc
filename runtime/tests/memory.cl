// Reads on both sides of an allocation, as some real programs do.
__kernel void peek(__global const volatile char *p, long before, long after, __global int *done)
{
    *done = (p[before] | p[after]) * 0 + 1;
}
