// Builds a hot kernel again, in the background, with its block's shape and its steady integer arguments as constants.
// Launches that fit use that build once it is there. It is dropped unless it rounds as the general kernel does, so no
// result depends on when it arrives. Only PTX can be read for that; CPU drivers fix the block's shape by themselves.
#include <cstdlib>
#include <cstring>

#include "c_random.h"
#include "special_builds.h"
#include "special_plan.h"

namespace clport::runtime
{
namespace
{

// For the context in which the background builds.
constexpr size_t ROOM_FOR_BUILDS = 2 * GB;

enum class Specialising { Never, InBackground, AtOnce };

Specialising specialising()
{
    static const Specialising chosen = [] {
        const char *setting = std::getenv("CLPORT_SPECIALIZE");
        const std::string word = setting ? setting : "";
        if (word != "" && word != "0" && word != "1" && word != "now")
            report("warning: CLPORT_SPECIALIZE is \"%s\", which is none of 0, 1 and now. It is taken as 1.", setting);
        if (word == "0" || binaries_folder())
            return Specialising::Never;
        if (word == "now")
            return Specialising::AtOnce;
        return threads_draw_apart() ? Specialising::InBackground : Specialising::Never;
    }();
    return chosen;
}

} // namespace

struct Specials {
    explicit Specials(const Kernel &kernel) : plan(specialising() == Specialising::AtOnce)
    {
        const std::string &text = *kernel.program->ptx;
        for (size_t i = 0; i < kernel.parameters.size(); i++)
            if (const Parameter &it = kernel.parameters[i];
                it.kind == CLPORT_PARAMETER_VALUE && it.bytes <= 8 && ptx::takes_integer(text, kernel.name, i))
                launch.scalars.push_back({i, it.bytes, 0});
    }

    SpecialPlan plan;
    Constants launch{};
    std::vector<std::shared_ptr<Special>> builds{};
};

bool prepare_specials(Kernel &kernel)
{
    if (!kernel.program->ptx || specialising() == Specialising::Never || !kernel.function || kernel.waits_for_blocks)
        return false;
    if (!kernel.specials)
        kernel.specials = std::make_shared<Specials>(kernel);
    return true;
}

Entry *special_entry(Context &context, Kernel &kernel, const Configuration &configuration, void **arguments)
{
    if (!prepare_specials(kernel))
        return nullptr;
    const Program &program = *kernel.program;
    Specials &specials = *kernel.specials;

    const dim3 grid = configuration.grid, block = configuration.block;
    specials.launch.block = {block.x, block.y, block.z};
    for (Scalar &scalar : specials.launch.scalars)
        std::memcpy(&scalar.bits, arguments[scalar.parameter], scalar.bytes);
    const auto fitting =
        specials.plan.note(specials.launch, 1.0 * grid.x * grid.y * grid.z * block.x * block.y * block.z);
    if (!fitting)
        return nullptr;
    if (*fitting == specials.builds.size()) {
        const auto &added = specials.builds.emplace_back(
            new Special{context.service.context, &context.device, program.request, program.ptx, kernel.name,
                        kernel.parameters.size(), specials.plan.builds().back()});
        if (specialising() == Specialising::AtOnce)
            build_at_once(*added);
        else if (context.memory.bytes_in_use() + ROOM_FOR_BUILDS < context.device.memory)
            build_in_background(added);
    }
    Special &special = *specials.builds[*fitting];
    return special.is_ready && !special.entry.is_refused ? &special.entry : nullptr;
}

} // namespace clport::runtime
