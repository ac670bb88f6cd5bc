// NVIDIA's driver spends time on each parameter in every launch, so those that are only bytes become one, the first:
//
//     .param .u64 scale_param_0,                                  .param .align 8 .b8 scale_packed[12]
//     .param .u32 scale_param_1                     become
//     ld.param.u32 %r1, [scale_param_1];                          ld.param.u32 %r1, [scale_packed+8];
#include <algorithm>
#include <cstdio>
#include <sstream>

#include "lexemes.h"
#include "ptx.h"
#include "support.h"

namespace clport::runtime::ptx
{
namespace
{

constexpr size_t MOST_ALIGNMENT = 16;
// Of all parameters, in every version of PTX.
constexpr size_t MOST_BYTES = 4352;

struct Declaration {
    std::string text, name;
    size_t bytes = 0, alignment = 0; // both 0 for one that is more than bytes to the driver
};

// Knows `.param .u32 NAME` and `.param .align 4 .b8 NAME[12]`.
Declaration declaration_in(const std::string &text)
{
    size_t bits = 0, alignment = 0, count = 0;
    int start = 0, end = 0, rest = 0;
    if (std::sscanf(text.c_str(), " .param .align %zu .b8 %n%*[^[ ]%n[%zu] %n", &alignment, &start, &end, &count,
                    &rest) == 2 &&
        size_t(rest) == text.size() && count && alignment && alignment <= MOST_ALIGNMENT)
        return {text, text.substr(start, end - start), count, alignment};
    rest = 0;
    if (std::sscanf(text.c_str(), " .param .%*1[busf]%zu %n%*[^[ \n]%n %n", &bits, &start, &end, &rest) == 1 &&
        size_t(rest) == text.size() && bits >= 8)
        return {text, text.substr(start, end - start), bits / 8, bits / 8};
    return {text, ""};
}

// The names of a kernel's parameters all start with its own.
std::string renamed(const std::string &body, const std::string &kernel, const std::map<std::string, std::string> &names)
{
    std::string text;
    size_t copied = 0;
    for (size_t at = body.find(kernel); at != body.npos;) {
        const size_t end = at + lexeme(&body[at]);
        if (const auto found = names.find(body.substr(at, end - at)); found != names.end() && !is_word(body[at - 1])) {
            text.append(body, copied, at - copied).append(found->second);
            copied = end;
        }
        at = body.find(kernel, end);
    }
    return text.append(body, copied);
}

// `text` starts with the kernel's head.
Packing pack(std::string &text, const std::string &kernel, const std::vector<size_t> &sizes)
{
    const size_t start = text.find('(') + 1, close = text.find(')');
    std::istringstream list(text.substr(start, close - start));
    Packing packing;
    std::map<std::string, std::string> names;
    std::string others;
    size_t alignment = 1, next_index = 1, own = 0;
    for (std::string piece; std::getline(list, piece, ',');) {
        const Declaration it = declaration_in(piece);
        // Where the host code disagrees, the launch reports it.
        if (piece.find(kernel + "_carries_") == piece.npos && (own == sizes.size() || sizes[own++] != it.bytes))
            return {};
        if (!it.bytes) {
            packing.slots.push_back({next_index++, 0, 0});
            others += "," + it.text;
            continue;
        }
        const size_t offset = round_up(packing.bytes, it.alignment);
        packing.slots.push_back({0, offset, it.bytes});
        packing.bytes = offset + it.bytes;
        alignment = std::max(alignment, it.alignment);
        names[it.name] = formatted("%s_packed+%zu", kernel.c_str(), offset);
    }
    if (close == text.npos || own != sizes.size() || names.empty())
        return {};
    text = text.substr(0, start) +
           formatted("\n\t.param .align %zu .b8 %s_packed[%zu]", alignment, kernel.c_str(), packing.bytes) + others +
           "\n" + renamed(text.substr(close), kernel, names);
    return packing;
}

Packing pack_with_spills(std::string &text, const std::string &kernel, Sizes sizes)
{
    std::string edited = text;
    if (!pass_by_value(edited, kernel, sizes.spills))
        return {};
    for (const auto &[index, bytes] : sizes.spills)
        sizes.parameters[index] = bytes;
    Packing packing = pack(edited, kernel, sizes.parameters);
    const auto others = std::count(sizes.parameters.begin(), sizes.parameters.end(), 0);
    if (!packing.bytes || round_up(packing.bytes, MOST_ALIGNMENT) + 8 * others > MOST_BYTES)
        return {};
    packing.holds_spills = true;
    text = std::move(edited);
    return packing;
}

} // namespace

std::map<std::string, Packing> pack_parameters(std::string &text, const std::map<std::string, Sizes> &sizes)
{
    const std::string mark = ".entry ";
    std::map<std::string, Packing> packings;
    std::string packed;
    size_t copied = 0;
    for (size_t next = text.find(mark); next != text.npos;) {
        const size_t head = next, name = head + mark.size(), open = text.find('(', name);
        next = text.find(mark, name);
        const auto wanted = open < next ? sizes.find(text.substr(name, open - name)) : sizes.end();
        if (wanted == sizes.end())
            continue;
        const auto &[kernel, own] = *wanted;
        std::string part = text.substr(head, next - head);
        Packing packing = own.spills.empty() ? Packing{} : pack_with_spills(part, kernel, own);
        if (!packing.bytes)
            packing = pack(part, kernel, own.parameters);
        if (packing.bytes)
            packings[kernel] = std::move(packing);
        packed.append(text, copied, head - copied).append(part);
        copied = std::min(next, text.size());
    }
    text = std::move(packed.append(text, copied));
    return packings;
}

} // namespace clport::runtime::ptx
