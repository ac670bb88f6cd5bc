// Random numbers, which are NVIDIA's, and shuffles, which are not.
#pragma once

#include <limits>
#include <math.h>
#include <stdint.h>

#include "orders.h"

namespace thrust
{
namespace random
{

// A modulus of 0 stands for the type's own.
template <class T, T Multiplier, T Increment, T Modulus> class linear_congruential_engine
{
    static_assert(Modulus <= 0xffffffffu,
                  "clport's linear_congruential_engine takes a modulus of 0 or of up to 32 bits");
    T state;

    __host__ __device__ static T next(uint64_t value, uint64_t factor, uint64_t term)
    {
        if constexpr (Modulus == 0)
            return value * factor + term;
        else
            return (value * factor + term) % Modulus;
    }

public:
    using result_type = T;
    static constexpr T multiplier = Multiplier, increment = Increment, modulus = Modulus, default_seed = 1;
    static constexpr T min = Increment == 0 ? 1 : 0, max = Modulus - 1;

    __host__ __device__ explicit linear_congruential_engine(T first = default_seed) { seed(first); }

    __host__ __device__ void seed(T first = default_seed)
    {
        state = next(first, 1, 0);
        if (state == 0 && Increment == 0)
            state = 1;
    }

    __host__ __device__ T operator()() { return state = next(state, Multiplier, Increment); }

    __host__ __device__ void discard(unsigned long long draws)
    {
        for (T factor = Multiplier, term = Increment; draws > 0; draws /= 2) {
            if (draws % 2 == 1)
                state = next(state, factor, term);
            term = next(term, factor, term);
            factor = next(factor, factor, 0);
        }
    }

    __host__ __device__ bool operator==(const linear_congruential_engine &other) const { return state == other.state; }
    __host__ __device__ bool operator!=(const linear_congruential_engine &other) const { return state != other.state; }
};

using minstd_rand0 = linear_congruential_engine<uint32_t, 16807, 0, 2147483647>;
using minstd_rand = linear_congruential_engine<uint32_t, 48271, 0, 2147483647>;
using default_random_engine = minstd_rand;

template <class T> class Interval
{
    T low, high;

public:
    using result_type = T;

    __host__ __device__ Interval(T low, T high) : low(low), high(high) {}
    __host__ __device__ T a() const { return low; }
    __host__ __device__ T b() const { return high; }
    __host__ __device__ T min() const { return low; }
    __host__ __device__ T max() const { return high; }
    __host__ __device__ void reset() {}
};

template <class T = double> struct uniform_real_distribution : Interval<T> {
    __host__ __device__ explicit uniform_real_distribution(T low = 0, T high = 1) : Interval<T>(low, high) {}

    template <class Engine> __host__ __device__ T operator()(Engine &engine) const
    {
        const T share = T(engine() - Engine::min) / (1 + T(Engine::max - Engine::min));
        return share * (this->b() - this->a()) + this->a();
    }
};

template <class T = int> struct uniform_int_distribution : Interval<T> {
    __host__ __device__ explicit uniform_int_distribution(T low = 0, T high = std::numeric_limits<T>::max())
        : Interval<T>(low, high)
    {
    }

    template <class Engine> __host__ __device__ T operator()(Engine &engine) const
    {
        return T(uniform_real_distribution<double>(this->a(), this->b() + 1.0)(engine));
    }
};

// Inverts the distribution function on the nearer of its tails.
template <class T = double> class normal_distribution
{
    T middle, deviation;

public:
    using result_type = T;

    __host__ __device__ explicit normal_distribution(T middle = 0, T deviation = 1)
        : middle(middle), deviation(deviation)
    {
    }
    __host__ __device__ T mean() const { return middle; }
    __host__ __device__ T stddev() const { return deviation; }
    __host__ __device__ void reset() {}

    template <class Engine> __host__ __device__ T operator()(Engine &engine) const
    {
        constexpr auto range = Engine::max - Engine::min;
        const auto drawn = engine() - Engine::min;
        const bool is_upper = drawn > range / 2;
        const T tail = (T(is_upper ? range - drawn : drawn) + T(0.5)) / T(range);
        const T distance = deviation * T(1.4142135623730951) * T(erfcinv(2 * tail));
        return is_upper ? middle + distance : middle - distance;
    }
};

} // namespace random

using random::default_random_engine;
using random::linear_congruential_engine;
using random::minstd_rand;
using random::minstd_rand0;
using random::normal_distribution;
using random::uniform_int_distribution;
using random::uniform_real_distribution;

namespace detail
{

// SplitMix64 (Steele, Lea and Flood, 2014), in which no two places get the same key.
struct ShuffleKeys {
    uint64_t seed;

    __host__ __device__ uint64_t operator[](Index i) const
    {
        uint64_t key = seed + i * 0x9e3779b97f4a7c15ull;
        key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9ull;
        key = (key ^ key >> 27) * 0x94d049bb133111ebull;
        return key ^ key >> 31;
    }
};

} // namespace detail

CLPORT_THRUST_ALGORITHM(class It, class Engine) void shuffle(On on, It first, It last, Engine &&engine)
{
    const uint64_t high = engine();
    detail::Buffer<On, uint64_t> keys(last - first);
    detail::assign(on, detail::ShuffleKeys{high << 32 ^ engine()}, last - first, keys.items);
    thrust::stable_sort_by_key(on, keys.items, keys.items + (last - first), first);
}

template <class It, class Engine> void shuffle(It first, It last, Engine &&engine)
{
    thrust::shuffle(detail::policy_for<It>(), first, last, engine);
}

CLPORT_THRUST_BY_CALLER(shuffle)

} // namespace thrust
