#include "sources.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace exporter
{

std::string plainPath(StringRef name)
{
    SmallString<256> written(name), real;
    llvm::sys::fs::make_absolute(written);
    SmallString<256> plain(written);
    llvm::sys::path::remove_dots(plain, true);
    if (llvm::sys::fs::equivalent(written, plain) || llvm::sys::fs::real_path(written, real))
        return plain.str().str();
    return real.str().str();
}

// The same as the limit that crates/frontend puts on a source file.
constexpr off_t largestFile = 16 << 20;

class Sources::Callbacks : public PPCallbacks
{
public:
    explicit Callbacks(Sources &sources) : sources(sources), manager(sources.manager) {}

    void FileChanged(SourceLocation at, FileChangeReason reason, SrcMgr::CharacteristicKind kind, FileID) override
    {
        FileID id = manager.getFileID(at);
        auto entry = manager.getFileEntryRefForID(id);
        if (reason != EnterFile || !entry)
            return;
        if (kind != SrcMgr::C_User)
            return sources.others.push_back(text(entry->getName()));
        SourceLocation from = manager.getIncludeLoc(id);
        auto parent = sources.fileOf(from);
        if (parent && !sources.files[*parent].includes.empty())
            (*sources.files[*parent].includes.back().getAsObject())["file"] = sources.files.size();
        sources.fileIndex[id] = sources.files.size();
        sources.files.push_back({plainPath(entry->getName()), from.isValid() && !parent, {}, {}});
    }

    void InclusionDirective(SourceLocation hash, const Token &, StringRef, bool, CharSourceRange name,
                            OptionalFileEntryRef entry, StringRef, StringRef, const Module *, bool,
                            SrcMgr::CharacteristicKind kind) override
    {
        auto file = sources.fileOf(hash);
        if (entry && entry->getSize() > largestFile) {
            DiagnosticsEngine &engine = sources.preprocessor.getDiagnostics();
            engine.Report(hash,
                          engine.getCustomDiagID(DiagnosticsEngine::Fatal, "this file is too large to translate"));
        }
        if (!file || !entry || kind != SrcMgr::C_User)
            return;
        unsigned start = manager.getFileOffset(manager.getExpansionLoc(name.getBegin()));
        unsigned end = name.getBegin().isFileID() ? manager.getFileOffset(name.getEnd()) : start;
        sources.files[*file].includes.push_back(
            Object{{"start", start}, {"end", end}, {"path", text(plainPath(entry->getName()))}});
    }

    void SourceRangeSkipped(SourceRange range, SourceLocation last) override
    {
        if (auto file = sources.fileOf(range.getBegin()))
            sources.files[*file].skipped.push_back(
                tuple(manager.getFileOffset(range.getBegin()), manager.getFileOffset(last)));
    }

    void MacroExpands(const Token &name, const MacroDefinition &macro, SourceRange, const MacroArgs *) override
    {
        sources.use(name, macro.getMacroInfo());
    }
    void Defined(const Token &name, const MacroDefinition &macro, SourceRange) override
    {
        sources.use(name, macro.getMacroInfo());
    }
    void Ifdef(SourceLocation, const Token &name, const MacroDefinition &macro) override
    {
        sources.use(name, macro.getMacroInfo());
    }
    void Ifndef(SourceLocation, const Token &name, const MacroDefinition &macro) override
    {
        sources.use(name, macro.getMacroInfo());
    }

private:
    Sources &sources;
    SourceManager &manager;
};

Sources::Sources(Preprocessor &preprocessor) : preprocessor(preprocessor), manager(preprocessor.getSourceManager())
{
    preprocessor.addPPCallbacks(std::make_unique<Callbacks>(*this));
}

std::optional<unsigned> Sources::fileOf(SourceLocation at) const
{
    auto found = at.isValid() ? fileIndex.find(manager.getFileID(manager.getExpansionLoc(at))) : fileIndex.end();
    return found == fileIndex.end() ? std::nullopt : std::optional(found->second);
}

bool Sources::isUser(SourceLocation at) const { return fileOf(at).has_value(); }

void Sources::see(const Token &token)
{
    SourceLocation at = token.getLocation();
    auto file = token.isAnnotation() || token.is(tok::eof) ? std::nullopt : fileOf(at);
    if (!file || !tokenIndex.try_emplace(at, tokens.size()).second)
        return;
    CharSourceRange range = manager.getExpansionRange(at);
    unsigned start = manager.getFileOffset(range.getBegin());
    unsigned last = at.isFileID() ? token.getLength()
                                  : Lexer::MeasureTokenLength(range.getEnd(), manager, preprocessor.getLangOpts());
    unsigned end = std::max(start, manager.getFileOffset(range.getEnd()) + last);
    // A macro's result may take its arguments from the text after it, which makes the invocation longer.
    for (auto it = tokens.rbegin(); it != tokens.rend() && it->file == *file && it->start == start; ++it) {
        if (it->end >= end) {
            end = it->end;
            break;
        }
        it->end = end;
    }
    auto [spelledIn, offset] = manager.getDecomposedSpellingLoc(at);
    bool within = spelledIn == manager.getFileID(range.getBegin()) && start <= offset && offset < end;
    tokens.push_back({preprocessor.getSpelling(token), *file, start, end, at.isMacroID(),
                      within ? std::optional(offset) : std::nullopt});
}

void Sources::use(const Token &name, const MacroInfo *macro)
{
    StringRef word = name.getIdentifierInfo()->getName();
    if (!macro || !isUser(name.getLocation()) || isUser(macro->getDefinitionLoc()) || !macroNames.insert(word).second)
        return;
    std::string definition = word.str();
    if (macro->isFunctionLike()) {
        SmallVector<StringRef> names;
        for (const IdentifierInfo *parameter : macro->params())
            names.push_back(parameter->getName() == "__VA_ARGS__" ? "" : parameter->getName());
        definition += "(" + llvm::join(names, ",") + (macro->isVariadic() ? "...)" : ")");
    }
    definition += " ";
    for (const Token &token : macro->tokens())
        definition += (token.hasLeadingSpace() ? " " : "") + preprocessor.getSpelling(token);
    // Those of the compiler's own macros that pass through the command line all start with an underscore.
    SourceLocation at = macro->getDefinitionLoc();
    bool fromCommandLine = at.isValid() && !word.starts_with("_") &&
                           (manager.isWrittenInCommandLineFile(at) || manager.isWrittenInBuiltinFile(at));
    macros.push_back(Object{{"definition", text(definition)}, {"from_command_line", fromCommandLine}});
}

std::optional<unsigned> Sources::index(SourceLocation at) const
{
    if (at.isInvalid())
        return std::nullopt;
    // The parser splits `>>` and `>>>`, and gives the parts locations of their own.
    SourceLocation whole = at.isMacroID() ? manager.getImmediateExpansionRange(at).getBegin() : at;
    if (auto found = tokenIndex.find(at); found != tokenIndex.end())
        return found->second;
    for (SourceLocation part : {at, whole})
        for (int back = 0; back < 3; back++)
            if (auto found = tokenIndex.find(part.getLocWithOffset(-back)); found != tokenIndex.end())
                if (StringRef(tokens[found->second].text).starts_with(">>"))
                    return found->second;
    return std::nullopt;
}

Json Sources::token(SourceLocation at) const { return index(at); }

Json Sources::span(SourceRange range) const
{
    auto first = index(range.getBegin()), last = index(range.getEnd());
    return first && last && *first <= *last ? tuple(*first, *last) : nullptr;
}

Json Sources::wholeSpan(SourceRange range, bool toSemicolon) const
{
    auto first = index(range.getBegin()), last = index(range.getEnd());
    if (!first || !last || *first > *last)
        return nullptr;
    auto ends = [](StringRef word) { return word == ";" || word == "{" || word == "}" || word == ":"; };
    while (*first > 0 && tokens[*first - 1].file == tokens[*first].file && !ends(tokens[*first - 1].text))
        --*first;
    for (int depth = 0; toSemicolon && *last + 1 < tokens.size() && (depth > 0 || tokens[*last].text != ";");) {
        StringRef word = tokens[++*last].text;
        depth += (word == "{") - (word == "}");
    }
    return tuple(*first, *last);
}

uint32_t Sources::fingerprint(SourceLocation at) const
{
    unsigned position = index(at).value_or(0), within = 0;
    if (tokens.empty())
        return 0;
    const Entry &entry = tokens[position];
    while (within < position && tokens[position - within - 1].start == entry.start)
        within++;
    StringRef name = llvm::sys::path::filename(files[entry.file].path);
    return uint32_t(llvm::xxh3_64bits((name + ":" + Twine(entry.start) + ":" + Twine(within)).str()));
}

Json Sources::finish()
{
    Array allFiles, allTokens;
    for (File &file : files)
        allFiles.push_back(Object{{"path", text(file.path)},
                                  {"forced", file.forced},
                                  {"skipped", std::move(file.skipped)},
                                  {"includes", std::move(file.includes)}});
    for (const Entry &it : tokens)
        allTokens.push_back(tuple(text(it.text), it.file, it.start, it.end, it.fromMacro, it.spelled));
    Object all;
    all["files"] = std::move(allFiles);
    all["tokens"] = std::move(allTokens);
    all["macros"] = std::move(macros);
    all["system_headers"] = std::move(others);
    return all;
}

} // namespace exporter
