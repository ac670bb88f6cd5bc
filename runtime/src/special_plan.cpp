// A scalar that has once changed is never made a constant again, so a kernel soon stops asking for builds.
#include "special_plan.h"

#include <algorithm>
#include <cstring>

namespace clport::runtime
{
namespace
{

constexpr size_t MOST_SHAPES = 16;

// The usual size needs no call.
unsigned long long bits_for(const Scalar &scalar, void *const *arguments)
{
    unsigned long long bits = 0;
    if (scalar.bytes == 4)
        std::memcpy(&bits, arguments[scalar.parameter], 4);
    else
        std::memcpy(&bits, arguments[scalar.parameter], scalar.bytes);
    return bits;
}

// It may be an address or a handle, which would make every run build anew.
bool is_wide(const Scalar &scalar) { return scalar.bits + (1ull << 32) >= 1ull << 33; }

bool is_same(const Block &a, const Block &b) { return a[0] == b[0] && a[1] == b[1] && a[2] == b[2]; }

bool has_steady(const Constants &constants, void *const *arguments)
{
    for (const Scalar &scalar : constants.scalars)
        if (bits_for(scalar, arguments) != scalar.bits)
            return false;
    return true;
}

} // namespace

SpecialPlan::Shape *SpecialPlan::add_shape(const Block &block, void *const *arguments)
{
    if (shapes_.size() == MOST_SHAPES)
        return nullptr;
    Shape &shape = shapes_.emplace_back(Shape{{block, {}}, 0, 0});
    for (Scalar scalar : scalars_)
        if (scalar.bits = bits_for(scalar, arguments); !is_wide(scalar))
            shape.steady.scalars.push_back(scalar);
    return &shape;
}

std::optional<size_t> SpecialPlan::note(const Block &block, void *const *arguments, double threads)
{
    for (size_t i = 0; i < builds_.size(); i++)
        if (is_same(builds_[i].block, block) && has_steady(builds_[i], arguments))
            return i;
    if (builds_.size() == MOST_BUILDS)
        return {};

    Shape *shape = nullptr;
    for (Shape &it : shapes_)
        if (is_same(it.steady.block, block))
            shape = &it;
    if (!shape && !(shape = add_shape(block, arguments)))
        return {};
    if (std::vector<Scalar> &steady = shape->steady.scalars; !has_steady(shape->steady, arguments)) {
        const auto differs = [&](const Scalar &it) { return bits_for(it, arguments) != it.bits; };
        steady.erase(std::remove_if(steady.begin(), steady.end(), differs), steady.end());
    }
    shape->launches++;
    shape->threads += threads;
    if (!is_eager_ && (shape->launches < HOT_LAUNCHES || shape->threads < HOT_THREADS))
        return {};
    builds_.push_back(shape->steady);
    shape->launches = shape->threads = 0;
    return builds_.size() - 1;
}

} // namespace clport::runtime
