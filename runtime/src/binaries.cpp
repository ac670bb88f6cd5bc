// Kernels that were built ahead of time. With CLPORT_BINARIES=DIR, a program is loaded from DIR/NAME-HASH.bin. If that
// is missing, its whole source is written to DIR/NAME-HASH.cl for a compiler to make it from. The hash covers the
// source and the options, so a stale binary is never found.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/stat.h>

#include "cache.h"
#include "compiler.h"

namespace clport::runtime
{
namespace
{

constexpr char OPTIONS_LINE[] = "// clport binary 1, options: ";

// That of the file which the first line mark names, without its ending.
std::string name_in(const std::string &source)
{
    const std::string mark = "#line 1 \"";
    const size_t at = source.find(mark), start = at + mark.size();
    return at == source.npos ? "runtime" : source.substr(start, source.find_first_of("./\"", start) - start);
}

} // namespace

const char *binaries_folder()
{
    const char *folder = std::getenv("CLPORT_BINARIES");
    return folder && *folder ? folder : nullptr;
}

std::string options_named_in(const std::string &text)
{
    const size_t start = sizeof OPTIONS_LINE - 1;
    return text.rfind(OPTIONS_LINE, 0) == 0 ? text.substr(start, text.find_first_of("\r\n") - start) : "";
}

Prebuilt find_prebuilt(const std::string &source, const std::string &options)
{
    const std::string text = OPTIONS_LINE + options + "\n" + source;
    const std::string stem = formatted("%s/%s-%s", binaries_folder(), name_in(source).c_str(), hash_of(text).c_str());
    Prebuilt found{stem + ".bin", {}};
    if (FILE *file = std::fopen(found.path.c_str(), "rb")) {
        char part[4096];
        found.binary.emplace();
        while (const size_t count = std::fread(part, 1, sizeof part, file))
            found.binary->append(part, count);
        std::fclose(file);
        return found;
    }
    mkdir(binaries_folder(), 0777);
    FILE *file = std::fopen((stem + ".cl").c_str(), "wb");
    const bool is_written = file && std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if ((file && std::fclose(file)) || !is_written)
        report("warning: cannot write %s.cl: %s", stem.c_str(), std::strerror(errno));
    else
        report("%s is missing, so the driver builds the source.\n  To make it: swan-oclcc %s %s.cl", found.path.c_str(),
               found.path.c_str(), stem.c_str());
    return found;
}

} // namespace clport::runtime
