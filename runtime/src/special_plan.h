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

    // With `is_eager` every launch is hot.
    explicit SpecialPlan(bool is_eager) : is_eager_(is_eager) {}

    // `launch` has the same parameters each time. The result is a position in builds(), which may have grown.
    std::optional<size_t> note(const Constants &launch, double threads);
    const std::vector<Constants> &builds() const { return builds_; }

private:
    struct Shape {
        Constants steady; // what no launch with this block has changed
        unsigned launches;
        double threads;
    };

    const bool is_eager_;
    std::vector<Shape> shapes_;
    std::vector<Constants> builds_;
};

} // namespace clport::runtime

#endif
