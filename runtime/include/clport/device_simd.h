// SIMD within a word: operations on four bytes or two halves, packed dot products, and the three-way minima and
// maxima made for dynamic programming. A word is viewed as an OpenCL vector, whose built-ins do the work.
#ifndef CLPORT_DEVICE_SIMD_H
#define CLPORT_DEVICE_SIMD_H

#include "../vector_types.h"

#define CLPORT_LANES_1(name, text) CLPORT_INTRINSIC CLPORT_AS("as_uint(" text ")") unsigned name(unsigned a);
#define CLPORT_LANES_2(name, text)                                                                                     \
    CLPORT_INTRINSIC CLPORT_AS("as_uint(" text ")") unsigned name(unsigned a, unsigned b);
#define CLPORT_LANES_CALL(name, function, V) CLPORT_LANES_2(name, function "(as_" V "($0), as_" V "($1))")
#define CLPORT_LANES_OPERATOR(name, op, V) CLPORT_LANES_2(name, "as_" V "($0) " op " as_" V "($1)")
#define CLPORT_LANES_HELPER(name, text)                                                                                \
    CLPORT_INTRINSIC CLPORT_FROM("simd.clh", text)                                                                     \
    unsigned name(unsigned a, unsigned b);

// A vector comparison makes a true lane -1, where the __vset functions want 1.
#define CLPORT_LANES_COMPARE(suffix, op, V)                                                                            \
    CLPORT_LANES_OPERATOR(__vcmp##suffix, op, V)                                                                       \
    CLPORT_LANES_2(__vset##suffix, "-(as_" V "($0) " op " as_" V "($1))")

// `suffix` is the sign and the number of lanes, such as s4.
#define CLPORT_LANES_WITH_SIGN(suffix, n, V)                                                                           \
    CLPORT_LANES_CALL(__vmin##suffix, "min", V)                                                                        \
    CLPORT_LANES_CALL(__vmax##suffix, "max", V)                                                                        \
    CLPORT_LANES_CALL(__vabsdiff##suffix, "abs_diff", V)                                                               \
    CLPORT_LANES_HELPER(__vsad##suffix, "clport_sum_lanes" #n "(abs_diff(as_" V "($0), as_" V "($1)))")                \
    CLPORT_LANES_COMPARE(lt##suffix, "<", V)                                                                           \
    CLPORT_LANES_COMPARE(le##suffix, "<=", V)                                                                          \
    CLPORT_LANES_COMPARE(gt##suffix, ">", V)                                                                           \
    CLPORT_LANES_COMPARE(ge##suffix, ">=", V)

#define CLPORT_LANES(n, V)                                                                                             \
    CLPORT_LANES_1(__vabs##n, "abs(as_" V "($0))")                                                                     \
    CLPORT_LANES_1(__vabsss##n, "convert_" V "_sat(abs(as_" V "($0)))")                                                \
    CLPORT_LANES_1(__vneg##n, "-as_u" V "($0)")                                                                        \
    CLPORT_LANES_1(__vnegss##n, "sub_sat((" V ")(0), as_" V "($0))")                                                   \
    CLPORT_LANES_OPERATOR(__vadd##n, "+", "u" V)                                                                       \
    CLPORT_LANES_OPERATOR(__vsub##n, "-", "u" V)                                                                       \
    CLPORT_LANES_CALL(__vaddss##n, "add_sat", V)                                                                       \
    CLPORT_LANES_CALL(__vaddus##n, "add_sat", "u" V)                                                                   \
    CLPORT_LANES_CALL(__vsubss##n, "sub_sat", V)                                                                       \
    CLPORT_LANES_CALL(__vsubus##n, "sub_sat", "u" V)                                                                   \
    CLPORT_LANES_CALL(__vhaddu##n, "hadd", "u" V)                                                                      \
    CLPORT_LANES_CALL(__vavgu##n, "rhadd", "u" V)                                                                      \
    CLPORT_LANES_HELPER(__vavgs##n, "clport_vavgs" #n)                                                                 \
    CLPORT_LANES_COMPARE(eq##n, "==", V)                                                                               \
    CLPORT_LANES_COMPARE(ne##n, "!=", V)                                                                               \
    CLPORT_LANES_WITH_SIGN(s##n, n, V)                                                                                 \
    CLPORT_LANES_WITH_SIGN(u##n, n, "u" V)

CLPORT_LANES(2, "short2")
CLPORT_LANES(4, "char4")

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

// T is the C type of a word, `word` its OpenCL name, V its lanes, and U those lanes unsigned, in which sums wrap.
#define CLPORT_EXTREME_OF_3(op, V) #op "(" #op "(as_" V "($0), as_" V "($1)), as_" V "($2))"
#define CLPORT_EXTREME_OF_SUM(op, V, U) #op "(as_" V "(as_" U "($0) + as_" U "($1)), as_" V "($2))"
#define CLPORT_RELU(word, V, text) CLPORT_INTRINSIC CLPORT_AS("as_" word "(max(" text ", (" V ")(0)))")

#define CLPORT_EXTREMES(op, suffix, T, word, V, U)                                                                     \
    CLPORT_INTRINSIC CLPORT_AS("as_" word "(" CLPORT_EXTREME_OF_3(op, V) ")") T __vi##op##3_##suffix(T a, T b, T c);   \
    CLPORT_INTRINSIC CLPORT_AS("as_" word "(" CLPORT_EXTREME_OF_SUM(op, V, U) ")")                                     \
        T __viadd##op##_##suffix(T a, T b, T c);

#define CLPORT_SIGNED_EXTREMES(op, suffix, T, word, V)                                                                 \
    CLPORT_EXTREMES(op, suffix, T, word, V, "u" V)                                                                     \
    CLPORT_RELU(word, V, #op "(as_" V "($0), as_" V "($1))") T __vi##op##_##suffix##_relu(T a, T b);                   \
    CLPORT_RELU(word, V, CLPORT_EXTREME_OF_3(op, V)) T __vi##op##3_##suffix##_relu(T a, T b, T c);                     \
    CLPORT_RELU(word, V, CLPORT_EXTREME_OF_SUM(op, V, "u" V)) T __viadd##op##_##suffix##_relu(T a, T b, T c);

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
    CLPORT_SIGNED_EXTREMES(op, s32, int, "int", "int")                                                                 \
    CLPORT_SIGNED_EXTREMES(op, s16x2, unsigned, "uint", "short2")                                                      \
    CLPORT_EXTREMES(op, u32, unsigned, "uint", "uint", "uint")                                                         \
    CLPORT_EXTREMES(op, u16x2, unsigned, "uint", "ushort2", "ushort2")                                                 \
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
#undef CLPORT_RELU
#undef CLPORT_EXTREME_OF_SUM
#undef CLPORT_EXTREME_OF_3
#undef CLPORT_DOT
#undef CLPORT_LANES
#undef CLPORT_LANES_WITH_SIGN
#undef CLPORT_LANES_COMPARE
#undef CLPORT_LANES_HELPER
#undef CLPORT_LANES_OPERATOR
#undef CLPORT_LANES_CALL
#undef CLPORT_LANES_2
#undef CLPORT_LANES_1

#endif
