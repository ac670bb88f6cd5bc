// Watches the launches of one kernel, and says which specialisations are worth building and which fits a launch.
#ifndef CLPORT_SPECIAL_PLAN_H
#define CLPORT_SPECIAL_PLAN_H

#include "special_source.h"

namespace clport::runtime
{

class SpecialPlan
{
public:
    static constexpr size_t MOST_BUILDS = 4;
    // A block shape is hot after both.
    static constexpr unsigned HOT_LAUNCHES = 4;
    static constexpr double HOT_THREADS = 1 << 24;

    // The `scalars` are those that could become constants. With `is_eager` every launch is hot.
    SpecialPlan(std::vector<Scalar> scalars, bool is_eager) : scalars_(std::move(scalars)), is_eager_(is_eager) {}

    // The result is a position in builds(), which may have grown.
    std::optional<size_t> note(const Block &block, void *const *arguments, double threads);
    const std::vector<Constants> &builds() const { return builds_; }

private:
    struct Shape {
        Constants steady; // what no launch with this block has changed
        unsigned launches;
        double threads;
    };

    Shape *add_shape(const Block &block, void *const *arguments);

    const std::vector<Scalar> scalars_;
    const bool is_eager_;
    std::vector<Shape> shapes_;
    std::vector<Constants> builds_;
};

} // namespace clport::runtime

#endif
