// Compiles source or loads a cached binary, and on NVIDIA's driver edits the binary in between.
//
// That driver checks pointer arguments in ways that CUDA does not: it ignores null and keeps the previous value, and
// refuses any address outside a buffer. Its binaries are PTX text, where only an annotation tells a pointer parameter
// from an integer:
//
//     .param .u64 .ptr .global .align 4 scale_param_0     becomes     .param .u64 scale_param_0
//
// Without it the code is the same and any 64 bits can be passed, while the source still shows pointers.
#include "compiler.h"

#include <algorithm>

#include "c_random.h"
#include "cache.h"

namespace clport::runtime
{
namespace
{

constexpr size_t NOWHERE = std::string::npos;

void erase_pointer_annotations(std::string &ptx)
{
    const std::string annotation = ".ptr .global .align ";
    for (size_t at = ptx.find(annotation); at != NOWHERE; at = ptx.find(annotation, at))
        ptx.erase(at, ptx.find_first_not_of("0123456789", at + annotation.size()) - at);
}

void replace_each(std::string &ptx, const std::string &old, const std::string &replacement)
{
    for (size_t at = ptx.find(old); at != NOWHERE; at = ptx.find(old, at + replacement.size()))
        ptx.replace(at, old.size(), replacement);
}

// What --use_fast_math makes of division and square roots. The blank and tab are the compiler's, and not inline PTX's.
void approximate_as_nvcc(std::string &ptx)
{
    replace_each(ptx, "div.full.ftz.f32 \t", "div.approx.ftz.f32 \t");
    replace_each(ptx, "sqrt.approx.f32 \t", "sqrt.approx.ftz.f32 \t");
}

// The driver adds to each block's index an offset, for launches that it has to split. No grid that CUDA allows is one.
void erase_block_offsets(std::string &ptx)
{
    for (const char *offset : {"%envreg0;", "%envreg1;", "%envreg2;"})
        replace_each(ptx, offset, "0;");
}

// OpenCL C has no __launch_bounds__, but PTX has the directives that it stands for.
void insert_bounds(std::string &ptx, const std::string &kernel, const std::string &directives)
{
    const size_t entry = ptx.find(".entry " + kernel + "("), body = ptx.find('{', entry);
    if (body != NOWHERE && ptx.substr(entry, body - entry).find("ntid ") == NOWHERE)
        ptx.insert(body, directives);
}

// Makes instructions of the comments that clport/images.clh leaves, and gives each kernel the images and samplers that
// they name. Fails if one is in a function that has not been inlined, since that cannot see a kernel's parameters.
bool add_images(std::string &ptx)
{
    const std::string opening = "/*clport ", closing = " clport*/", image = "clport_image_",
                      sampler = "clport_sampler_";
    for (size_t first = ptx.find(opening); first != NOWHERE; first = ptx.find(opening, first)) {
        const size_t entry = ptx.rfind(".entry ", first), end = ptx.find("\n}\n", first);
        if (entry == NOWHERE || ptx.find("\n}\n", entry) < first)
            return false;
        std::string kernel = ptx.substr(entry, end - entry), added;
        for (const std::string &mark : {opening, closing})
            for (size_t at = kernel.find(mark); at != NOWHERE; at = kernel.find(mark, at))
                kernel.replace(at, mark.size(), mark.size(), ' ');
        // The driver binds these by their names, which must differ from kernel to kernel.
        const std::string name = kernel.substr(0, kernel.find('(')).substr(sizeof ".entry");
        int last = 0;
        for (const std::string &slot : {image, sampler})
            for (size_t at = kernel.find(slot); at != NOWHERE; at = kernel.find(slot, at + name.size() + 2)) {
                last = std::max(last, std::atoi(&kernel[at + slot.size()]));
                kernel.insert(at, name + "_");
            }
        for (int slot = 0; slot <= last; slot++)
            added += formatted(",\n.param .texref %s_%s%d,\n.param .samplerref %s_%s%d", name.c_str(), image.c_str(),
                               slot, name.c_str(), sampler.c_str(), slot);
        ptx.replace(entry, end - entry, kernel.insert(kernel.find("\n)"), added));
    }
    return true;
}

Built finish(cl_program created, cl_int status, const Device &device, const std::string &options)
{
    const DriverRandom random;
    ClProgram program(created);
    if (status == CL_SUCCESS)
        status = clBuildProgram(program, 1, &device.id, options.c_str(), nullptr, nullptr);
    if (status == CL_SUCCESS)
        return {std::move(program), {}};
    std::string log = created ? query_text(clGetProgramBuildInfo, created, device.id, CL_PROGRAM_BUILD_LOG) : "";
    log.erase(log.find_last_not_of(" \n") + 1);
    return {ClProgram(), log.empty() ? formatted("(OpenCL error %d, and no log)", status) : log};
}

std::string cache_key(const Device &device, const Build &wanted)
{
    std::string key = formatted("program 3\n%s\n%s\n%d\n%s", device.identity.c_str(), wanted.options.c_str(),
                                wanted.integer_pointers, wanted.source.c_str());
    for (const auto &[kernel, directives] : wanted.bounds)
        key += "\n" + kernel + directives;
    for (const auto &[kernel, parameters] : wanted.known_parameters)
        for (const size_t parameter : parameters)
            key += formatted("\n%s %zu", kernel.c_str(), parameter);
    for (const auto &[kernel, parameters] : wanted.aligned_parameters)
        for (const size_t parameter : parameters)
            key += formatted("\n%s aligned %zu", kernel.c_str(), parameter);
    return key;
}

} // namespace

Built build_from_binary(cl_context context, const Device &device, const std::string &binary, const std::string &options)
{
    const size_t bytes = binary.size();
    const auto *data = reinterpret_cast<const unsigned char *>(binary.data());
    cl_int status;
    const cl_program program = clCreateProgramWithBinary(context, 1, &device.id, &bytes, &data, nullptr, &status);
    return finish(program, status, device, options);
}

std::string binary_of(cl_program program)
{
    size_t bytes = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr) != CL_SUCCESS)
        return {};
    std::string binary(bytes, '\0');
    char *data = binary.data();
    if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data, &data, nullptr) != CL_SUCCESS)
        return {};
    return binary;
}

Built compile_source(cl_context context, const Device &device, const std::string &source, const std::string &options)
{
    const char *text = source.c_str();
    cl_int status;
    const cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, &status);
    return finish(program, status, device, options);
}

Built build_from_source(cl_context context, const Device &device, const std::string &source, const std::string &options)
{
    const Prebuilt prebuilt = binaries_folder() ? find_prebuilt(source, options) : Prebuilt{};
    if (!prebuilt.binary)
        return compile_source(context, device, source, options);
    Built built = build_from_binary(context, device, *prebuilt.binary, options);
    if (!built.program)
        built.log = formatted("%s is no binary for this device. Make it again, or delete it. %s", prebuilt.path.c_str(),
                              built.log.c_str());
    return built;
}

std::string edited_ptx(std::string text, const Build &wanted)
{
    erase_pointer_annotations(text);
    erase_block_offsets(text);
    if (wanted.options.find("-DCLPORT_FAST_MATH") != NOWHERE)
        approximate_as_nvcc(text);
    for (const auto &[kernel, directives] : wanted.bounds)
        insert_bounds(text, kernel, directives);
    ptx::hoist_shared_addresses(text);
    for (const auto &[kernel, parameters] : wanted.known_parameters)
        ptx::carry_loads(text, kernel, parameters);
    // Last, since the edits above follow only registers that are written once.
    for (const auto &[kernel, parameters] : wanted.aligned_parameters)
        ptx::show_alignment(text, kernel, parameters);
    return text;
}

std::string cached_binary(const Device &device, const Build &wanted)
{
    return binaries_folder() ? "" : cache_load(cache_key(device, wanted));
}

Built load(cl_context context, const Device &device, std::string binary, const Build &wanted)
{
    if (!wanted.integer_pointers)
        return build_from_binary(context, device, binary, wanted.options);
    std::string packed = binary;
    std::map<std::string, ptx::Packing> packings = ptx::pack_parameters(packed, wanted.parameter_sizes);
    Built built = build_from_binary(context, device, packed, wanted.options);
    built.ptx = std::move(binary);
    built.packings = std::move(packings);
    return built;
}

Built build(cl_context context, const Device &device, const Build &wanted)
{
    if (const std::string cached = cached_binary(device, wanted); !cached.empty()) {
        Built built = load(context, device, cached, wanted);
        if (built.program)
            return built;
    }

    Built built = build_from_source(context, device, wanted.source, wanted.options);
    if (!built.program)
        return built;
    std::string binary = binary_of(built.program);
    if (wanted.integer_pointers) {
        if (!add_images(binary)) {
            built = build_from_source(context, device, wanted.source, wanted.options + " -DCLPORT_NO_IMAGES");
            if (!built.program)
                return built;
            binary = binary_of(built.program);
        }
        binary = edited_ptx(std::move(binary), wanted);
        built = load(context, device, binary, wanted);
    }
    if (built.program && !binary.empty() && !binaries_folder())
        cache_store(cache_key(device, wanted), binary);
    return built;
}

unsigned image_parameters(const std::string &ptx, const char *kernel)
{
    const size_t entry = ptx.find(formatted(".entry %s(", kernel)), end = ptx.find(')', entry);
    unsigned count = 0;
    for (size_t at = entry; (at = ptx.find("ref ", at)) < end; at++)
        count++;
    return count;
}

ClKernel create_kernel(cl_program program, const char *name)
{
    return ClKernel(clCreateKernel(program, name, nullptr));
}

} // namespace clport::runtime
