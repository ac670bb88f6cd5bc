// NVIDIA's OpenCL compiler gives shared memory 64-bit addresses, where nvcc's have 32. The assembler narrows them, but
// only after their sums have made a short conditional block look too long to run under a predicate. So those sums move
// before the branch:
//
//     @%p1 bra SKIP;                             add.s64 %rd3, %rd1, %rd2;
//     add.s64 %rd3, %rd1, %rd2;      becomes     @%p1 bra SKIP;
//     ld.shared.u32 %r1, [%rd3];                 ld.shared.u32 %r1, [%rd3];
#include <algorithm>

#include "ptx.h"

namespace clport::runtime::ptx
{
namespace
{

constexpr size_t LONGEST_BLOCK = 16;

// Whether the instruction at `at` only gives addresses of shared memory to the rest of the block from `first` to
// `last`.
bool can_hoist(const Function &function, const std::map<std::string, size_t> &reads, size_t at, size_t first,
               size_t last)
{
    const Instruction &sum = function.code[at];
    if (sum.opcode != "add.s64" || sum.is_guarded || sum.operands.size() != 3 || !function.only_writer(sum.operands[0]))
        return false;
    for (const std::string &source : {sum.operands[1], sum.operands[2]})
        if (const auto found = function.writers.find(source); found != function.writers.end())
            if (std::any_of(found->second.begin(), found->second.end(),
                            [&](size_t i) { return first <= i && i <= at; }))
                return false;
    size_t uses = 0;
    for (size_t i = at + 1; i < last; i++)
        for (const std::string &operand : function.code[i].operands)
            uses += function.code[i].has("shared") && operand[0] == '[' &&
                    registers_in(operand) == std::vector{sum.operands[0]};
    return uses && uses == reads.at(sum.operands[0]);
}

void hoist_in(std::string &text, const Function &function)
{
    const std::vector<Instruction> &code = function.code;
    std::map<std::string, size_t> reads;
    for (const Instruction &it : code)
        for (const std::string &name : it.reads())
            reads[name]++;

    // From the end, so that the positions of what is left stay. A block that starts with a label has a later number.
    for (size_t branch = code.size(); branch-- > 0;) {
        size_t last = branch + 1;
        if (!code[branch].is("bra") || !code[branch].is_guarded)
            continue;
        while (last < code.size() && code[last].block == code[branch].block + 1)
            last++;
        std::string moved;
        for (size_t at = branch + 1; at < last && last - branch <= LONGEST_BLOCK; at++) {
            if (!can_hoist(function, reads, at, branch + 1, last))
                continue;
            const size_t length = code[at].end + 1 - code[at].start;
            moved += text.substr(code[at].start, length) + "\n\t";
            text.replace(code[at].start, length, length, ' ');
        }
        text.insert(text.rfind('@', code[branch].start), moved);
    }
}

} // namespace

void hoist_shared_addresses(std::string &text)
{
    for (size_t at = text.find(".entry "); at != text.npos; at = text.find(".entry ", at + 1))
        hoist_in(text, function_at(text, at));
}

} // namespace clport::runtime::ptx
