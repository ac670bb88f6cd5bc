// Splits a function of PTX into instructions. The text is a compiler's, but may hold a user's inline assembly.
#include "ptx.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace clport::runtime::ptx
{
namespace
{

constexpr size_t ABSENT = std::string::npos;
constexpr char BLANKS[] = " \t\r\n";

// Each comment becomes blanks, so positions stay.
std::string without_comments(std::string text)
{
    for (size_t at = text.find('/'); at != ABSENT; at = text.find('/', at + 1)) {
        const char second = text[at + 1];
        if (second != '/' && second != '*')
            continue;
        const size_t close = text.find(second == '/' ? "\n" : "*/", at + 2);
        const size_t count = close == ABSENT ? text.size() - at : close - at + (second == '*' ? 2 : 0);
        text.replace(at, count, count, ' ');
    }
    return text;
}

std::vector<std::string> operands_in(const std::string &text)
{
    std::vector<std::string> operands;
    int depth = 0;
    for (const char letter : text) {
        if (std::strchr(BLANKS, letter))
            continue;
        depth += !!std::strchr("{[(", letter) - !!std::strchr("}])", letter);
        if (operands.empty() || (letter == ',' && !depth))
            operands.emplace_back();
        if (letter != ',' || depth)
            operands.back() += letter;
    }
    return operands;
}

// "1 20 0, function_name $L__info_string0, inlined_at 1 36 0" loses the name, whose number says nothing.
std::string place_in(std::string directive)
{
    const size_t name = directive.find(',');
    return name == ABSENT ? directive : directive.erase(name, directive.find(',', name + 1) - name);
}

// The end of a plain load's opcode, such as ".v2.f32", and its bytes. They are 0 for any other instruction.
std::pair<std::string, size_t> loaded_type(const std::string &opcode)
{
    for (const std::string start : {"ld.const", "ld.global.nc", "ld.global"}) {
        if (opcode.rfind(start + ".", 0) != 0)
            continue;
        const std::string type = opcode.substr(start.size());
        const bool is_vector = type[1] == 'v';
        unsigned bits = 0;
        int length = 0;
        const char *scalar = type.c_str() + (is_vector ? 3 : 0);
        if (std::sscanf(scalar, ".%*1[busf]%u%n", &bits, &length) == 1 && !scalar[length])
            return {type, bits / 8 * (is_vector ? type[2] - '0' : 1)};
    }
    return {};
}

} // namespace

std::optional<long> whole_number(const std::string &text)
{
    char *end;
    const long value = std::strtol(text.c_str(), &end, 0);
    return text.empty() || *end || std::labs(value) > 1 << 20 ? std::nullopt : std::optional(value);
}

std::optional<Load> load_by(const Instruction &it)
{
    const auto [type, bytes] = loaded_type(it.opcode);
    if (!bytes || it.operands.size() != 2)
        return {};
    const std::string address = it.operands[1].substr(1, it.operands[1].size() - 2);
    const size_t plus = address.find('+');
    const auto offset = plus == ABSENT ? 0 : whole_number(address.substr(plus + 1));
    return offset ? std::optional(Load{type, bytes, address.substr(0, plus), *offset}) : std::nullopt;
}

std::vector<std::string> registers_in(const std::string &operand)
{
    std::vector<std::string> names;
    for (size_t at = operand.find('%'); at != ABSENT; at = operand.find('%', at + 1))
        names.push_back(operand.substr(at, operand.find_first_of(",|}])+", at) - at));
    return names;
}

Function function_at(const std::string &whole, size_t head)
{
    const size_t open = head == ABSENT ? ABSENT : whole.find_first_of("{;", head);
    if (open == ABSENT || whole[open] == ';')
        return {};
    // Inline assembly may have a brace at the start of a line too, so this is no more than a bound.
    const size_t bound = std::min(whole.find(".entry ", open), whole.find(".func ", open));
    const std::string text = without_comments(whole.substr(open, bound - open));
    Function function{head, 0, {}, {}};
    std::string place;
    unsigned block = 0, depth = 0;
    bool is_guarded = false;
    for (size_t at = 0; (at = text.find_first_not_of(BLANKS, at)) != ABSENT;) {
        const size_t word = std::min(text.find_first_of(" \t\r\n;", at), text.size());
        if (text[at] == '{' || text[at] == '}') {
            depth += text[at++] == '{' ? 1 : -1;
            if (!depth) {
                function.end = open + at;
                break;
            }
        } else if (!text.compare(at, word - at, ".loc")) {
            at = text.find('\n', word);
            place = place_in(text.substr(word, at - word));
        } else if (text[at] == '@' || text[word - 1] == ':') {
            block += text[word - 1] == ':';
            is_guarded = text[at] == '@';
            at = word;
        } else if (const size_t end = text.find(';', at); end == ABSENT) {
            break;
        } else {
            if (text[at] != '.') {
                function.code.push_back({open + at, open + end, text.substr(at, word - at),
                                         operands_in(text.substr(word, end - word)), place, block,
                                         std::exchange(is_guarded, false)});
                block += function.code.back().is("bra");
            }
            at = end + 1;
        }
    }
    for (size_t i = 0; i < function.code.size(); i++)
        for (const std::string &name : function.code[i].writes())
            function.writers[name].push_back(i);
    return function.end ? function : Function{};
}

std::vector<std::string> Instruction::writes() const
{
    return registers_in(operands.empty() || operands[0][0] == '[' || is("call") ? "" : operands[0]);
}

std::vector<std::string> Instruction::reads() const
{
    std::vector<std::string> names;
    for (size_t i = !writes().empty(); i < operands.size(); i++)
        for (std::string &name : registers_in(operands[i]))
            names.push_back(std::move(name));
    return names;
}

bool Instruction::is(const char *operation) const { return !opcode.compare(0, opcode.find('.'), operation); }

bool Instruction::has(const char *modifier) const
{
    return (opcode + ".").find(std::string(".") + modifier + ".") != ABSENT;
}

const Instruction *Function::only_writer(const std::string &name) const
{
    const auto found = writers.find(name);
    return found != writers.end() && found->second.size() == 1 ? &code[found->second[0]] : nullptr;
}

Function kernel_in(const std::string &text, const std::string &name)
{
    return function_at(text, text.find(".entry " + name + "("));
}

std::vector<Function> helpers_in(const std::string &text)
{
    std::vector<Function> helpers;
    for (size_t at = text.find(".func "); at != ABSENT; at = text.find(".func ", at + 1))
        if (Function function = function_at(text, at); function.end)
            helpers.push_back(std::move(function));
    return helpers;
}

std::string parameter_name(const std::string &kernel, size_t index)
{
    return kernel + "_param_" + std::to_string(index);
}

bool is_read_of(const Instruction &it, const std::string &parameter)
{
    return it.opcode == "ld.param.u64" && !it.is_guarded && it.operands.size() == 2 &&
           it.operands[1] == "[" + parameter + "]";
}

std::set<std::string> pointers_from(const Function &function, const std::string &parameter)
{
    std::set<std::string> pointers;
    const auto is_pointer = [&](const std::string &name) { return pointers.count(name); };
    for (size_t known = -1; known != pointers.size();) {
        known = pointers.size();
        for (const Instruction &it : function.code)
            if (is_read_of(it, parameter) || ((it.is("mov") || it.is("add") || it.is("selp")) &&
                                              std::any_of(it.operands.begin(), it.operands.end(), is_pointer)))
                pointers.insert(it.operands[0]);
    }
    return pointers;
}

bool takes_integer(const std::string &text, const std::string &kernel, size_t parameter)
{
    const std::string name = " " + parameter_name(kernel, parameter);
    const size_t at = text.find(name, text.find(".entry " + kernel + "("));
    const size_t declared = text.rfind(".param ", at);
    return at != ABSENT && declared != ABSENT && !text.compare(declared, 9, ".param .u");
}

} // namespace clport::runtime::ptx
