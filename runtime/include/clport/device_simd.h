// SIMD within a word: operations on four bytes or two halves, packed dot products, and the three-way minima and
// maxima made for dynamic programming.
#ifndef CLPORT_DEVICE_SIMD_H
#define CLPORT_DEVICE_SIMD_H

#include "../vector_types.h"

#define CLPORT_LANES_1(name) CLPORT_INTRINSIC CLPORT_FROM("simd.clh", "clport_" #name) unsigned __##name(unsigned a);
#define CLPORT_LANES_2(name)                                                                                           \
    CLPORT_INTRINSIC CLPORT_FROM("simd.clh", "clport_" #name) unsigned __##name(unsigned a, unsigned b);
#define CLPORT_LANES_COMPARE(suffix) CLPORT_LANES_2(vcmp##suffix) CLPORT_LANES_2(vset##suffix)

// `suffix` is the sign and the number of lanes, such as s4.
#define CLPORT_LANES_WITH_SIGN(suffix)                                                                                 \
    CLPORT_LANES_2(vmin##suffix)                                                                                       \
    CLPORT_LANES_2(vmax##suffix)                                                                                       \
    CLPORT_LANES_2(vabsdiff##suffix)                                                                                   \
    CLPORT_LANES_2(vsad##suffix)                                                                                       \
    CLPORT_LANES_2(vavg##suffix)                                                                                       \
    CLPORT_LANES_COMPARE(lt##suffix)                                                                                   \
    CLPORT_LANES_COMPARE(le##suffix)                                                                                   \
    CLPORT_LANES_COMPARE(gt##suffix)                                                                                   \
    CLPORT_LANES_COMPARE(ge##suffix)

#define CLPORT_LANES(n)                                                                                                \
    CLPORT_LANES_1(vabs##n)                                                                                            \
    CLPORT_LANES_1(vabsss##n)                                                                                          \
    CLPORT_LANES_1(vneg##n)                                                                                            \
    CLPORT_LANES_1(vnegss##n)                                                                                          \
    CLPORT_LANES_2(vadd##n)                                                                                            \
    CLPORT_LANES_2(vsub##n)                                                                                            \
    CLPORT_LANES_2(vaddss##n)                                                                                          \
    CLPORT_LANES_2(vaddus##n)                                                                                          \
    CLPORT_LANES_2(vsubss##n)                                                                                          \
    CLPORT_LANES_2(vsubus##n)                                                                                          \
    CLPORT_LANES_2(vhaddu##n)                                                                                          \
    CLPORT_LANES_COMPARE(eq##n)                                                                                        \
    CLPORT_LANES_COMPARE(ne##n)                                                                                        \
    CLPORT_LANES_WITH_SIGN(s##n)                                                                                       \
    CLPORT_LANES_WITH_SIGN(u##n)

CLPORT_LANES(2)
CLPORT_LANES(4)

#define CLPORT_DOT(name, T, A, B, helper, word)                                                                        \
    CLPORT_INTRINSIC CLPORT_FROM("simd.clh", helper)                                                                   \
    T name(T a, T b, T sum);                                                                                           \
    CLPORT_INTRINSIC CLPORT_FROM("simd.clh", helper "(as_" word "($0), as_" word "($1), $2)") T name(A a, B b, T sum);

CLPORT_DOT(__dp4a, int, char4, char4, "clport_dp4a", "int")
CLPORT_DOT(__dp4a, unsigned, uchar4, uchar4, "clport_udp4a", "uint")
CLPORT_DOT(__dp2a_lo, int, short2, char4, "clport_dp2a_lo", "int")
CLPORT_DOT(__dp2a_lo, unsigned, ushort2, uchar4, "clport_udp2a_lo", "uint")
CLPORT_DOT(__dp2a_hi, int, short2, char4, "clport_dp2a_hi", "int")
CLPORT_DOT(__dp2a_hi, unsigned, ushort2, uchar4, "clport_udp2a_hi", "uint")

// T is the C type of a word, `pick` the OpenCL function that takes the extreme of two, and `sum` the first two's sum.
#define CLPORT_EXTREME(text) CLPORT_INTRINSIC CLPORT_FROM("simd.clh", text)
#define CLPORT_EXTREMES(op, suffix, T, pick, sum)                                                                      \
    CLPORT_EXTREME(pick "(" pick "($0, $1), $2)") T __vi##op##3_##suffix(T a, T b, T c);                               \
    CLPORT_EXTREME(pick "(" sum ", $2)") T __viadd##op##_##suffix(T a, T b, T c);

#define CLPORT_SIGNED_EXTREMES(op, suffix, T, pick, sum, larger)                                                       \
    CLPORT_EXTREMES(op, suffix, T, pick, sum)                                                                          \
    CLPORT_EXTREME(larger "(" pick "($0, $1), 0)") T __vi##op##_##suffix##_relu(T a, T b);                             \
    CLPORT_EXTREME(larger "(" pick "(" pick "($0, $1), $2), 0)") T __vi##op##3_##suffix##_relu(T a, T b, T c);         \
    CLPORT_EXTREME(larger "(" pick "(" sum ", $2), 0)") T __viadd##op##_##suffix##_relu(T a, T b, T c);

// The __vib functions also report whether `a` won, which it does in a tie.
#define CLPORT_WINNER(name, T, wins)                                                                                   \
    CLPORT_INTRINSIC inline T name(T a, T b, bool *a_won)                                                              \
    {                                                                                                                  \
        *a_won = a wins b;                                                                                             \
        return a wins b ? a : b;                                                                                       \
    }

#define CLPORT_WINNERS(name, Half, wins, extreme)                                                                      \
    CLPORT_INTRINSIC inline unsigned name(unsigned a, unsigned b, bool *a_won_high, bool *a_won_low)                   \
    {                                                                                                                  \
        *a_won_high = (Half)(a >> 16) wins(Half)(b >> 16);                                                             \
        *a_won_low = (Half)a wins(Half) b;                                                                             \
        return extreme(a, b);                                                                                          \
    }

#define CLPORT_ALL_EXTREMES(op, wins)                                                                                  \
    CLPORT_SIGNED_EXTREMES(op, s32, int, "clport_v" #op "s1", "clport_vadd1($0, $1)", "clport_vmaxs1")                 \
    CLPORT_SIGNED_EXTREMES(op, s16x2, unsigned, "clport_v" #op "s2", "clport_vadd2($0, $1)", "clport_vmaxs2")          \
    CLPORT_EXTREMES(op, u32, unsigned, "clport_v" #op "u1", "clport_vadd1($0, $1)")                                    \
    CLPORT_EXTREMES(op, u16x2, unsigned, "clport_v" #op "u2", "clport_vadd2($0, $1)")                                  \
    CLPORT_WINNER(__vib##op##_s32, int, wins)                                                                          \
    CLPORT_WINNER(__vib##op##_u32, unsigned, wins)                                                                     \
    CLPORT_WINNERS(__vib##op##_s16x2, short, wins, __v##op##s2)                                                        \
    CLPORT_WINNERS(__vib##op##_u16x2, unsigned short, wins, __v##op##u2)

CLPORT_ALL_EXTREMES(min, <=)
CLPORT_ALL_EXTREMES(max, >=)

#undef CLPORT_ALL_EXTREMES
#undef CLPORT_WINNERS
#undef CLPORT_WINNER
#undef CLPORT_SIGNED_EXTREMES
#undef CLPORT_EXTREMES
#undef CLPORT_EXTREME
#undef CLPORT_DOT
#undef CLPORT_LANES
#undef CLPORT_LANES_WITH_SIGN
#undef CLPORT_LANES_COMPARE
#undef CLPORT_LANES_2
#undef CLPORT_LANES_1

#endif
