// Checks that no kernel has been edited without its resumable copy, which other devices than NVIDIA's run in its place.
//
//     CLPORT_COPY_OF(1, "TILE reduce warpSum", 0x5d1c9a07);
//
// names the functions and macros that the copy was made from, and gives the sum of an FNV-1a hash of each definition,
// without white space, backslashes and comments.
#include <cctype>
#include <cstdio>
#include <cstring>

#include "lexemes.h"
#include "program.h"

namespace clport::runtime
{
namespace
{

struct Definition {
    std::string name, text;
};

// The functions and the macros. Other directives count for nothing.
std::vector<Definition> definitions(const char *at)
{
    std::vector<Definition> all;
    std::vector<std::string> directive;
    Definition open;
    std::string last;
    int depth = 0;
    for (size_t length; *at; at += length) {
        const std::string token(at, length = lexeme(at));
        if (*at == '\n' && directive.size() > 2 && directive[1] == "define") {
            all.push_back({directive[2], ""});
            for (const std::string &part : directive)
                all.back().text += part;
        }
        if (*at == '\n')
            directive.clear();
        if (std::isspace(static_cast<unsigned char>(*at)) || *at == '\\' || (*at == '/' && length > 1))
            continue;
        if (*at == '#' || !directive.empty()) {
            directive.push_back(token);
            continue;
        }
        if (*at == '(' && depth == 0)
            open.name = last;
        open.text += last = token;
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        if (depth == 0 && *at == '}')
            all.push_back(open);
        if (depth == 0 && (*at == '}' || *at == ';'))
            open = {};
    }
    return all;
}

unsigned fnv_of(const std::string &text)
{
    unsigned hash = 0x811c9dc5;
    for (const unsigned char byte : text)
        hash = byte > ' ' && byte != '\\' ? (hash ^ byte) * 0x01000193 : hash;
    return hash;
}

} // namespace

void check_copies(const Program &program)
{
    const std::string start = "CLPORT_COPY_OF(1,\"";
    // What stands before the first #line is the build's own -D flags.
    const char *text = std::strstr(program.source, "#line ");
    if (!text || !std::strstr(text, "CLPORT_COPY_OF(1"))
        return;
    const std::vector<Definition> all = definitions(text);
    for (const Definition &copy : all) {
        const size_t at = copy.text.find(start), end = copy.text.find('"', at + start.size());
        unsigned noted = 0, sum = 0;
        if (at == std::string::npos || std::sscanf(&copy.text[end], "\",%x", &noted) != 1)
            continue;
        const std::string names = copy.text.substr(at + start.size(), end - at - start.size());
        for (const Definition &it : all)
            sum += (" " + names + " ").find(" " + it.name + " ") == std::string::npos ? 0 : fnv_of(it.text);
        if (sum != noted)
            fail(cudaErrorInvalidKernelImage,
                 "`%s` in %s is a copy of what has since been edited: one of %s.\n  Make the same change in the copy, "
                 "and then put 0x%08x in its CLPORT_COPY_OF. Or make the change in the CUDA source, and translate "
                 "again.",
                 copy.name.c_str(), program.name, names.c_str(), sum);
    }
}

} // namespace clport::runtime
