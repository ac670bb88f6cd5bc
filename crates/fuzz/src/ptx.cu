// %0 to %4 are read and written, %5 is a number, %6 a pointer, %7 an address in shared memory and %8 a constant.
#define OPERANDS "+r"(r), "+l"(l), "+f"(f), "+d"(d), "+h"(h) : "r"(n), "l"(out), "r"(address), "n"(3)

__global__ void kernel(double *out, int n, unsigned r, long l, float f, double d, short h)
{
    __shared__ int tile[32];
    unsigned address = __cvta_generic_to_shared(tile);
    asm volatile("" : OPERANDS);
    asm("" : OPERANDS);
    *out = r + l + f + d + h;
}
