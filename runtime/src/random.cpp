// cuRAND's host generators. The numbers are made on the host, and copied in a stream's order.
//
// A generator is many subsequences, its lanes, which take turns. With XORWOW a turn gives one number, or a pair of
// normal ones. With Philox it gives four.
#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "support.h"

#include "curand_kernel.h"

struct curandGenerator_st {
    bool is_philox, fills_host;
    cudaStream_t stream = nullptr;
    // New lanes start at the offset. As in cuRAND, that grows by one a turn, even where a turn gives four numbers.
    unsigned long long seed = 0, offset = 0, position = 0;
    // One of these has the lanes, from the first use after a setting has changed.
    std::vector<curandStateXORWOW> xorwow{};
    std::vector<curandStatePhilox4_32_10> philox{};
};

namespace clport::random
{
namespace
{

constexpr size_t XORWOW_LANES = 4096, PHILOX_LANES = 65536, BATCH_NUMBERS = 1 << 20;

struct Generators {
    std::mutex lock;
    std::map<curandGenerator_t, std::unique_ptr<curandGenerator_st>> live;
};

Generators &generators()
{
    static auto &all = *new Generators;
    return all;
}

template <class Body> curandStatus_t with_generator(curandGenerator_t generator, Body body)
{
    if (const std::lock_guard held(generators().lock); generators().live.count(generator) == 0)
        return CURAND_STATUS_NOT_INITIALIZED;
    try {
        return body(*generator);
    } catch (const std::bad_alloc &) {
        return CURAND_STATUS_ALLOCATION_FAILED;
    }
}

curandStatus_t create_generator(curandGenerator_t *generator, curandRngType_t type, bool fills_host)
{
    const bool is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!is_philox && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW)
        return CURAND_STATUS_TYPE_ERROR;
    *generator = new curandGenerator_st{is_philox, fills_host};
    const std::lock_guard held(generators().lock);
    generators().live[*generator].reset(*generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t drop_lanes(curandGenerator_st &generator)
{
    generator.xorwow.clear();
    generator.philox.clear();
    return CURAND_STATUS_SUCCESS;
}

// What a turn's words become: `count` numbers from `words` words.
template <class T, int Words, int Count, class Make> struct Draw {
    using Number = T;
    static constexpr int words = Words, count = Count;
    Make make;
};

template <class T, int Words, int Count, class Make> Draw<T, Words, Count, Make> drawing(Make make) { return {make}; }

// The offset counts as if all numbers before it had been integers.
template <class State>
void seed_lanes(curandGenerator_st &generator, std::vector<State> &lanes, size_t count, unsigned words)
{
    if (!lanes.empty())
        return;
    generator.position = generator.offset;
    const unsigned long long turns = generator.offset / words;
    State next;
    curand_init(generator.seed, 0, turns / count * words, &next);
    for (size_t i = 0; i < count; i++) {
        lanes.push_back(next);
        if (i < turns % count)
            skipahead(words, &lanes.back());
        skipahead_sequence(1, &next);
    }
}

template <class D> void fill_from_xorwow(curandGenerator_st &generator, D draw, typename D::Number *out, size_t count)
{
    seed_lanes(generator, generator.xorwow, XORWOW_LANES, 1);
    for (size_t i = 0; i < count; i += D::count) {
        curandStateXORWOW &lane = generator.xorwow[generator.offset++ % XORWOW_LANES];
        unsigned words[D::words];
        for (unsigned &word : words)
            word = curand(&lane);
        draw.make(words, out + i);
    }
}

template <class D> void fill_from_philox(curandGenerator_st &generator, D draw, typename D::Number *out, size_t count)
{
    constexpr int draws = 4 / D::count;
    seed_lanes(generator, generator.philox, PHILOX_LANES, 4);
    for (size_t done = 0; done < count;) {
        curandStatePhilox4_32_10 &kept = generator.philox[generator.position / 4 % PHILOX_LANES];
        curandStatePhilox4_32_10 lane = kept;
        typename D::Number four[4];
        for (int i = 0; i < draws; i++) {
            unsigned words[D::words];
            for (unsigned &word : words)
                word = curand(&lane);
            draw.make(words, four + i * D::count);
        }
        const size_t taken = std::min<size_t>(4 - generator.position % 4, count - done);
        std::copy_n(four + generator.position % 4, taken, out + done);
        generator.position += taken;
        done += taken;
        // The next call begins an unfinished turn anew.
        if (generator.position % 4 == 0) {
            kept = lane;
            generator.offset++;
        }
    }
}

template <class D> curandStatus_t generate(curandGenerator_t generator, typename D::Number *out, size_t count, D draw)
{
    return with_generator(generator, [&](curandGenerator_st &it) {
        if (!it.is_philox && count % D::count != 0)
            return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
        const auto fill = it.is_philox ? fill_from_philox<D> : fill_from_xorwow<D>;
        if (it.fills_host) {
            fill(it, draw, out, count);
            return CURAND_STATUS_SUCCESS;
        }
        // A graph would replay the copy from memory that is gone.
        cudaStreamCaptureStatus capture;
        if (cudaStreamIsCapturing(it.stream, &capture) != cudaSuccess)
            return CURAND_STATUS_LAUNCH_FAILURE;
        if (capture != cudaStreamCaptureStatusNone) {
            runtime::report("cuRAND's host calls cannot be captured in a graph.\n  Call them before the graph's "
                            "launch, or use curand_kernel.h.");
            return CURAND_STATUS_LAUNCH_FAILURE;
        }
        std::vector<typename D::Number> made(std::min(count, BATCH_NUMBERS));
        for (size_t done = 0; done < count; done += made.size()) {
            made.resize(std::min(count - done, BATCH_NUMBERS));
            fill(it, draw, made.data(), made.size());
            if (cudaMemcpyAsync(out + done, made.data(), made.size() * sizeof *out, cudaMemcpyHostToDevice,
                                it.stream) != cudaSuccess)
                return CURAND_STATUS_LAUNCH_FAILURE;
        }
        return CURAND_STATUS_SUCCESS;
    });
}

template <class T>
curandStatus_t generate_normal(curandGenerator_t generator, T *out, size_t count, T mean, T deviation, bool is_log)
{
    return generate(generator, out, count, drawing<T, sizeof(T) / 2, 2>([=](const unsigned *words, T *pair) {
                        const auto both = [&] {
                            if constexpr (std::is_same_v<T, float>)
                                return _curand_box_muller(words[0], words[1]);
                            else
                                return _curand_box_muller_double(words[0], words[1], words[2], words[3]);
                        }();
                        for (const T normal : {both.x, both.y})
                            *pair++ = is_log ? std::exp(mean + deviation * normal) : mean + deviation * normal;
                    }));
}

} // namespace
} // namespace clport::random

curandStatus_t curandGetVersion(int *version)
{
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    return clport::random::create_generator(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    return clport::random::create_generator(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    clport::random::Generators &all = clport::random::generators();
    const std::lock_guard held(all.lock);
    return all.live.erase(generator) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    return clport::random::with_generator(generator, [&](curandGenerator_st &it) {
        it.stream = stream;
        return CURAND_STATUS_SUCCESS;
    });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed)
{
    return clport::random::with_generator(generator, [&](curandGenerator_st &it) {
        return std::exchange(it.seed, seed) == seed ? CURAND_STATUS_SUCCESS : clport::random::drop_lanes(it);
    });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
    return clport::random::with_generator(generator, [&](curandGenerator_st &it) {
        it.offset = offset;
        return clport::random::drop_lanes(it);
    });
}

// The three orders that we have are one and the same.
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order)
{
    const bool is_known = order == CURAND_ORDERING_PSEUDO_BEST || order == CURAND_ORDERING_PSEUDO_DEFAULT ||
                          order == CURAND_ORDERING_PSEUDO_LEGACY;
    return clport::random::with_generator(
        generator, [&](curandGenerator_st &) { return is_known ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE; });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    return clport::random::with_generator(generator, clport::random::drop_lanes);
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *out, size_t count)
{
    const auto make = [](const unsigned *words, unsigned *number) { *number = words[0]; };
    return clport::random::generate(generator, out, count, clport::random::drawing<unsigned, 1, 1>(make));
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t count)
{
    const auto make = [](const unsigned *words, float *number) { *number = _curand_uniform(words[0]); };
    return clport::random::generate(generator, out, count, clport::random::drawing<float, 1, 1>(make));
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count)
{
    const auto make = [](const unsigned *words, double *number) {
        *number = _curand_uniform_double_hq(words[0], words[1]);
    };
    return clport::random::generate(generator, out, count, clport::random::drawing<double, 2, 1>(make));
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out, size_t count, float mean, float deviation)
{
    return clport::random::generate_normal(generator, out, count, mean, deviation, false);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t count, double mean,
                                          double deviation)
{
    return clport::random::generate_normal(generator, out, count, mean, deviation, false);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *out, size_t count, float mean,
                                       float deviation)
{
    return clport::random::generate_normal(generator, out, count, mean, deviation, true);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *out, size_t count, double mean,
                                             double deviation)
{
    return clport::random::generate_normal(generator, out, count, mean, deviation, true);
}
