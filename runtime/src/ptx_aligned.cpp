// A variable reaches a kernel as a pointer, of which the assembler knows only the element's alignment. It joins
// neighbouring loads into one once it sees that the low bits are zero:
//
//     ld.param.u64 %rd1, [blur_param_2];     is followed by     and.b64 %rd1, %rd1, -16;
//
// It also joins neighbours whose uses lie far apart, and then runs out of registers. So it is told only of pointers
// through which the kernel loads short runs without gaps.
#include "ptx.h"

namespace clport::runtime::ptx
{
namespace
{

constexpr long SHORTEST_RUN = 16, LONGEST_RUN = 128;

// A run is what one basic block loads at offsets from one register.
bool loads_short_runs(const Function &function, const std::string &parameter)
{
    const std::set<std::string> pointers = pointers_from(function, parameter);
    std::map<std::pair<unsigned, std::string>, std::map<long, long>> runs; // bytes by offset
    for (const Instruction &it : function.code)
        if (const std::optional<Load> load = load_by(it); load && pointers.count(load->base))
            runs[{it.block, load->base}][load->offset] = load->bytes;

    bool gains = false;
    for (const auto &[place, run] : runs) {
        long bytes = 0;
        for (const auto &load : run)
            bytes += load.second;
        if (bytes > LONGEST_RUN || run.begin()->first + bytes < run.rbegin()->first + run.rbegin()->second)
            return false;
        gains |= run.size() > 1 && bytes >= SHORTEST_RUN;
    }
    return gains;
}

} // namespace

void show_alignment(std::string &text, const std::string &kernel, const std::vector<size_t> &aligned)
{
    const Function function = kernel_in(text, kernel);
    std::vector<std::string> shown;
    for (const size_t index : aligned)
        if (std::string parameter = parameter_name(kernel, index); loads_short_runs(function, parameter))
            shown.push_back(std::move(parameter));
    // From the end, so that the positions of what is left stay.
    for (auto it = function.code.rbegin(); it != function.code.rend(); ++it)
        for (const std::string &parameter : shown)
            if (is_read_of(*it, parameter))
                text.insert(it->end + 1, "\n\tand.b64 " + it->operands[0] + ", " + it->operands[0] + ", -16;");
}

} // namespace clport::runtime::ptx
