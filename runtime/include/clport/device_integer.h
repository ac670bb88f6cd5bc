// Integer intrinsics: counting and moving bits, and products and averages that need no wider type.
#ifndef CLPORT_DEVICE_INTEGER_H
#define CLPORT_DEVICE_INTEGER_H

#include "../host_defines.h"
#include "device_annotations.h"

#define CLPORT_BITS(text) CLPORT_INTRINSIC CLPORT_FROM("bits.clh", text)

CLPORT_INTRINSIC CLPORT_AS("(int)popcount($0)") int __popc(unsigned x);
CLPORT_INTRINSIC CLPORT_AS("(int)popcount($0)") int __popcll(unsigned long long x);
CLPORT_INTRINSIC CLPORT_AS("clz") int __clz(int x);
CLPORT_INTRINSIC CLPORT_AS("(int)clz($0)") int __clzll(long long x);
CLPORT_BITS("clport_ffs") int __ffs(int x);
CLPORT_BITS("clport_ffsll") int __ffsll(long long x);
CLPORT_BITS("clport_fns") unsigned __fns(unsigned mask, unsigned base, int offset);
CLPORT_BITS("clport_brev") unsigned __brev(unsigned x);
CLPORT_BITS("clport_brevll") unsigned long long __brevll(unsigned long long x);
CLPORT_BITS("clport_byte_perm") unsigned __byte_perm(unsigned low, unsigned high, unsigned selector);

CLPORT_BITS("clport_funnel_left($0, $1, $2 & 31)") unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n);
CLPORT_BITS("clport_funnel_right($0, $1, $2 & 31)") unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n);
CLPORT_BITS("clport_funnel_left") unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned n);
CLPORT_BITS("clport_funnel_right") unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned n);

// OpenCL's mul24 is undefined for wider operands, whose top bits CUDA ignores.
CLPORT_INTRINSIC CLPORT_FROM("mul24.clh", "clport_mul24") int __mul24(int x, int y);
CLPORT_INTRINSIC CLPORT_FROM("mul24.clh", "clport_umul24") unsigned __umul24(unsigned x, unsigned y);

CLPORT_INTRINSIC CLPORT_AS("mul_hi") int __mulhi(int x, int y);
CLPORT_INTRINSIC CLPORT_AS("mul_hi") unsigned __umulhi(unsigned x, unsigned y);
CLPORT_INTRINSIC CLPORT_AS("mul_hi") long long __mul64hi(long long x, long long y);
CLPORT_INTRINSIC CLPORT_AS("mul_hi") unsigned long long __umul64hi(unsigned long long x, unsigned long long y);

CLPORT_INTRINSIC CLPORT_AS("hadd") int __hadd(int x, int y);
CLPORT_INTRINSIC CLPORT_AS("hadd") unsigned __uhadd(unsigned x, unsigned y);
CLPORT_INTRINSIC CLPORT_AS("rhadd") int __rhadd(int x, int y);
CLPORT_INTRINSIC CLPORT_AS("rhadd") unsigned __urhadd(unsigned x, unsigned y);
CLPORT_INTRINSIC CLPORT_AS("(abs_diff($0, $1) + $2)") unsigned __sad(int x, int y, unsigned sum);
CLPORT_INTRINSIC CLPORT_AS("(abs_diff($0, $1) + $2)") unsigned __usad(unsigned x, unsigned y, unsigned sum);

#undef CLPORT_BITS

#endif
