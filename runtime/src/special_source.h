// The source of one kernel with some of what its launches pass written in as constants.
#ifndef CLPORT_SPECIAL_SOURCE_H
#define CLPORT_SPECIAL_SOURCE_H

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace clport::runtime
{

struct Scalar {
    size_t parameter, bytes;
    unsigned long long bits;
};

using Block = std::array<unsigned, 3>;

struct Constants {
    Block block;
    std::vector<Scalar> scalars;
};

// The other kernels are emptied, to shorten the build. Without `constants` that is all. Every line keeps its number.
std::string special_source(const std::string &source, const std::string &kernel, size_t parameter_count,
                           const std::optional<Constants> &constants);

} // namespace clport::runtime

#endif
