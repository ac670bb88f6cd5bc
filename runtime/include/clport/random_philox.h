// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). The seed is the key, and the upper half of the counter numbers
// the subsequence.
#ifndef CLPORT_RANDOM_PHILOX_H
#define CLPORT_RANDOM_PHILOX_H

#include "../vector_functions.h"

struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    // How many words of the output have been drawn.
    unsigned STATE;
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

__host__ __device__ inline uint4 curand_Philox4x32_10(uint4 counter, uint2 key)
{
    for (int round = 0; round < 10; round++) {
        const unsigned long long a = 0xd2511f53ull * counter.x, b = 0xcd9e8d57ull * counter.z;
        counter = make_uint4((unsigned)(b >> 32) ^ counter.y ^ key.x, (unsigned)b,
                             (unsigned)(a >> 32) ^ counter.w ^ key.y, (unsigned)a);
        key.x += 0x9e3779b9u;
        key.y += 0xbb67ae85u;
    }
    return counter;
}

namespace clport::philox
{

__host__ __device__ inline void advance(unsigned long long low, unsigned long long high,
                                        curandStatePhilox4_32_10 *state)
{
    const uint4 old = state->ctr;
    const unsigned long long lower = ((unsigned long long)old.y << 32 | old.x) + low;
    const unsigned long long upper = ((unsigned long long)old.w << 32 | old.z) + high + (lower < low ? 1 : 0);
    state->ctr = make_uint4((unsigned)lower, (unsigned)(lower >> 32), (unsigned)upper, (unsigned)(upper >> 32));
    state->output = curand_Philox4x32_10(state->ctr, state->key);
}

} // namespace clport::philox

__host__ __device__ inline unsigned curand(curandStatePhilox4_32_10 *state)
{
    const uint4 words = state->output;
    const unsigned drawn = state->STATE;
    state->STATE = (drawn + 1) % 4;
    if (drawn == 3)
        clport::philox::advance(1, 0, state);
    return drawn == 0 ? words.x : drawn == 1 ? words.y : drawn == 2 ? words.z : words.w;
}

__host__ __device__ inline uint4 curand4(curandStatePhilox4_32_10 *state)
{
    const uint4 old = state->output;
    clport::philox::advance(1, 0, state);
    const uint4 next = state->output;
    if (state->STATE == 0)
        return old;
    if (state->STATE == 1)
        return make_uint4(old.y, old.z, old.w, next.x);
    if (state->STATE == 2)
        return make_uint4(old.z, old.w, next.x, next.y);
    return make_uint4(old.w, next.x, next.y, next.z);
}

__host__ __device__ inline void skipahead(unsigned long long draws, curandStatePhilox4_32_10 *state)
{
    const unsigned drawn = state->STATE + (unsigned)(draws % 4);
    state->STATE = drawn % 4;
    clport::philox::advance(draws / 4 + drawn / 4, 0, state);
}

__host__ __device__ inline void skipahead_sequence(unsigned long long sequences, curandStatePhilox4_32_10 *state)
{
    clport::philox::advance(0, sequences, state);
}

__host__ __device__ inline void curand_init(unsigned long long seed, unsigned long long sequence,
                                            unsigned long long offset, curandStatePhilox4_32_10 *state)
{
    const uint4 counter = make_uint4(0, 0, (unsigned)sequence, (unsigned)(sequence >> 32));
    *state = {counter, counter, make_uint2((unsigned)seed, (unsigned)(seed >> 32)), 0, 0, 0, 0, 0};
    skipahead(offset, state);
}

#endif
