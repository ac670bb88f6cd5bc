// clport-oclcc OUTPUT INPUT OPTIONS [--gpu|--cpu]: builds OpenCL source for a device, shows what the driver says, and
// writes the binary. `swan-oclcc` reads the user's command line and calls this.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

#include "../src/compiler.h"

using namespace clport::runtime;

namespace
{

const Device &device_for(const char *kind)
{
    if (!kind)
        return chosen_device();
    const bool wants_gpu = std::strcmp(kind, "--gpu") == 0;
    for (const Device &device : all_devices())
        if (wants_gpu ? device.gpu : device.cpu)
            return device;
    fail(cudaErrorNoDevice, "there is no OpenCL %s.\n  `clport devices` lists what there is.",
         wants_gpu ? "GPU" : "CPU");
}

void compile(const char *output, const char *input, const std::string &extra_options, const Device &device)
{
    std::ostringstream text;
    text << std::ifstream(input, std::ios::binary).rdbuf();
    const std::string source = formatted("#line 1 \"%s\"\n", input) + text.str();
    const std::string options = options_named_in(text.str()) + " " + extra_options;

    cl_int status;
    const ClContext context(clCreateContext(nullptr, 1, &device.id, nullptr, nullptr, &status));
    check(status, "clCreateContext");
    const Built built = compile_source(context, device, source, options);
    if (!built.program)
        fail(cudaErrorInvalidKernelImage, "the driver of %s cannot build %s:\n%s", device.name.c_str(), input,
             built.log.c_str());
    const std::string log =
        query_text(clGetProgramBuildInfo, cl_program{built.program}, device.id, CL_PROGRAM_BUILD_LOG);
    if (log.find_first_not_of(" \n") != log.npos)
        std::fprintf(stderr, "%s\n", log.c_str());
    const std::string binary = binary_of(built.program);
    if (binary.empty())
        fail(cudaErrorNotSupported, "the driver of %s gives no binary", device.name.c_str());
    if (!(std::ofstream(output, std::ios::binary) << binary << std::flush))
        fail(cudaErrorUnknown, "cannot write %s: %s", output, std::strerror(errno));
    std::fprintf(stderr, "Built %s for %s.\n", input, device.name.c_str());
}

} // namespace

int main(int count, char **words)
{
    return count < 4 || guarded([&] { compile(words[1], words[2], words[3], device_for(words[4])); }) != cudaSuccess;
}
