// Uniform, normal and log-normal numbers from either generator. Each takes as many words as cuRAND's does, so that the
// integers after it agree too.
#ifndef CLPORT_RANDOM_DISTRIBUTIONS_H
#define CLPORT_RANDOM_DISTRIBUTIONS_H

#include <math.h>

#include "random_philox.h"
#include "random_xorwow.h"

// These lie in (0, 1].
__host__ __device__ inline float _curand_uniform(unsigned word) { return word * 0x1p-32f + 0x1p-33f; }
__host__ __device__ inline double _curand_uniform_double(unsigned word) { return word * 0x1p-32 + 0x1p-32; }
__host__ __device__ inline double _curand_uniform_double_hq(unsigned low, unsigned high)
{
    return (low ^ (unsigned long long)high << 21) * 0x1p-53 + 0x1p-54;
}

// The Box-Muller transform.
__host__ __device__ inline float2 _curand_box_muller(unsigned first, unsigned second)
{
    const float radius = sqrtf(-2 * logf(_curand_uniform(first))), angle = 6.2831855f * _curand_uniform(second);
    return make_float2(radius * sinf(angle), radius * cosf(angle));
}

__host__ __device__ inline double2 _curand_box_muller_double(unsigned a, unsigned b, unsigned c, unsigned d)
{
    const double radius = sqrt(-2 * log(_curand_uniform_double_hq(a, b)));
    const double angle = 6.283185307179586 * _curand_uniform_double_hq(c, d);
    return make_double2(radius * sin(angle), radius * cos(angle));
}

template <class State> __host__ __device__ float curand_uniform(State *state) { return _curand_uniform(curand(state)); }

__host__ __device__ inline double curand_uniform_double(curandStateXORWOW *state)
{
    const unsigned low = curand(state);
    return _curand_uniform_double_hq(low, curand(state));
}

__host__ __device__ inline double curand_uniform_double(curandStatePhilox4_32_10 *state)
{
    return _curand_uniform_double(curand(state));
}

template <class State> __host__ __device__ float2 curand_normal2(State *state)
{
    const unsigned first = curand(state);
    return _curand_box_muller(first, curand(state));
}

template <class State> __host__ __device__ double2 curand_normal2_double(State *state)
{
    const unsigned a = curand(state), b = curand(state), c = curand(state), d = curand(state);
    return _curand_box_muller_double(a, b, c, d);
}

// The second number of a pair waits in the state.
template <class State> __host__ __device__ float curand_normal(State *state)
{
    if (state->boxmuller_flag == 1) {
        state->boxmuller_flag = 0;
        return state->boxmuller_extra;
    }
    const float2 both = curand_normal2(state);
    state->boxmuller_flag = 1;
    state->boxmuller_extra = both.y;
    return both.x;
}

template <class State> __host__ __device__ double curand_normal_double(State *state)
{
    if (state->boxmuller_flag_double == 1) {
        state->boxmuller_flag_double = 0;
        return state->boxmuller_extra_double;
    }
    const double2 both = curand_normal2_double(state);
    state->boxmuller_flag_double = 1;
    state->boxmuller_extra_double = both.y;
    return both.x;
}

// Log-normal numbers pair up only with their own kind. The flag tells the kinds apart.
template <class State> __host__ __device__ float2 curand_log_normal2(State *state, float mean, float deviation)
{
    const float2 both = curand_normal2(state);
    return make_float2(expf(mean + deviation * both.x), expf(mean + deviation * both.y));
}

template <class State>
__host__ __device__ double2 curand_log_normal2_double(State *state, double mean, double deviation)
{
    const double2 both = curand_normal2_double(state);
    return make_double2(exp(mean + deviation * both.x), exp(mean + deviation * both.y));
}

template <class State> __host__ __device__ float curand_log_normal(State *state, float mean, float deviation)
{
    if (state->boxmuller_flag == 2) {
        state->boxmuller_flag = 0;
        return state->boxmuller_extra;
    }
    const float2 both = curand_log_normal2(state, mean, deviation);
    state->boxmuller_flag = 2;
    state->boxmuller_extra = both.y;
    return both.x;
}

template <class State> __host__ __device__ double curand_log_normal_double(State *state, double mean, double deviation)
{
    if (state->boxmuller_flag_double == 2) {
        state->boxmuller_flag_double = 0;
        return state->boxmuller_extra_double;
    }
    const double2 both = curand_log_normal2_double(state, mean, deviation);
    state->boxmuller_flag_double = 2;
    state->boxmuller_extra_double = both.y;
    return both.x;
}

__host__ __device__ inline float4 curand_uniform4(curandStatePhilox4_32_10 *state)
{
    const uint4 words = curand4(state);
    return make_float4(_curand_uniform(words.x), _curand_uniform(words.y), _curand_uniform(words.z),
                       _curand_uniform(words.w));
}

__host__ __device__ inline double2 curand_uniform2_double(curandStatePhilox4_32_10 *state)
{
    const uint4 words = curand4(state);
    return make_double2(_curand_uniform_double_hq(words.x, words.y), _curand_uniform_double_hq(words.z, words.w));
}

__host__ __device__ inline float4 curand_normal4(curandStatePhilox4_32_10 *state)
{
    const uint4 words = curand4(state);
    const float2 a = _curand_box_muller(words.x, words.y), b = _curand_box_muller(words.z, words.w);
    return make_float4(a.x, a.y, b.x, b.y);
}

__host__ __device__ inline float4 curand_log_normal4(curandStatePhilox4_32_10 *state, float mean, float deviation)
{
    const float4 all = curand_normal4(state);
    return make_float4(expf(mean + deviation * all.x), expf(mean + deviation * all.y), expf(mean + deviation * all.z),
                       expf(mean + deviation * all.w));
}

#endif
