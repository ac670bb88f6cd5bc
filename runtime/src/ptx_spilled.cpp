// An argument beyond OpenCL's 1 KB reaches its kernel as a pointer to a copy, and making that copy costs as much as a
// launch. NVIDIA's driver takes more, so where a kernel only loads through the pointer, it gets the bytes themselves:
//
//     .param .u64 sum_param_0                            .param .align 16 .b8 sum_param_0[4000]
//     ld.param.u64 %rd1, [sum_param_0];      become      mov.b64 %rd1, sum_param_0;
//     ld.global.f32 %f1, [%rd1+8];                       ld.param.f32 %f1, [%rd1+8];
#include <algorithm>

#include "lexemes.h"
#include "ptx.h"
#include "support.h"

namespace clport::runtime::ptx
{
namespace
{

constexpr size_t ALIGNMENT = 16;

struct Replacement {
    size_t bytes;
    std::string text;
};
using Replacements = std::map<size_t, Replacement>; // by position

// Whether each instruction that has to do with the parameter's `pointers` makes another of them, or loads through one.
bool replace_uses(const Function &function, const std::string &name, Replacements &replacements)
{
    const std::set<std::string> pointers = pointers_from(function, name);
    const auto is_pointer = [&](const std::string &it) { return pointers.count(it); };
    const auto count_in = [&](const std::vector<std::string> &names) {
        return std::count_if(names.begin(), names.end(), is_pointer);
    };
    const auto has_name = [&](const std::string &it) {
        return it.find(name) != it.npos && !is_word(it[it.find(name) + name.size()]);
    };
    for (const Instruction &it : function.code) {
        const auto read = count_in(it.reads()), written = count_in(it.writes());
        const std::optional<Load> load = load_by(it);
        const bool is_step = written == 1 && is_pointer(it.operands[0]) && read == count_in(it.operands) - 1 &&
                             (it.is("selp") ? read == 2 : read == 1 && (it.is("mov") || it.opcode == "add.s64"));
        if (is_read_of(it, name))
            replacements[it.start] = {it.end - it.start, "mov.b64 " + it.operands[0] + ", " + name};
        else if (load && load->bytes <= ALIGNMENT && is_pointer(load->base) && !written)
            replacements[it.start] = {it.opcode.size(), "ld.param" + load->type};
        else if (((read || written) && !is_step) || std::any_of(it.operands.begin(), it.operands.end(), has_name))
            return false;
    }
    return true;
}

} // namespace

bool pass_by_value(std::string &text, const std::string &kernel, const std::map<size_t, size_t> &spills)
{
    const Function function = kernel_in(text, kernel);
    Replacements replacements;
    for (const auto &[index, bytes] : spills) {
        const std::string name = parameter_name(kernel, index);
        const size_t at = text.find(" " + name, function.start), end = at + 1 + name.size();
        const size_t type = text.rfind(" .u64 ", at);
        if (at >= function.end || type == text.npos || text.find_first_not_of(' ', type + 5) != at + 1 ||
            is_word(text[end]) || !replace_uses(function, name, replacements))
            return false;
        replacements[type] = {end - type, formatted(" .align %zu .b8 %s[%zu]", ALIGNMENT, name.c_str(), bytes)};
    }
    for (auto it = replacements.rbegin(); it != replacements.rend(); ++it)
        text.replace(it->first, it->second.bytes, it->second.text);
    return true;
}

} // namespace clport::runtime::ptx
