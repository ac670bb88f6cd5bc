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

std::vector<Scalar> scalars_of(const Kernel &kernel)
{
    std::vector<Scalar> scalars;
    for (size_t i = 0; i < kernel.parameters.size(); i++)
        if (const Parameter &it = kernel.parameters[i]; it.kind == CLPORT_PARAMETER_VALUE && it.bytes <= 8 &&
                                                        ptx::takes_integer(*kernel.program->ptx, kernel.name, i))
            scalars.push_back({i, it.bytes, 0});
    return scalars;
}

std::shared_ptr<Special> start_special(Context &context, const Kernel &kernel, const Constants &constants)
{
    const Program &program = *kernel.program;
    std::shared_ptr<Special> special(new Special{context.service.context, &context.device, program.request, program.ptx,
                                                 kernel.name, kernel.parameters.size(), constants});
    if (specialising() == Specialising::AtOnce)
        build_at_once(*special);
    else if (context.memory.bytes_in_use() + ROOM_FOR_BUILDS < context.device.memory)
        build_in_background(special);
    return special;
}

} // namespace

struct Specials {
    SpecialPlan plan;
    std::vector<std::shared_ptr<Special>> builds{};
};

bool prepare_specials(Kernel &kernel)
{
    if (!kernel.program->ptx || specialising() == Specialising::Never || !kernel.function || kernel.waits_for_blocks)
        return false;
    if (!kernel.specials)
        kernel.specials.reset(new Specials{{scalars_of(kernel), specialising() == Specialising::AtOnce}});
    return true;
}

Entry *special_entry(Context &context, Kernel &kernel, dim3 block, void **arguments, double threads)
{
    if (!kernel.specials && !prepare_specials(kernel))
        return nullptr;
    auto &[plan, builds] = *kernel.specials;
    const auto fitting = plan.note({block.x, block.y, block.z}, arguments, threads);
    if (!fitting)
        return nullptr;
    if (*fitting == builds.size())
        builds.push_back(start_special(context, kernel, plan.builds().back()));
    Special &special = *builds[*fitting];
    return special.is_ready && !special.entry.is_refused ? &special.entry : nullptr;
}

} // namespace clport::runtime
