// cuRAND's host generators. The numbers are made on the host, and copied in a stream's order.
//
// A generator is many subsequences, its lanes, which take turns. A turn gives one number, or a pair of normal
// ones. With Philox it gives four. A Mersenne Twister has one lane.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "handles.h"
#include "support.h"

#include "curand_kernel.h"

namespace clport::random
{

struct Twister : std::mt19937 {
    using std::mt19937::mt19937;

    friend unsigned curand(Twister *it) { return (*it)(); }
    friend double curand_uniform_double(Twister *it) { return _curand_uniform_double(curand(it)); }
};

} // namespace clport::random

struct curandGenerator_st {
    curandRngType_t type;
    bool fills_host;
    curandOrdering_t order = CURAND_ORDERING_PSEUDO_DEFAULT;
    cudaStream_t stream = nullptr;
    // New lanes start at the offset. As in cuRAND, that grows by one a turn, even where a turn gives four numbers.
    unsigned long long seed = 0, offset = 0, position = 0;
    // One of these has the lanes, from the first use after a setting has changed.
    std::vector<curandStateXORWOW> xorwow{};
    std::vector<curandStatePhilox4_32_10> philox{};
    std::vector<curandStateMRG32k3a> mrg{};
    std::optional<clport::random::Twister> twister{};
};

namespace clport::random
{
namespace
{

constexpr size_t XORWOW_LANES = 4096, PHILOX_LANES = 65536, MRG_LANES = 81920, OLD_MRG_LANES = 4096;
constexpr size_t BATCH_NUMBERS = 1 << 20;

using Generators = Handles<curandGenerator_t, curandGenerator_st>;

template <class Body> curandStatus_t with_generator(curandGenerator_t generator, Body body)
{
    const auto kept = Generators::all().find(generator);
    try {
        return kept ? body(*kept) : CURAND_STATUS_NOT_INITIALIZED;
    } catch (const std::bad_alloc &) {
        return CURAND_STATUS_ALLOCATION_FAILED;
    }
}

bool is_twister(curandRngType_t type) { return type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937; }

curandStatus_t create_generator(curandGenerator_t *generator, curandRngType_t type, bool fills_host)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW && type != CURAND_RNG_PSEUDO_MRG32K3A &&
        type != CURAND_RNG_PSEUDO_PHILOX4_32_10 && !is_twister(type))
        return CURAND_STATUS_TYPE_ERROR;
    if (static std::atomic<bool> is_told; is_twister(type) && !is_told.exchange(true))
        runtime::report("This program's Mersenne Twister gives other numbers than cuRAND's.\n  For the same numbers "
                        "on both, use XORWOW, Philox or MRG32k3a.");
    const auto made = std::make_shared<curandGenerator_st>(curandGenerator_st{type, fills_host});
    *generator = Generators::all().add(made.get(), made);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t drop_lanes(curandGenerator_st &generator)
{
    generator.xorwow.clear();
    generator.philox.clear();
    generator.mrg.clear();
    generator.twister.reset();
    return CURAND_STATUS_SUCCESS;
}

// How a lane becomes `Count` numbers.
template <class T, int Count, class Make> struct Draw {
    using Number = T;
    static constexpr int count = Count;
    Make make;
};

template <class T, int Count, class Make> Draw<T, Count, Make> drawing(Make make) { return {make}; }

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
        if constexpr (std::is_same_v<State, curandStateMRG32k3a>)
            skipahead_subsequence(1, &next);
        else
            skipahead_sequence(1, &next);
    }
}

template <class State, class D>
void fill_in_turns(curandGenerator_st &generator, std::vector<State> &lanes, size_t lane_count, D draw,
                   typename D::Number *out, size_t count)
{
    seed_lanes(generator, lanes, lane_count, 1);
    for (size_t i = 0; i < count; i += D::count)
        draw.make(&lanes[generator.offset++ % lane_count], out + i);
}

template <class D> void fill_from_philox(curandGenerator_st &generator, D draw, typename D::Number *out, size_t count)
{
    constexpr int draws = 4 / D::count;
    seed_lanes(generator, generator.philox, PHILOX_LANES, 4);
    for (size_t done = 0; done < count;) {
        curandStatePhilox4_32_10 &kept = generator.philox[generator.position / 4 % PHILOX_LANES];
        curandStatePhilox4_32_10 lane = kept;
        typename D::Number four[4];
        for (int i = 0; i < draws; i++)
            draw.make(&lane, four + i * D::count);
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

template <class D> void fill(curandGenerator_st &it, D draw, typename D::Number *out, size_t count)
{
    if (it.type == CURAND_RNG_PSEUDO_PHILOX4_32_10)
        return fill_from_philox(it, draw, out, count);
    if (it.type == CURAND_RNG_PSEUDO_MRG32K3A)
        return fill_in_turns(it, it.mrg, it.order == CURAND_ORDERING_PSEUDO_LEGACY ? OLD_MRG_LANES : MRG_LANES, draw,
                             out, count);
    if (!is_twister(it.type))
        return fill_in_turns(it, it.xorwow, XORWOW_LANES, draw, out, count);
    if (!it.twister) {
        std::seed_seq seed{unsigned(it.seed), unsigned(it.seed >> 32)};
        it.twister.emplace(seed);
    }
    for (size_t i = 0; i < count; i += D::count)
        draw.make(&*it.twister, out + i);
}

template <class D> curandStatus_t generate(curandGenerator_t generator, typename D::Number *out, size_t count, D draw)
{
    return with_generator(generator, [&](curandGenerator_st &it) {
        if (it.type != CURAND_RNG_PSEUDO_PHILOX4_32_10 && count % D::count != 0)
            return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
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
    const auto make = [=](auto *lane, T *pair) {
        const auto both = [&] {
            if constexpr (std::is_same_v<T, float>)
                return curand_normal2(lane);
            else
                return curand_normal2_double(lane);
        }();
        for (const T normal : {both.x, both.y})
            *pair++ = is_log ? std::exp(mean + deviation * normal) : mean + deviation * normal;
    };
    return generate(generator, out, count, drawing<T, 2>(make));
}

// Unlike in a kernel, Philox too gives two words for it.
template <class Lane> double draw_double(Lane *lane)
{
    const unsigned low = curand(lane);
    return _curand_uniform_double_hq(low, curand(lane));
}
double draw_double(curandStateMRG32k3a *lane) { return curand_uniform_double(lane); }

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
    return clport::random::Generators::all().remove(generator) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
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
        if (clport::random::is_twister(it.type))
            return CURAND_STATUS_TYPE_ERROR;
        it.offset = offset;
        return clport::random::drop_lanes(it);
    });
}

// The three orders differ only for MRG32k3a.
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order)
{
    const bool is_known = order == CURAND_ORDERING_PSEUDO_BEST || order == CURAND_ORDERING_PSEUDO_DEFAULT ||
                          order == CURAND_ORDERING_PSEUDO_LEGACY;
    return clport::random::with_generator(generator, [&](curandGenerator_st &it) {
        if (!is_known)
            return CURAND_STATUS_OUT_OF_RANGE;
        const bool is_new = std::exchange(it.order, order) != order;
        return is_new && it.type == CURAND_RNG_PSEUDO_MRG32K3A ? clport::random::drop_lanes(it) : CURAND_STATUS_SUCCESS;
    });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    return clport::random::with_generator(generator, clport::random::drop_lanes);
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *out, size_t count)
{
    const auto make = [](auto *lane, unsigned *number) { *number = curand(lane); };
    return clport::random::generate(generator, out, count, clport::random::drawing<unsigned, 1>(make));
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t count)
{
    const auto make = [](auto *lane, float *number) { *number = curand_uniform(lane); };
    return clport::random::generate(generator, out, count, clport::random::drawing<float, 1>(make));
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count)
{
    const auto make = [](auto *lane, double *number) { *number = clport::random::draw_double(lane); };
    return clport::random::generate(generator, out, count, clport::random::drawing<double, 1>(make));
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned *out, size_t count, double mean)
{
    if (!(mean > 0))
        return CURAND_STATUS_OUT_OF_RANGE;
    const auto make = [=](auto *lane, unsigned *number) { *number = curand_poisson(lane, mean); };
    return clport::random::generate(generator, out, count, clport::random::drawing<unsigned, 1>(make));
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
