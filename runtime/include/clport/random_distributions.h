// Uniform, normal, log-normal and Poisson numbers from any generator. Each but the last takes as many words as cuRAND's
// does, so that the integers after it agree too.
#ifndef CLPORT_RANDOM_DISTRIBUTIONS_H
#define CLPORT_RANDOM_DISTRIBUTIONS_H

#include <math.h>

#include "random_mrg.h"
#include "random_philox.h"
#include "random_xorwow.h"

// These lie in (0, 1]. They scale by 2^-32 and 2^-53, which C++11 cannot write as hexadecimal literals.
__host__ __device__ inline float _curand_uniform(unsigned word)
{
    return word * (1.0f / 4294967296) + 0.5f / 4294967296;
}
__host__ __device__ inline double _curand_uniform_double(unsigned word)
{
    return word * (1.0 / 4294967296) + 1.0 / 4294967296;
}
__host__ __device__ inline double _curand_uniform_double_hq(unsigned low, unsigned high)
{
    return (low ^ (unsigned long long)high << 21) * (1.0 / 9007199254740992) + 0.5 / 9007199254740992;
}

namespace clport
{

// Two normal numbers from two uniform ones.
__host__ __device__ inline float2 box_muller(float first, float second)
{
    const float radius = sqrtf(-2 * logf(first)), angle = 6.2831855f * second;
    return make_float2(radius * sinf(angle), radius * cosf(angle));
}

__host__ __device__ inline double2 box_muller(double first, double second)
{
    const double radius = sqrt(-2 * log(first)), angle = 6.283185307179586 * second;
    return make_double2(radius * sin(angle), radius * cos(angle));
}

} // namespace clport

__host__ __device__ inline float2 _curand_box_muller(unsigned first, unsigned second)
{
    return clport::box_muller(_curand_uniform(first), _curand_uniform(second));
}

__host__ __device__ inline double2 _curand_box_muller_double(unsigned a, unsigned b, unsigned c, unsigned d)
{
    return clport::box_muller(_curand_uniform_double_hq(a, b), _curand_uniform_double_hq(c, d));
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

// MRG32k3a's numbers do not fill a word, and are scaled as they are.
__host__ __device__ inline double curand_uniform_double(curandStateMRG32k3a *state)
{
    return clport::mrg::next(state) * (1.0 / (clport::mrg::first_modulus + 1));
}

__host__ __device__ inline float curand_uniform(curandStateMRG32k3a *state) { return curand_uniform_double(state); }

__host__ __device__ inline float2 curand_normal2(curandStateMRG32k3a *state)
{
    const float first = curand_uniform(state);
    return clport::box_muller(first, curand_uniform(state));
}

__host__ __device__ inline double2 curand_normal2_double(curandStateMRG32k3a *state)
{
    const double first = curand_uniform_double(state);
    return clport::box_muller(first, curand_uniform_double(state));
}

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

namespace clport
{

// The second number of a pair waits in the state, for the next draw of the same kind.
template <class Real, class Draw> __host__ __device__ Real one_of_pair(int &waiting, Real &kept, int kind, Draw draw)
{
    if (waiting == kind) {
        waiting = 0;
        return kept;
    }
    const auto both = draw();
    waiting = kind;
    kept = both.y;
    return both.x;
}

} // namespace clport

template <class State> __host__ __device__ float curand_normal(State *state)
{
    return clport::one_of_pair(state->boxmuller_flag, state->boxmuller_extra, 1, [=] { return curand_normal2(state); });
}

template <class State> __host__ __device__ double curand_normal_double(State *state)
{
    return clport::one_of_pair(state->boxmuller_flag_double, state->boxmuller_extra_double, 1,
                               [=] { return curand_normal2_double(state); });
}

template <class State> __host__ __device__ float curand_log_normal(State *state, float mean, float deviation)
{
    return clport::one_of_pair(state->boxmuller_flag, state->boxmuller_extra, 2,
                               [=] { return curand_log_normal2(state, mean, deviation); });
}

template <class State> __host__ __device__ double curand_log_normal_double(State *state, double mean, double deviation)
{
    return clport::one_of_pair(state->boxmuller_flag_double, state->boxmuller_extra_double, 2,
                               [=] { return curand_log_normal2_double(state, mean, deviation); });
}

// Not cuRAND's numbers. Small means count how many uniform numbers it takes for their product to fall below e^-mean.
// Large ones use Hoermann's transformed rejection ("The transformed rejection method for generating Poisson random
// variables", 1993).
template <class State> __host__ __device__ unsigned curand_poisson(State *state, double mean)
{
    if (!(mean >= 10)) {
        unsigned count = 0;
        for (double left = exp(mean) * curand_uniform_double(state); left > 1; left *= curand_uniform_double(state))
            count++;
        return count;
    }
    const double b = 0.931 + 2.53 * sqrt(mean), a = 0.02483 * b - 0.059;
    for (;;) {
        const double u = curand_uniform_double(state) - 0.5, v = curand_uniform_double(state), margin = 0.5 - fabs(u);
        if (margin < 0.013 && v > margin)
            continue;
        const double k = floor((2 * a / margin + b) * u + mean + 0.43);
        const double hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b);
        if (k >= 0 && ((margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) || mean > 8589934592.0 ||
                       log(v * hat) <= k * log(mean) - mean - lgamma(k + 1)))
            return (unsigned)fmin(k, 4294967295.0);
    }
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
