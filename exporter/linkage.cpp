// What linking device code across files needs: a key for each declaration that is the same in every file.
#include "exporter.h"

#include <clang/AST/Mangle.h>

namespace exporter
{

// Another file may make any virtual call on an object that this one builds.
void Exporter::offerVirtuals()
{
    auto offer = [&](const CXXRecordDecl *part) {
        for (const CXXMethodDecl *it : part->methods()) {
            if (!it->isVirtual() || !(it->hasAttr<CUDADeviceAttr>() || it->isImplicit() || it->isDefaulted()))
                continue;
            slot({it->getCanonicalDecl(), nullptr});
            if (!isa<CXXDestructorDecl>(it))
                continue;
            DeclarationName release = context.DeclarationNames.getCXXOperatorName(OO_Delete);
            const DeclContext *scopes[] = {part, context.getTranslationUnitDecl()};
            for (const DeclContext *scope : scopes)
                for (const NamedDecl *each : scope->lookup(release))
                    if (isa<FunctionDecl>(each) && each->hasAttr<CUDADeviceAttr>())
                        slot({it->getCanonicalDecl(), each});
        }
        for (const CXXBaseSpecifier &base : part->vbases())
            slot({part->getCanonicalDecl(), base.getType()->getAsCXXRecordDecl()});
        return true;
    };
    for (size_t i = 0; i < constructed.size(); i++) {
        offer(constructed[i].first);
        constructed[i].first->forallBases(offer);
    }
}

// For each table, the key of each entry: empty for what no other file can name.
Json Exporter::keys()
{
    ASTNameGenerator symbols(context);
    std::unique_ptr<MangleContext> mangler(context.createMangleContext());
    auto ofType = [&](QualType it) {
        std::string result;
        llvm::raw_string_ostream stream(result);
        if (isExternallyVisible(it->getLinkage()))
            mangler->mangleCanonicalTypeName(it.getCanonicalType(), stream);
        return result;
    };
    auto of = [&](const NamedDecl *it) {
        if (const auto *tag = dyn_cast<TypeDecl>(it))
            return ofType(context.getTypeDeclType(tag));
        const auto *function = dyn_cast<FunctionDecl>(it);
        // One copy of a static function from a library's header serves all files.
        bool isLibrary = function && !sources.isUser(it->getLocation()) && !function->isTemplateInstantiation();
        return it->isExternallyVisible() || isLibrary ? symbols.getName(it) : "";
    };
    auto joined = [](const std::string &first, const std::string &second) {
        return first.empty() || second.empty() ? "" : first + " " + second;
    };
    auto each = [](const auto &table, auto key) {
        Array all(std::vector<Json>(table.ids.size(), nullptr));
        for (const auto &[decl, id] : table.ids)
            all[id] = text(key(decl));
        return all;
    };
    Array virtuals;
    for (Slot it : slots)
        virtuals.push_back(text(joined(of(it.first), it.second ? of(it.second) : "-")));
    auto ofFunction = [&](std::pair<const FunctionDecl *, Placement> it) {
        auto [whole, offset] = it.second;
        return joined(of(it.first), joined(whole ? of(whole) : "-", std::to_string(offset)));
    };
    auto ofAlias = [&](const TypedefNameDecl *it) {
        return joined(it->getQualifiedNameAsString(), ofType(it->getUnderlyingType()));
    };
    return tuple(each(functions, ofFunction), each(globals, of), each(records, of), each(aliases, ofAlias),
                 std::move(virtuals));
}

} // namespace exporter
