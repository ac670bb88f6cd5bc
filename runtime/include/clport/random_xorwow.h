// Marsaglia's XORWOW ("Xorshift RNGs", 2003), seeded and divided into subsequences as cuRAND has it.
//
// The xorshift part is linear over GF(2). So n steps are the polynomial x^n, taken modulo the characteristic
// polynomial and evaluated at one step, and a jump needs no tables.
#ifndef CLPORT_RANDOM_XORWOW_H
#define CLPORT_RANDOM_XORWOW_H

#include "../host_defines.h"

struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;

namespace clport::xorwow
{

// 160 bits: a state, or a polynomial's coefficients from the lowest up.
struct Bits {
    unsigned words[5];
};

constexpr unsigned increment = 362437;

__host__ __device__ inline void step(unsigned *v)
{
    const unsigned mixed = v[0] ^ v[0] >> 2;
    for (int i = 0; i < 4; i++)
        v[i] = v[i + 1];
    v[4] ^= v[4] << 4 ^ mixed ^ mixed << 1;
}

__host__ __device__ inline void add_if(unsigned bit, Bits &sum, const Bits &term)
{
    for (int i = 0; i < 5; i++)
        sum.words[i] ^= term.words[i] & (0 - bit);
}

__host__ __device__ inline void times_x(Bits &it)
{
    // The characteristic polynomial, less x^160.
    const Bits modulus = {{0x00060001u, 0x08610030u, 0x00062121u, 0x0f3c0035u, 0x00000f0eu}};
    const unsigned carry = it.words[4] >> 31;
    for (int i = 4; i > 0; i--)
        it.words[i] = it.words[i] << 1 | it.words[i - 1] >> 31;
    it.words[0] <<= 1;
    add_if(carry, it, modulus);
}

// The polynomial's value, applied to a state or to another polynomial.
template <bool IsState> __host__ __device__ Bits apply(Bits polynomial, Bits operand)
{
    Bits sum = {};
    for (int i = 0; i < 5; i++) {
        for (int bit = 0; bit < 32; bit++) {
            add_if(polynomial.words[i] >> bit & 1, sum, operand);
            if constexpr (IsState)
                step(operand.words);
            else
                times_x(operand);
        }
    }
    return sum;
}

__host__ __device__ inline void jump(Bits length, unsigned long long times, curandStateXORWOW *state)
{
    Bits v = {{state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]}};
    while (times > 0) {
        if (times % 2 == 1)
            v = apply<true>(length, v);
        times /= 2;
        if (times > 0)
            length = apply<false>(length, length);
    }
    for (int i = 0; i < 5; i++)
        state->v[i] = v.words[i];
}

} // namespace clport::xorwow

__host__ __device__ inline unsigned curand(curandStateXORWOW *state)
{
    clport::xorwow::step(state->v);
    state->d += clport::xorwow::increment;
    return state->v[4] + state->d;
}

__host__ __device__ inline void skipahead(unsigned long long draws, curandStateXORWOW *state)
{
    clport::xorwow::jump({{2}}, draws, state);
    state->d += clport::xorwow::increment * (unsigned)draws;
}

__host__ __device__ inline void skipahead_sequence(unsigned long long sequences, curandStateXORWOW *state)
{
    // x^(2^67)
    clport::xorwow::jump({{0x26294934u, 0x77bbc248u, 0x1a87dad0u, 0x930052d4u, 0x947e6dd2u}}, sequences, state);
}

__host__ __device__ inline void curand_init(unsigned long long seed, unsigned long long sequence,
                                            unsigned long long offset, curandStateXORWOW *state)
{
    const unsigned low = 1099087573u * ((unsigned)seed ^ 0xaad26b49u);
    const unsigned high = 2591861531u * ((unsigned)(seed >> 32) ^ 0xf7dcefddu);
    *state = {6615241 + low + high,
              {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
              0,
              0,
              0,
              0};
    skipahead_sequence(sequence, state);
    skipahead(offset, state);
}

#endif
