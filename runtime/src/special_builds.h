// Builds specialised kernels, at once or in the background.
#ifndef CLPORT_SPECIAL_BUILDS_H
#define CLPORT_SPECIAL_BUILDS_H

#include <atomic>

#include "program.h"
#include "special_source.h"

namespace clport::runtime
{

// It holds all that its build reads, since its program may be unloaded or built again meanwhile.
struct Special {
    cl_context context;
    const Device *device;
    std::shared_ptr<const Build> general;
    std::shared_ptr<const std::string> general_ptx;
    std::string name;
    size_t parameter_count;
    Constants constants;

    // Never set if the build fails, or would round differently.
    std::atomic<bool> is_ready{false};
    Entry entry{};
};

void build_at_once(Special &special);
void build_in_background(std::shared_ptr<Special> special);

} // namespace clport::runtime

#endif
