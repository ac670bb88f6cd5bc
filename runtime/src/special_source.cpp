// A kernel stays the one that was written, so that it keeps its attributes and what `restrict` says of its parameters.
// Its body starts by overwriting them, and a macro gives the block's shape:
//
//     __kernel void scale(__global float *x, const int n) { *(uint *)&n = 1024ul; ...
//
// The text has not been preprocessed. A head that is not plain to read is left alone, which only costs speed.
#include "special_source.h"

#include <cctype>
#include <map>

#include "lexemes.h"
#include "support.h"

namespace clport::runtime
{
namespace
{

// Steps through words and single signs, past comments and literals.
class SourceReader
{
public:
    explicit SourceReader(const std::string &text) : text_(text) {}

    size_t position() const { return at_; }

    // Empty at the end.
    std::string next()
    {
        while (at_ < text_.size()) {
            const std::string token = text_.substr(at_, lexeme(&text_[at_]));
            at_ += token.size();
            const bool is_comment = token[0] == '/' && token.size() > 1;
            if (!is_comment && token[0] != '"' && token[0] != '\'' &&
                !std::isspace(static_cast<unsigned char>(token[0])))
                return token;
        }
        return {};
    }

private:
    const std::string &text_;
    size_t at_ = 0;
};

struct KernelHead {
    std::string name;
    std::vector<std::string> parameters; // the last token of each
};

// Reads from after `__kernel` to after the brace that opens the body.
std::optional<KernelHead> read_head(SourceReader &reader)
{
    KernelHead head;
    std::string last, before;
    for (int depth = 0;; before = last) {
        last = reader.next();
        if (last.empty() || last == "#" || last[0] == '\\' || last == ";")
            return {};
        if (last == "{")
            return before == ")" && !depth ? std::optional(head) : std::nullopt;
        // Attributes come before the name, so the last list is the parameters'.
        if (last == "(" && !depth++)
            head = {before, {}};
        if ((last == ")" && !--depth) || (last == "," && depth == 1))
            head.parameters.push_back(before);
    }
}

std::string overwrites(const KernelHead &head, const Constants &constants)
{
    std::string text;
    for (const Scalar &scalar : constants.scalars) {
        const std::string &name = head.parameters[scalar.parameter];
        const char *type = scalar.bytes == 1   ? "uchar"
                           : scalar.bytes == 2 ? "ushort"
                           : scalar.bytes == 4 ? "uint"
                                               : "ulong";
        // A parameter without a name ends in its type, and that build fails.
        if (is_word(name[0]))
            text += formatted(" *(__private %s __attribute__((may_alias)) *)&%s = %lluul;", type, name.c_str(),
                              scalar.bits);
    }
    return text;
}

} // namespace

std::string special_source(const std::string &source, const std::string &kernel, size_t parameter_count,
                           const std::optional<Constants> &constants)
{
    std::string text;
    if (constants)
        text = formatted("#define get_local_size(d) ((size_t)((d) == 0 ? %u : (d) == 1 ? %u : (d) == 2 ? %u : 1))\n",
                         constants->block[0], constants->block[1], constants->block[2]);
    text += "#line 1\n";

    // A kernel whose name stands twice may be called, or be the wanted one behind a macro.
    std::map<std::string, int> counts;
    for (SourceReader reader(source); !counts.count("");)
        counts[reader.next()]++;

    SourceReader reader(source);
    size_t copied = 0;
    for (std::string word; !(word = reader.next()).empty();) {
        const std::optional<KernelHead> head = word == "__kernel" ? read_head(reader) : std::nullopt;
        if (!head)
            continue;
        text.append(source, copied, reader.position() - copied);
        copied = reader.position();
        if (head->name != kernel && counts[head->name] == 1)
            text += " return;";
        else if (head->name == kernel && constants && head->parameters.size() == parameter_count)
            text += overwrites(*head, *constants);
    }
    return text.append(source, copied);
}

} // namespace clport::runtime
