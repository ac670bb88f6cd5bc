// Records the user's files as the preprocessor reads them: tokens, includes, skipped arms and outside macros.
#pragma once

#include "common.h"

#include <llvm/ADT/StringSet.h>

namespace clang
{
class MacroInfo;
class Preprocessor;
class Token;
} // namespace clang

namespace exporter
{

// The absolute path without `.` and `..`, following links only where `..` would otherwise lead elsewhere.
std::string plainPath(StringRef name);

class Sources
{
public:
    explicit Sources(Preprocessor &preprocessor);
    void see(const Token &);

    bool isUser(SourceLocation) const;
    std::optional<unsigned> index(SourceLocation) const;
    Json token(SourceLocation) const;
    Json span(SourceRange) const;
    // The span of a declaration with its attributes and, if asked, through its semicolon.
    Json wholeSpan(SourceRange, bool toSemicolon) const;
    // A number for this token that stays the same in every source file that includes it.
    uint32_t fingerprint(SourceLocation) const;
    Json finish();

private:
    class Callbacks;
    struct File {
        std::string path;
        bool forced;
        Array skipped, includes;
    };
    struct Entry {
        std::string text;
        unsigned file, start, end;
        bool fromMacro;
        std::optional<unsigned> spelled;
    };

    std::optional<unsigned> fileOf(SourceLocation) const;
    void use(const Token &name, const MacroInfo *);

    Preprocessor &preprocessor;
    SourceManager &manager;
    std::vector<File> files;
    std::vector<Entry> tokens;
    llvm::DenseMap<FileID, unsigned> fileIndex;
    llvm::DenseMap<SourceLocation, unsigned> tokenIndex;
    llvm::StringSet<> macroNames;
    Array macros;
    // The system headers that were read, apart from those that came precompiled.
    Array others;
};

} // namespace exporter
