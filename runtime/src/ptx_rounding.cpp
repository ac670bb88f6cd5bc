// Decides whether constants have changed how a kernel rounds.
//
// A compiler that knows more may fuse another product into a sum, divide by multiplying, or work out a value itself,
// each with other last bits. So every floating-point instruction is described by its place in the source, its opcode,
// and all that decides whether the assembler will fuse it. Unrolling only repeats descriptions. The two kernels must
// have the same set of them, and the specialised one no floating-point constant of its own.
#include <algorithm>
#include <set>

#include "ptx.h"

namespace clport::runtime::ptx
{
namespace
{

bool is_real(const Instruction &it)
{
    return it.opcode.find(".f") != it.opcode.npos || it.opcode.find(".bf16") != it.opcode.npos;
}

bool rounds(const Instruction &it)
{
    const char *const operations[] = {"add",  "sub",   "mul", "fma", "mad", "div", "rcp",
                                      "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh"};
    return is_real(it) &&
           std::any_of(std::begin(operations), std::end(operations), [&](const char *name) { return it.is(name); });
}

// One that names no rounding is the assembler's to fuse.
bool is_open(const Instruction &it)
{
    return is_real(it) && !it.has("rn") && !it.has("rz") && !it.has("rm") && !it.has("rp");
}
bool is_open_sum(const Instruction &it) { return (it.is("add") || it.is("sub")) && is_open(it); }
bool is_open_product(const Instruction &it) { return it.is("mul") && is_open(it); }
bool passes_on(const Instruction &it) { return (it.is("mov") || it.is("neg")) && it.operands.size() == 2; }

// The instruction that makes a register's value, behind any moves. Null if several may.
const Instruction *maker_of(const Function &function, const std::string &name)
{
    const Instruction *maker = function.only_writer(name);
    for (int steps = 0; steps < 8 && maker && passes_on(*maker) && maker->operands[1][0] == '%'; steps++)
        maker = function.only_writer(maker->operands[1]);
    return maker;
}

bool is_literal(const Function &function, const std::string &operand)
{
    const Instruction *maker = maker_of(function, operand);
    return operand[0] == '0' || (maker && passes_on(*maker) && maker->operands[1][0] == '0');
}

std::vector<std::string> describe(const Function &function, bool with_places)
{
    // How each open product is used: by how many open sums, and whether by anything else.
    std::map<const Instruction *, std::pair<int, bool>> uses;
    for (const Instruction &user : function.code) {
        if (passes_on(user) && function.only_writer(user.operands[0]))
            continue;
        for (const std::string &name : user.reads())
            if (auto &[sums, others] = uses[maker_of(function, name)]; is_open_sum(user))
                sums++;
            else
                others = true;
    }

    std::vector<std::string> all;
    for (const Instruction &it : function.code) {
        if (!rounds(it))
            continue;
        std::string text = (with_places ? it.place : "") + " " + it.opcode;
        for (size_t i = 1; i < it.operands.size(); i++) {
            const Instruction *maker = maker_of(function, it.operands[i]);
            if (is_open_sum(it) && maker && is_open_product(*maker))
                text += " " + std::to_string(i) + (maker->block == it.block ? " near product " : " far product ") +
                        std::to_string(uses[maker].first) + (uses[maker].second ? " shared" : "");
            // The assembler works these out too, and not as the device would.
            if ((it.has("approx") || it.has("full")) && is_literal(function, it.operands[i]))
                text += " " + std::to_string(i) + " literal";
        }
        all.push_back(text);
    }
    std::sort(all.begin(), all.end());
    return all;
}

struct Arithmetic {
    std::set<std::string> instructions, constants;
};

Arithmetic arithmetic_of(const std::string &text, const std::string &kernel)
{
    std::vector<Function> functions = helpers_in(text);
    functions.push_back(kernel_in(text, kernel));
    Arithmetic found;
    for (const Function &function : functions) {
        for (std::string &description : describe(function, true))
            found.instructions.insert(std::move(description));
        for (const Instruction &it : function.code)
            for (const std::string &operand : it.operands)
                if (operand.rfind("0f", 0) == 0 || operand.rfind("0d", 0) == 0)
                    found.constants.insert(operand);
    }
    return found;
}

} // namespace

bool rounds_alike(const std::string &general, const std::string &reference, const std::string &special,
                  const std::string &kernel)
{
    const Function used = kernel_in(general, kernel), rebuilt = kernel_in(reference, kernel);
    if (!used.end || !rebuilt.end || !kernel_in(special, kernel).end ||
        describe(used, false) != describe(rebuilt, false))
        return false;
    const Arithmetic before = arithmetic_of(reference, kernel), after = arithmetic_of(special, kernel);
    return before.instructions == after.instructions && std::includes(before.constants.begin(), before.constants.end(),
                                                                      after.constants.begin(), after.constants.end());
}

} // namespace clport::runtime::ptx
