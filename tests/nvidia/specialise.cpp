// Specialises kernels as the runtime does, with NVIDIA's OpenCL compiler behind ./compile. Each has a pointer, a
// constant and an integer. For each it prints whether that would be tried and used, and leaves its edited PTX as
// NAME.ptx.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "../../runtime/src/compiler.h"
#include "../../runtime/src/special_source.h"

using namespace clport::runtime;

static const char SOURCE[] = R"(
__kernel void copy(__global float *x, __constant float *c, int n)
{
    if (get_global_id(0) < n)
        x[get_global_id(0)] = c[5];
}
__kernel void reduce(__global float *x, __constant float *c, int n)
{
    __local float part[256];
    const uint t = get_local_id(0);
    part[t] = x[t % n] * c[0];
    for (uint step = 1; step < get_local_size(0); step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t % (2 * step) == 0)
            part[t] += part[t + step];
    }
    x[t] = part[t];
}
__kernel void scale(__global float *x, __constant float *c, int n)
{
    for (int i = 0; i < n; i++)
        x[i] = x[i] / n + c[1];
}
__kernel void choose(__global float *x, __constant float *c, int n)
{
    float product = x[0] * x[1];
    for (int i = 2; i < n; i++)
        product = x[i] / product;
    x[0] = product + c[2];
}
)";

static std::string compiled(const std::string &source, const std::string &options)
{
    std::ofstream("kernels.cl") << source;
    if (std::system(("./compile kernels.cl '-w " + options + "' >kernels.ptx").c_str()))
        std::exit(1);
    std::stringstream text;
    text << std::ifstream("kernels.ptx").rdbuf();
    return text.str();
}

int main()
{
    const std::string general = compiled(SOURCE, "");
    for (const std::string name : {"copy", "reduce", "scale", "choose"}) {
        const std::string reference = compiled(special_source(SOURCE, name, 3, {}), "-nv-line-info");
        std::string special =
            compiled(special_source(SOURCE, name, 3, Constants{{256, 1, 1}, {{2, 4, 2}}}), "-nv-line-info");
        special = edited_ptx(special, {"", "", true, {}, {{name, {1}}}});
        std::string packed = special;
        const size_t bytes = ptx::pack_parameters(packed, {{name, {{8, 0, 4}}}})[name].bytes;
        std::ofstream(name + ".ptx") << packed;
        std::printf("%s: %s, %s, carries %zu, packs %zu\n", name.c_str(),
                    ptx::gains_from_constants(ptx::kernel_in(general, name), name, {2}) ? "tried" : "not tried",
                    ptx::rounds_alike(general, reference, special, name) ? "alike" : "differs",
                    ptx::carried_by(special, name).size(), bytes);
    }
}
