// Builds OpenCL programs, through the cache on disk.
#ifndef CLPORT_COMPILER_H
#define CLPORT_COMPILER_H

#include <map>
#include <optional>

#include "device.h"
#include "ptx.h"

namespace clport::runtime
{

struct Build {
    std::string source, options;
    // Makes the kernels take each __global pointer as a 64-bit integer. For NVIDIA's driver only.
    bool integer_pointers = false;
    // For each kernel, the directives of PTX that limit its registers. Honoured along with integer_pointers.
    std::map<std::string, std::string> bounds{};
    // For each kernel, the parameters that point at bytes which the host knows. Likewise.
    std::map<std::string, std::vector<size_t>> known_parameters{};
    // For each kernel, the parameters that point at the start of an allocation. Likewise.
    std::map<std::string, std::vector<size_t>> aligned_parameters{};
    // For each kernel whose parameters may be packed, their sizes. Likewise.
    std::map<std::string, ptx::Sizes> parameter_sizes{};
};

struct Built {
    ClProgram program; // null if the build failed
    std::string log;
    // With integer_pointers: the PTX before its parameters were packed, and where they went.
    std::string ptx{};
    std::map<std::string, ptx::Packing> packings{};
};

Built build(cl_context context, const Device &device, const Build &wanted);

// What build() makes of the driver's PTX, apart from adding images.
std::string edited_ptx(std::string text, const Build &wanted);
// What an earlier build() has left in the cache, if anything.
std::string cached_binary(const Device &device, const Build &wanted);
// Makes a program of that.
Built load(cl_context context, const Device &device, std::string binary, const Build &wanted);
Built build_from_binary(cl_context context, const Device &device, const std::string &binary,
                        const std::string &options);

// Ignores the cache, since only a program built from source can describe its kernels' parameters.
Built build_from_source(cl_context context, const Device &device, const std::string &source,
                        const std::string &options);

// The same without a look at CLPORT_BINARIES.
Built compile_source(cl_context context, const Device &device, const std::string &source, const std::string &options);

// Empty if the driver gives none.
std::string binary_of(cl_program program);

// How many parameters the build has added to a kernel's own, for clport/images.clh.
unsigned image_parameters(const std::string &ptx, const char *kernel);

// Null if there is no such kernel.
ClKernel create_kernel(cl_program program, const char *name);

// binaries.cpp
// CLPORT_BINARIES, or null.
const char *binaries_folder();

struct Prebuilt {
    std::string path;
    std::optional<std::string> binary;
};
Prebuilt find_prebuilt(const std::string &source, const std::string &options);
// Those that find_prebuilt has put in the first line of a source, or none.
std::string options_named_in(const std::string &text);

} // namespace clport::runtime

#endif
