// L'Ecuyer's MRG32k3a ("Good parameters and implementations for combined multiple recursive random number
// generators", 1999), seeded as cuRAND has it. Subsequences are 2^76 numbers long, and sequences 2^127.
#ifndef CLPORT_RANDOM_MRG_H
#define CLPORT_RANDOM_MRG_H

#include "../host_defines.h"

struct curandStateMRG32k3a {
    unsigned s1[3], s2[3];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStateMRG32k3a curandStateMRG32k3a_t;

namespace clport::mrg
{

constexpr unsigned first_modulus = 4294967087u, second_modulus = 4294944443u;

// Takes a component's three last values some steps on. It is stored row by row.
struct Leap {
    unsigned at[9];
};

template <unsigned Modulus> __host__ __device__ unsigned times(unsigned long long a, unsigned b)
{
    return a * b % Modulus;
}

template <unsigned Modulus> __host__ __device__ unsigned dot(const unsigned *row, unsigned a, unsigned b, unsigned c)
{
    return (0ull + times<Modulus>(row[0], a) + times<Modulus>(row[1], b) + times<Modulus>(row[2], c)) % Modulus;
}

template <unsigned Modulus> __host__ __device__ void jump(Leap leap, unsigned long long count, unsigned *values)
{
    for (; count > 0; count /= 2) {
        const unsigned a = values[0], b = values[1], c = values[2];
        for (int i = 0; i < 3 && count % 2 == 1; i++)
            values[i] = dot<Modulus>(leap.at + 3 * i, a, b, c);
        const Leap half = leap;
        for (int i = 0; i < 9 && count > 1; i++)
            leap.at[i] = dot<Modulus>(half.at + i / 3 * 3, half.at[i % 3], half.at[i % 3 + 3], half.at[i % 3 + 6]);
    }
}

// The next number, from 1 to the first modulus.
__host__ __device__ inline unsigned next(curandStateMRG32k3a *state)
{
    unsigned *a = state->s1, *b = state->s2;
    const unsigned first = (1403580ull * a[1] + 810728ull * (first_modulus - a[0])) % first_modulus;
    const unsigned second = (527612ull * b[2] + 1370589ull * (second_modulus - b[0])) % second_modulus;
    a[0] = a[1], a[1] = a[2], a[2] = first;
    b[0] = b[1], b[1] = b[2], b[2] = second;
    return first - second + (first > second ? 0 : first_modulus);
}

} // namespace clport::mrg

// The factor spreads the numbers over all 32 bits.
__host__ __device__ inline unsigned curand(curandStateMRG32k3a *state)
{
    return (unsigned)(clport::mrg::next(state) * 1.000000048662);
}

__host__ __device__ inline void skipahead(unsigned long long draws, curandStateMRG32k3a *state)
{
    clport::mrg::jump<clport::mrg::first_modulus>({{0u, 1u, 0u, 0u, 0u, 1u, 4294156359u, 1403580u, 0u}}, draws,
                                                  state->s1);
    clport::mrg::jump<clport::mrg::second_modulus>({{0u, 1u, 0u, 0u, 0u, 1u, 4293573854u, 0u, 527612u}}, draws,
                                                   state->s2);
}

__host__ __device__ inline void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a *state)
{
    const clport::mrg::Leap first = {{82758667u, 1871391091u, 4127413238u, 3672831523u, 69195019u, 1871391091u,
                                      3672091415u, 3528743235u, 69195019u}};
    const clport::mrg::Leap second = {{1511326704u, 3759209742u, 1610795712u, 4292754251u, 1511326704u, 3889917532u,
                                       3859662829u, 4292754251u, 3708466080u}};
    clport::mrg::jump<clport::mrg::first_modulus>(first, count, state->s1);
    clport::mrg::jump<clport::mrg::second_modulus>(second, count, state->s2);
}

__host__ __device__ inline void skipahead_sequence(unsigned long long count, curandStateMRG32k3a *state)
{
    const clport::mrg::Leap first = {{2427906178u, 3580155704u, 949770784u, 226153695u, 1230515664u, 3580155704u,
                                      1988835001u, 986791581u, 1230515664u}};
    const clport::mrg::Leap second = {{1464411153u, 277697599u, 1610723613u, 32183930u, 1464411153u, 1022607788u,
                                       2824425944u, 32183930u, 2093834863u}};
    clport::mrg::jump<clport::mrg::first_modulus>(first, count, state->s1);
    clport::mrg::jump<clport::mrg::second_modulus>(second, count, state->s2);
}

__host__ __device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, curandStateMRG32k3a *state)
{
    const unsigned low = seed ? (unsigned)seed ^ 0x55555555u : 1,
                   high = seed ? (unsigned)(seed >> 32) ^ 0xaaaaaaaau : 1;
    *state = {};
    for (int i = 0; i < 3; i++) {
        state->s1[i] = clport::mrg::times<clport::mrg::first_modulus>(12345, i == 1 ? high : low);
        state->s2[i] = clport::mrg::times<clport::mrg::second_modulus>(12345, i == 1 ? low : high);
    }
    skipahead_subsequence(subsequence, state);
    skipahead(offset, state);
}

#endif
