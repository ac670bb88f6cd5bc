// A scalar that has once changed is never made a constant again, so a kernel soon stops asking for builds.
#include "special_plan.h"

#include <algorithm>

namespace clport::runtime
{
namespace
{

constexpr size_t MOST_SHAPES = 16;

bool passes(const Constants &launch, const Scalar &scalar)
{
    return std::any_of(launch.scalars.begin(), launch.scalars.end(),
                       [&](const Scalar &it) { return it.parameter == scalar.parameter && it.bits == scalar.bits; });
}

// It may be an address or a handle, which would make every run build anew.
bool is_wide(const Scalar &scalar) { return scalar.bits + (1ull << 32) >= 1ull << 33; }

} // namespace

std::optional<size_t> SpecialPlan::note(const Constants &launch, double threads)
{
    const auto differs = [&](const Scalar &it) { return !passes(launch, it); };
    for (size_t i = 0; i < builds_.size(); i++)
        if (builds_[i].block == launch.block &&
            std::none_of(builds_[i].scalars.begin(), builds_[i].scalars.end(), differs))
            return i;
    if (builds_.size() == MOST_BUILDS)
        return {};

    auto shape =
        std::find_if(shapes_.begin(), shapes_.end(), [&](auto &it) { return it.steady.block == launch.block; });
    if (shape == shapes_.end()) {
        if (shapes_.size() == MOST_SHAPES)
            return {};
        shape = shapes_.insert(shape, {launch, 0, 0});
    }
    std::vector<Scalar> &steady = shape->steady.scalars;
    steady.erase(std::remove_if(steady.begin(), steady.end(), [&](auto &it) { return differs(it) || is_wide(it); }),
                 steady.end());
    shape->launches++;
    shape->threads += threads;
    if (!is_eager_ && (shape->launches < HOT_LAUNCHES || shape->threads < HOT_THREADS))
        return {};
    builds_.push_back(shape->steady);
    shape->launches = shape->threads = 0;
    return builds_.size() - 1;
}

} // namespace clport::runtime
