// Kernels that print, assert and fault, as the translator writes them.
#include "clport/log.clh"

__kernel void print_numbers(float f, __global uint *log)
{
    const ulong integers[] = {-5L, 4000000000u, -(1L << 40), 255, 300, 'x', -4L, 7, 0x10};
    clport_printf(log, "%d %u %lld %#06x %hhd %c [%*d] %p 100%%\n", 9, integers);
    const ulong reals[] = {clport_float(f), clport_float(as_float(1)), clport_float(-0.0f), clport_float(INFINITY), 2,
                           clport_float(f)};
    clport_printf(log, "%f %g %g %f %.*e\n", 6, reals);
    clport_printf(log, "%n %s %d %", 1, integers);
}

__kernel void print_strings(__global const char *in_global, __global const char *null, __global uint *log)
{
    __local char in_local[2];
    char in_private[] = {'%', 's', '!', 0};
    in_local[0] = 'L', in_local[1] = 0;
    const ulong strings[] = {clport_text_constant(log, "constant"), clport_text_global(log, in_global),
                             clport_text_local(log, in_local), clport_text_global(log, null)};
    clport_printf(log, "%.5s [%8s] %s %s ", 4, strings);
    clport_printf_text(log, clport_text_private(log, in_private), 1, strings);
}

__kernel void print_ids(__global uint *log)
{
    const ulong id = get_global_id(0);
    clport_printf(log, "<%d>", 1, &id);
}

__kernel void check_id(int bad, __global uint *log)
{
    if (get_global_id(0) == bad || bad < 0)
        clport_assert_failed(log, "id != bad", "check.cu", 12, "void check_id(int)");
}

__kernel void overflow(__global uint *log) { clport_fault(log, "the stack overflowed"); }
