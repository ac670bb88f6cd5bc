// The declarations of host code that hold pointers, with the text that spells their types.
#include "host_code.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/QualTypeNames.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Lexer.h>

namespace exporter
{
namespace
{

// How many arrays and pointers lie around the innermost pointer, and what that points to.
std::optional<std::pair<unsigned, QualType>> innermost(ASTContext &context, QualType type)
{
    std::optional<std::pair<unsigned, QualType>> found;
    type = type.getNonReferenceType();
    for (unsigned depth = 0; type->isPointerType() || type->isArrayType(); depth++) {
        bool isPointer = type->isPointerType();
        type = isPointer ? type->getPointeeType() : context.getAsArrayType(type)->getElementType();
        if (isPointer)
            found = {depth, type};
    }
    return found && !found->second->isFunctionType() ? found : std::nullopt;
}

const FunctionDecl *owner(const Decl *decl)
{
    return isa<ParmVarDecl>(decl) ? dyn_cast<FunctionDecl>(decl->getDeclContext()) : dyn_cast<FunctionDecl>(decl);
}

} // namespace

unsigned Outline::file(FileID id)
{
    auto [found, isNew] = fileIds.try_emplace(id, files.size());
    if (auto entry = manager.getFileEntryRefForID(id); isNew)
        files.push_back(exporter::text(entry ? plainPath(entry->getName()) : ""));
    return found->second;
}

// The bytes that spell exactly these tokens in one of the user's files, if there are such.
Json Outline::text(SourceRange tokens)
{
    CharSourceRange range =
        Lexer::makeFileCharRange(CharSourceRange::getTokenRange(tokens), manager, context.getLangOpts());
    if (range.isInvalid() || !sources.isUser(range.getBegin()))
        return nullptr;
    auto [id, start] = manager.getDecomposedLoc(range.getBegin());
    return tuple(file(id), start, manager.getFileOffset(range.getEnd()));
}

// The same for a declaration in every source file that includes it.
std::string Outline::position(SourceLocation at)
{
    auto [id, offset] = manager.getDecomposedExpansionLoc(at);
    return files[file(id)].getAsString()->str() + ":" + std::to_string(offset) + ":" +
           std::to_string(manager.getFileOffset(manager.getSpellingLoc(at)));
}

Json Outline::place(const ValueDecl *any)
{
    const auto *decl = dyn_cast_or_null<DeclaratorDecl>(any);
    const auto *function = dyn_cast_or_null<FunctionDecl>(decl);
    if (!decl || !sources.isUser(decl->getLocation()))
        return nullptr;
    QualType type = function ? function->getReturnType() : decl->getType();
    if (!innermost(context, type))
        return nullptr;
    auto [found, isNew] = placeIds.try_emplace(decl, places.size());
    if (isNew) {
        TypeLoc written = decl->getTypeSourceInfo() ? decl->getTypeSourceInfo()->getTypeLoc() : TypeLoc();
        if (function)
            written = function->getFunctionTypeLoc() ? function->getFunctionTypeLoc().getReturnLoc() : TypeLoc();
        places.push_back(describe(decl, type, written));
    }
    return found->second;
}

// What keeps a declaration from taking another type.
const char *Outline::obstacle(const DeclaratorDecl *decl)
{
    const FunctionDecl *function = owner(decl);
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(function);
    const auto *parameter = dyn_cast<ParmVarDecl>(decl);
    if (const auto *field = dyn_cast<FieldDecl>(decl); field && field->getParent()->isUnion())
        return "Union";
    if (deviceLambdas || (!function && (decl->hasAttr<CUDADeviceAttr>() || decl->hasAttr<CUDAConstantAttr>())))
        return "Device";
    if (decl->isImplicit() || inseparable.contains(decl) || isa<VarTemplateSpecializationDecl>(decl) ||
        (parameter && !function))
        return "Spelling";
    if (!function)
        return nullptr;
    if ((method && (method->isVirtual() || isLambdaCallOperator(method))) || function->isOverloadedOperator() ||
        isa<CXXConversionDecl>(function) || function->isMain())
        return "Indirect";
    if (const FunctionTemplateDecl *outer = function->getPrimaryTemplate()) {
        const FunctionDecl *pattern = outer->getTemplatedDecl();
        auto isExplicit = [](const FunctionDecl *it) {
            return it->getTemplateSpecializationKind() > TSK_ImplicitInstantiation;
        };
        // A template that is declared twice is instantiated from one of the two.
        if (llvm::any_of(outer->specializations(), isExplicit) ||
            pattern->getFirstDecl() != pattern->getMostRecentDecl())
            return "Template";
        if (parameter && !function->hasAttr<CUDAGlobalAttr>() &&
            (pattern->getNumParams() != function->getNumParams() ||
             pattern->getParamDecl(parameter->getFunctionScopeIndex())->getType()->isDependentType()))
            return "Template";
    } else if (const FunctionDecl *pattern = function->getInstantiatedFromMemberFunction();
               pattern && !pattern->doesThisDeclarationHaveABody()) {
        return "Template";
    }
    return parameter && isOverloaded(function) ? "Overloaded" : nullptr;
}

Json Outline::describe(const DeclaratorDecl *decl, QualType type, TypeLoc written)
{
    auto [depth, element] = *innermost(context, type);
    const FunctionDecl *function = owner(decl);
    const auto *parameter = dyn_cast<ParmVarDecl>(decl);
    const auto *variable = dyn_cast<VarDecl>(decl);
    const NamedDecl *named = function ? llvm::cast<NamedDecl>(function) : decl;
    bool isExternal = named->hasExternalFormalLinkage() && !isa<FieldDecl>(named);
    std::string key = isExternal ? exporter::text(named->getQualifiedNameAsString()).getAsString()->str()
                                 : position(named->getCanonicalDecl()->getLocation());
    // Two source files may each spell out the same struct.
    if (const auto *field = dyn_cast<FieldDecl>(decl); field && !isInstantiated(decl)) {
        const RecordDecl *record = field->getParent();
        const NamedDecl *outer =
            record->getIdentifier() ? llvm::cast<NamedDecl>(record) : record->getTypedefNameForAnonDecl();
        if (outer && !record->getParentFunctionOrMethod())
            key =
                exporter::text(outer->getQualifiedNameAsString() + "." + field->getNameAsString()).getAsString()->str();
    }
    if (parameter)
        key += "#" + std::to_string(parameter->getFunctionScopeIndex());

    Object result{{"name", exporter::text(decl->getNameAsString())},
                  {"outer_name", exporter::text(named->getNameAsString())},
                  {"key", key},
                  {"depth", depth},
                  {"is_reference", type->isReferenceType()},
                  {"is_external", isExternal},
                  {"is_defined", function ? function->isDefined() : !variable || variable->hasDefinition()},
                  {"at", text(manager.getExpansionLoc(decl->getLocation()))}};
    result["kind"] = parameter   ? (function && function->hasAttr<CUDAGlobalAttr>() ? "KernelParameter" : "Parameter")
                     : function  ? "Result"
                     : !variable ? "Field"
                     : variable->isLocalVarDecl() && !variable->hasExternalStorage() ? "Local"
                                                                                     : "Global";
    if (const auto *field = dyn_cast<FieldDecl>(decl))
        result["record"] = position(field->getParent()->getLocation());
    if (!isInstantiated(decl))
        result["element"] =
            exporter::text(TypeName::getFullyQualifiedName(element, context, context.getPrintingPolicy()));
    if (const char *it = obstacle(decl))
        result["obstacle"] = it;

    SourceLocation star;
    TypeLoc base = written;
    for (TypeLoc it = written; it && !it.getAs<ElaboratedTypeLoc>(); it = it.getNextTypeLoc()) {
        base = it.getNextTypeLoc() ? it.getNextTypeLoc() : it;
        if (auto pointer = it.getAs<PointerTypeLoc>()) {
            star = pointer.getStarLoc();
            base = pointer.getPointeeLoc();
            if (!base.getType()->isPointerType())
                break;
        }
    }
    if (!base || element->isArrayType())
        return result;
    const clang::Type *last = base.getType().getTypePtr();
    const auto *alias = last->getAs<TypedefType>();
    bool isDeduced = decl->getType()->getContainedAutoType() && !function;
    bool isAlias = star.isInvalid() && alias && last->isPointerType() && !last->getPointeeType()->isPointerType() &&
                   !isInstantiated(decl);
    if (isDeduced ? depth == 0 && !type->isReferenceType()
                  : isAlias || (star.isValid() && star.isFileID() && !last->isPointerType()))
        result["spelling"] = tuple(text({decl->getInnerLocStart(), function ? decl->getLocation() : decl->getEndLoc()}),
                                   text(base.getSourceRange()), star.isValid() ? text(star) : nullptr);
    return result;
}

} // namespace exporter
