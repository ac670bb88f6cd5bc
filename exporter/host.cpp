// How host C++ can name a kernel, a variable or a type from the end of the file. The type of a lambda has no name,
// so a `clport::Closure` takes its place.
#include "exporter.h"

#include <clang/AST/QualTypeNames.h>

namespace exporter
{
namespace
{

// The arguments that can be given explicitly: a pack takes all that follow it.
ArrayRef<TemplateArgument> explicitPart(ArrayRef<TemplateArgument> all)
{
    auto pack = llvm::find_if(all, [](const TemplateArgument &it) { return it.getKind() == TemplateArgument::Pack; });
    return pack == all.end() ? all : all.take_front(pack - all.begin() + 1);
}

} // namespace

Json Exporter::hostName(const FunctionDecl *kernel)
{
    auto all = kernel->getDeclContext()->getRedeclContext()->lookup(kernel->getDeclName());
    if (all.isSingleResult() && !kernel->getPrimaryTemplate())
        return tuple(text(hostPath(kernel)), nullptr);
    std::vector<std::string> types;
    for (const ParmVarDecl *it : kernel->parameters())
        types.push_back(hostType(it->getType().getCanonicalType().getUnqualifiedType()));
    return tuple(text(hostPath(kernel)), text("void(" + llvm::join(types, ", ") + ")"));
}

std::string Exporter::hostPath(const NamedDecl *decl, bool withArguments)
{
    std::string path = "::" + decl->getNameAsString();
    const auto *tag = dyn_cast<TagDecl>(decl);
    if (tag && tag->getTypedefNameForAnonDecl())
        path = "::" + tag->getTypedefNameForAnonDecl()->getNameAsString();
    const auto *function = dyn_cast<FunctionDecl>(decl);
    if (function && withArguments && function->getPrimaryTemplate())
        path += "<" + hostArguments(explicitPart(function->getTemplateSpecializationArgs()->asArray())) + ">";
    if (const auto *instance = dyn_cast<VarTemplateSpecializationDecl>(decl))
        path += "<" + hostArguments(instance->getTemplateArgs().asArray()) + ">";
    if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(decl))
        path += "<" + hostArguments(instance->getTemplateArgs().asArray()) + ">";
    for (const DeclContext *scope = decl->getDeclContext(); scope; scope = scope->getParent()) {
        const auto *space = dyn_cast<NamespaceDecl>(scope);
        if (isa<RecordDecl>(scope) || (space && !space->isAnonymousNamespace() && !space->isInline()))
            return hostPath(llvm::cast<NamedDecl>(scope)) + path;
    }
    return path;
}

std::string Exporter::hostType(QualType written)
{
    QualType it = written.getCanonicalType();
    std::string qualifiers = it.getQualifiers().getAsString(context.getPrintingPolicy());
    if (const TagDecl *tag = it->getAsTagDecl()) {
        const auto *closure = dyn_cast<CXXRecordDecl>(tag);
        std::string name = closure && closure->isLambda() ? closureType(closure) : hostPath(tag).substr(2);
        return qualifiers.empty() ? name : qualifiers + " " + name;
    }
    bool isIndirect = it->isPointerType() || it->isReferenceType();
    if (isIndirect && !it->getPointeeType()->isArrayType() && !it->getPointeeType()->isFunctionType()) {
        const char *mark = it->isPointerType() ? " *" : it->isLValueReferenceType() ? " &" : " &&";
        return hostType(it->getPointeeType()) + mark + qualifiers;
    }
    PrintingPolicy policy = context.getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    return TypeName::getFullyQualifiedName(it, context, policy);
}

std::string Exporter::hostArguments(ArrayRef<TemplateArgument> arguments)
{
    std::vector<std::string> all;
    for (const TemplateArgument &it : arguments) {
        std::string result;
        llvm::raw_string_ostream stream(result);
        if (it.getKind() == TemplateArgument::Pack)
            result = hostArguments(it.pack_elements());
        else if (it.getKind() == TemplateArgument::Type)
            result = hostType(it.getAsType());
        else if (it.getKind() == TemplateArgument::Template && it.getAsTemplate().getAsTemplateDecl())
            result = hostPath(it.getAsTemplate().getAsTemplateDecl()).substr(2);
        else if (it.getKind() == TemplateArgument::Declaration)
            result = (it.getParamTypeForDecl()->isReferenceType() ? "" : "&") + hostPath(it.getAsDecl());
        else if (it.getKind() == TemplateArgument::Integral && it.getIntegralType()->isEnumeralType())
            result = hostType(it.getIntegralType()) + "(" + toString(it.getAsIntegral(), 10) + ")";
        else
            it.print(context.getPrintingPolicy(), stream, true);
        if (!result.empty())
            all.push_back(result);
    }
    return llvm::join(all, ", ");
}

// The type that tells this lambda from all others: its place, and the template arguments of what encloses it, either
// by their names there or by their values.
std::string Exporter::site(const CXXRecordDecl *closure, bool asWritten)
{
    std::string result = "clport::Site<0x" + llvm::utohexstr(sources.fingerprint(closure->getLocation()), true);
    for (const DeclContext *scope = closure->getDeclContext(); scope; scope = scope->getParent()) {
        if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(scope))
            result += ", " + (asWritten ? instance->getNameAsString() : hostPath(instance));
        const auto *function = dyn_cast<FunctionDecl>(scope);
        const FunctionDecl *pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
        if (!pattern || !pattern->getDescribedFunctionTemplate() || !function->getPrimaryTemplate())
            continue;
        const TemplateParameterList &parameters = *pattern->getDescribedFunctionTemplate()->getTemplateParameters();
        for (auto [parameter, argument] : llvm::zip(parameters, function->getTemplateSpecializationArgs()->asArray())) {
            if (parameter->isImplicit() || parameter->getName().empty())
                continue;
            auto wrapped = [&, kind = parameter](const std::string &word) {
                return isa<TemplateTypeParmDecl>(kind)      ? word
                       : isa<NonTypeTemplateParmDecl>(kind) ? "clport::Value<" + word + ">"
                                                            : "clport::Template<" + word + ">";
            };
            bool isPack = parameter->isParameterPack();
            if (asWritten)
                result += ", " + wrapped(parameter->getName().str()) + (isPack ? "..." : "");
            else
                for (const TemplateArgument &each : isPack ? argument.pack_elements() : ArrayRef(argument))
                    result += ", " + wrapped(hostArguments(each));
        }
    }
    return result + ">";
}

std::string Exporter::closureType(const CXXRecordDecl *closure)
{
    const CXXMethodDecl *body = closure->getLambdaCallOperator();
    bool isCallable = body->hasAttr<CUDAHostAttr>() && !closure->isGenericLambda();
    std::string result = "clport::Closure<" + site(closure, false) + ", ";
    std::vector<std::string> parameters;
    for (const ParmVarDecl *it : isCallable ? body->parameters() : ArrayRef<ParmVarDecl *>())
        parameters.push_back(hostType(it->getType()));
    result += isCallable ? hostType(body->getReturnType()) + "(" + llvm::join(parameters, ", ") + ")" : "void";
    Array captures;
    for (auto [capture, it] : llvm::zip(closure->captures(), closure->fields())) {
        Qualifiers dropped;
        result += ", " + hostType(context.getUnqualifiedArrayType(it->getType(), dropped));
        const auto *decl = capture.capturesVariable() ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
        std::string name = capture.capturesVariable()                 ? capture.getCapturedVar()->getNameAsString()
                           : capture.getCaptureKind() == LCK_StarThis ? "*this"
                                                                      : "this";
        Json initial = decl && decl->isInitCapture() ? sources.span(decl->getInit()->getSourceRange()) : nullptr;
        captures.push_back(tuple(text(name), std::move(initial), it->getType()->isReferenceType()));
    }
    auto first = sources.index(closure->getLocation());
    const FunctionDecl *pattern =
        body->getTemplateInstantiationPattern() ? body->getTemplateInstantiationPattern() : body;
    if (first && closureSites.insert(*first).second) {
        Json callable = nullptr;
        if (isCallable) {
            SourceRange returned = pattern->getFunctionTypeLoc().getReturnLoc().getSourceRange();
            bool isWritten =
                pattern->getType()->castAs<FunctionProtoType>()->hasTrailingReturn() &&
                sources.index(returned.getBegin()) > sources.index(pattern->getFunctionTypeLoc().getRParenLoc());
            FunctionTypeLoc header = pattern->getFunctionTypeLoc();
            callable =
                tuple(body->param_empty() ? nullptr : sources.span({header.getLParenLoc(), header.getRParenLoc()}),
                      isWritten ? sources.span(returned) : nullptr, sources.span(pattern->getBody()->getSourceRange()));
        }
        lambdas.push_back(tuple(sources.span({closure->getLocation(), pattern->getEndLoc()}), text(site(closure, true)),
                                std::move(captures), std::move(callable)));
    }
    return result + ">";
}

} // namespace exporter
