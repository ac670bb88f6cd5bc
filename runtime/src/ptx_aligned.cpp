// A variable reaches a kernel as a pointer, of which the assembler knows only the element's alignment. It joins
// neighbouring loads into one once it sees that the low bits are zero:
//
//     ld.param.u64 %rd1, [blur_param_2];     is followed by     and.b64 %rd1, %rd1, -16;
#include <set>

#include "ptx.h"

namespace clport::runtime::ptx
{

void show_alignment(std::string &text, const std::string &kernel, const std::vector<size_t> &aligned)
{
    std::set<std::string> names;
    for (const size_t parameter : aligned)
        names.insert("[" + kernel + "_param_" + std::to_string(parameter) + "]");
    const Function function = kernel_in(text, kernel);
    // From the end, so that the positions of what is left stay.
    for (auto it = function.code.rbegin(); it != function.code.rend(); ++it)
        if (it->opcode == "ld.param.u64" && !it->is_guarded && it->operands.size() == 2 && names.count(it->operands[1]))
            text.insert(it->end + 1, "\n\tand.b64 " + it->operands[0] + ", " + it->operands[0] + ", -16;");
}

} // namespace clport::runtime::ptx
