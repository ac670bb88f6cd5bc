// Functions, variables and virtual functions.
#include "exporter.h"
#include "host_code.h"

#include <clang/AST/ASTLambda.h>

namespace exporter
{
namespace
{

bool runsOnDevice(const FunctionDecl *decl)
{
    return decl->hasAttr<CUDADeviceAttr>() || decl->hasAttr<CUDAGlobalAttr>() || decl->isConstexpr() ||
           decl->isImplicit() || decl->isDefaulted();
}

} // namespace

unsigned Exporter::function(const FunctionDecl *decl, Placement within)
{
    return functions.get({decl->getCanonicalDecl(), within}, [&] {
        pending.emplace_back(decl->getCanonicalDecl(), within);
        return nullptr;
    });
}

Json Exporter::functionSpan(const FunctionDecl *decl, bool toSemicolon)
{
    if (const FunctionDecl *pattern = decl->getTemplateInstantiationPattern())
        decl = pattern;
    if (decl->isImplicit())
        return nullptr;
    if (isLambdaCallOperator(decl))
        return sources.span({llvm::cast<CXXMethodDecl>(decl)->getParent()->getLocation(), decl->getEndLoc()});
    const FunctionTemplateDecl *outer = decl->getDescribedFunctionTemplate();
    SourceLocation start = outer && !decl->getNumTemplateParameterLists() ? outer->getBeginLoc() : decl->getBeginLoc();
    return sources.wholeSpan({start, decl->getEndLoc()}, toSemicolon);
}

Json Exporter::define(const FunctionDecl *first)
{
    const FunctionDecl *decl = nullptr;
    if (!first->hasBody(decl))
        decl = first->getMostRecentDecl();
    const auto *method = dyn_cast<CXXMethodDecl>(decl);
    current = decl;
    locals = Table<const VarDecl *>();
    Array parameters;
    if (method && method->isInstance())
        parameters.push_back(locals.get(nullptr, [&] {
            QualType object = context.getLValueReferenceType(method->getFunctionObjectParameterType());
            return Object{{"name", "self"}, {"ty", type(object)}, {"generated", true}};
        }));
    for (const ParmVarDecl *it : decl->parameters())
        parameters.push_back(local(it));

    Object result{{"name", name(decl)}, {"result", type(decl->getReturnType())}};
    result["span"] = functionSpan(decl, !decl->getBody() || decl->isDefaulted());
    result["role"] = decl->hasAttr<CUDAGlobalAttr>()      ? "Kernel"
                     : isa<CXXConstructorDecl>(decl)      ? "Constructor"
                     : annotation(decl, "clport-support") ? "Support"
                                                          : "Plain";
    if (placement.first)
        (*result["name"].getAsObject())["arguments"] = tuple("in", text(plainName(placement.first)));
    if (decl->hasAttr<CUDAGlobalAttr>())
        result["host"] = hostName(decl);
    if (decl->hasAttr<NoInlineAttr>())
        result["is_noinline"] = true;
    if (const auto *limit = decl->getAttr<CUDALaunchBoundsAttr>()) {
        result["max_threads"] = limit->getMaxThreads()->EvaluateKnownConstInt(context).getZExtValue();
        if (const Expr *blocks = limit->getMinBlocks())
            result["min_blocks"] = blocks->EvaluateKnownConstInt(context).getZExtValue();
    }

    Array body;
    auto isReference = [](const ParmVarDecl *it) { return isTextureReference(it->getType()); };
    if (decl->hasAttr<CUDAGlobalAttr>() && llvm::any_of(decl->parameters(), isReference)) {
        Json refusal = unsupported("a kernel that takes a texture or surface reference as an argument", nullptr);
        body.push_back(tuple(variant("Expr", std::move(refusal)), nullptr));
    } else if (method && method->isLambdaStaticInvoker()) {
        body.push_back(invokerBody(method));
    } else if (placement == dispatching) {
        Array arguments;
        arguments.push_back(
            node(variant("Bind", self()), context.getLValueReferenceType(method->getFunctionObjectParameterType())));
        for (const ParmVarDecl *it : decl->parameters())
            arguments.push_back(forward(it));
        body.push_back(returning(
            node(variant("CallVirtual", slot({first, nullptr}), std::move(arguments)), decl->getReturnType())));
        result["span"] = nullptr;
    } else if (annotation(decl, "clport:")) {
        // Only its address is taken here: a call names the built-in itself.
        Array arguments;
        for (const ParmVarDecl *it : decl->parameters())
            arguments.push_back(node(variant("Local", local(it)), it->getType()));
        body.push_back(tuple(variant("Return", invoke(decl, std::move(arguments), nullptr)), nullptr));
    } else if (!decl->getBody() || !runsOnDevice(decl)) {
        result["undefined"] = true;
    } else {
        body = method ? prologue(method) : Array();
        const auto *block = dyn_cast<CompoundStmt>(decl->getBody());
        for (const Stmt *it : block ? ArrayRef<Stmt *>(block->body_begin(), block->body_end()) : ArrayRef<Stmt *>())
            append(it, body);
        if (!block || decl->isVariadic())
            body.push_back(tuple(variant("Expr", unsupported("a function with `...` or `try`", nullptr)), nullptr));
    }
    Json span = decl->getBody() && !decl->isImplicit() && placement != dispatching
                    ? sources.span(decl->getBody()->getSourceRange())
                    : nullptr;
    result["body"] = tuple(variant("Block", std::move(body)), std::move(span));
    result["parameters"] = std::move(parameters);
    result["locals"] = std::move(locals.entries);
    current = nullptr;
    locals = Table<const VarDecl *>();
    return result;
}

// What a constructor does before its body, and a destructor after it. Only the whole object minds the virtual bases.
Array Exporter::prologue(const CXXMethodDecl *method)
{
    Array all;
    const CXXRecordDecl *owner = method->getParent();
    auto add = [&](const char *statement, Json kind) {
        all.push_back(tuple(variant(statement, node(std::move(kind), context.VoidTy)), nullptr));
    };
    auto base = [&](QualType it, bool isVirtual) {
        return isVirtual ? ownVirtualBase(it)
                         : node(variant("Member", self(), baseIndex(owner, it->getAsCXXRecordDecl())), it);
    };
    bool needsClass = owner->isDynamicClass();
    auto takeClass = [&] {
        for (Json &it : std::exchange(needsClass, false) ? setClass() : Array())
            all.push_back(tuple(variant("Expr", std::move(it)), nullptr));
    };
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(method)) {
        for (const CXXCtorInitializer *it : constructor->inits()) {
            Json place = self();
            if (it->isBaseInitializer() && it->isBaseVirtual() && placement.first)
                continue;
            if (it->isBaseInitializer()) {
                place = base(QualType(it->getBaseClass(), 0), it->isBaseVirtual());
                nextPlacement = placementOfBase(it->getBaseClass()->getAsCXXRecordDecl(), it->isBaseVirtual());
            } else if (it->isDelegatingInitializer()) {
                nextPlacement = placement;
            } else if (takeClass(); it->isIndirectMemberInitializer()) {
                for (const NamedDecl *step : it->getIndirectMember()->chain())
                    place = field(std::move(place), llvm::cast<FieldDecl>(step), nullptr);
            } else {
                place = field(std::move(place), it->getMember(), nullptr);
            }
            add("Expr", variant("Initialize", std::move(place), value(it->getInit())));
            nextPlacement = {};
        }
        takeClass();
    } else if (isa<CXXDestructorDecl>(method)) {
        takeClass();
        auto destroyBase = [&](const CXXBaseSpecifier &it) {
            const CXXRecordDecl *part = it.getType()->getAsCXXRecordDecl();
            if (!it.getType().isDestructedType())
                return;
            Json object =
                node(variant("Bind", base(it.getType(), it.isVirtual())), context.getLValueReferenceType(it.getType()));
            add("Defer", variant("Call", function(part->getDestructor(), placementOfBase(part, it.isVirtual())),
                                 tuple(std::move(object))));
        };
        for (const CXXBaseSpecifier &it : owner->vbases())
            if (!placement.first)
                destroyBase(it);
        for (const CXXBaseSpecifier &it : owner->bases())
            if (!it.isVirtual())
                destroyBase(it);
        for (const FieldDecl *it : owner->fields())
            if (it->getType().isDestructedType() && !owner->isUnion() && !it->isAnonymousStructOrUnion())
                add("Defer", variant("Destroy", field(self(), it, nullptr)));
    }
    return all;
}

// The function that a lambda without captures converts to. Clang leaves its body to its code generator.
Json Exporter::invokerBody(const CXXMethodDecl *invoker)
{
    const FunctionDecl *target = invoker->getParent()->getLambdaCallOperator();
    if (const TemplateArgumentList *arguments = invoker->getTemplateSpecializationArgs()) {
        void *position = nullptr;
        target = target->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(), position);
    }
    QualType closure = llvm::cast<CXXMethodDecl>(target)->getFunctionObjectParameterType();
    Json object = node(variant("Temporary", node("Zero", closure), false), closure);
    Array arguments;
    arguments.push_back(node(variant("Bind", std::move(object)), context.getLValueReferenceType(closure)));
    for (const ParmVarDecl *it : invoker->parameters())
        arguments.push_back(forward(it));
    return returning(invoke(target, std::move(arguments), nullptr));
}

// The statement that hands on the result of a call.
Json Exporter::returning(Json call)
{
    if (current->getReturnType()->isReferenceType())
        call = node(variant("Bind", std::move(call)), current->getReturnType());
    return tuple(variant("Return", std::move(call)), nullptr);
}

// A parameter as the argument for one of the same type, with no copy that would show.
Json Exporter::forward(const ParmVarDecl *decl)
{
    Json it = node(variant("Local", local(decl)), decl->getType());
    const CXXRecordDecl *object = decl->getType()->getAsCXXRecordDecl();
    if (!decl->getType()->isReferenceType() && !(object && isPinned(object)))
        return it;
    return node(variant("Bind", std::move(it)), context.getLValueReferenceType(decl->getType().getNonReferenceType()));
}

Json Exporter::self()
{
    QualType object = llvm::cast<CXXMethodDecl>(current)->getFunctionObjectParameterType();
    return node(variant("Local", 0), context.getLValueReferenceType(object));
}

unsigned Exporter::local(const VarDecl *decl)
{
    return locals.get(decl, [&] {
        std::string word = decl->getName().str();
        if (const auto *parts = dyn_cast<DecompositionDecl>(decl))
            for (const BindingDecl *it : parts->bindings())
                word += (word.empty() ? "" : "_") + it->getName().str();
        // Range-for declares `__range1`, `__begin1` and `__end1`.
        if (decl->isImplicit() && StringRef(word).starts_with("__"))
            word = StringRef(word).ltrim('_').rtrim("0123456789").str();
        bool isWritten = !decl->isImplicit() && decl->getIdentifier();
        Object result{{"name", text(!word.empty()                       ? word
                                    : current && current->isDefaulted() ? "other"
                                                                        : "unused")},
                      {"ty", type(decl->getType())},
                      {"generated", !isWritten},
                      {"is_result", decl->isNRVOVariable()}};
        result["bounds"] = bounds(decl);
        if (isWritten)
            result["token"] = sources.token(decl->getLocation());
        if (decl->getMaxAlignment())
            result["align"] = decl->getMaxAlignment() / 8;
        return result;
    });
}

unsigned Exporter::global(const VarDecl *any)
{
    const VarDecl *decl = any->getDefinition() ? any->getDefinition() : any->getMostRecentDecl();
    return globals.get(decl->getCanonicalDecl(), [&] {
        QualType element = context.getBaseElementType(decl->getType());
        const CXXRecordDecl *object = element->getAsCXXRecordDecl();
        bool isFixed = element.isConstQualified() && !(object && object->hasMutableFields());
        const VarDecl *initialized = nullptr;
        const Expr *init = decl->getAnyInitializer(initialized);
        bool shared = isShared(decl);
        Object result{{"name", name(decl)}, {"ty", type(decl->getType())}};
        bool isTexture = isTextureReference(decl->getType());
        result["storage"] = isTexture         ? "Texture"
                            : shared          ? (decl->hasExternalStorage() ? "DynamicShared" : "Shared")
                            : isFixed && init ? "ReadOnly"
                            : hasWritten<CUDAConstantAttr>(decl) ? "Constant"
                                                                 : "Device";
        result["bounds"] = bounds(decl);
        result["span"] = sources.wholeSpan(decl->getSourceRange(), true);
        result["undefined"] = !shared && !init && !decl->getDefinition();
        if (decl->getMaxAlignment())
            result["align"] = decl->getMaxAlignment() / 8;
        if (!shared && decl->isFileVarDecl() && !decl->isStaticDataMember() && sources.isUser(decl->getLocation()))
            result["host"] = tuple(text(hostPath(decl)), nullptr);
        if (isTexture)
            return result;
        const auto *construction = dyn_cast_or_null<CXXConstructExpr>(init);
        // CUDA allows a constructor here only if it is constant or empty.
        const APValue *number = init && !shared ? initialized->evaluateValue() : nullptr;
        if (number)
            result["value"] = tuple(literal(*number, decl->getType(), nullptr), written(init, false));
        else if (init && !shared && !(construction && construction->getNumArgs() == 0))
            result["value"] = tuple(unsupported("a static variable whose value is not constant", init), nullptr);
        return result;
    });
}

Json Exporter::run(ArrayRef<Decl *> declarations, bool wantsOutline)
{
    Object host = scan(declarations);
    for (const char *word : {"copy_bytes", "zero_bytes", "load_bits", "load_signed_bits", "store_bits"})
        for (const NamedDecl *it : lookUp(std::string("__clport_") + word))
            function(llvm::cast<FunctionDecl>(it));
    // An overrider may construct further classes, whose overriders are then needed too.
    Array dispatch;
    do {
        for (; !pending.empty(); pending.pop_front()) {
            placement = pending.front().second;
            Json entry = define(pending.front().first);
            functions.entries[functions.ids[pending.front()]] = std::move(entry);
        }
        dispatch.clear();
        if (isRelocatable)
            offerVirtuals();
        for (Slot it : slots)
            dispatch.push_back(dispatchTable(it));
    } while (!pending.empty());
    for (auto [it, way] : addressed) {
        std::string identity;
        llvm::raw_string_ostream stream(identity);
        it->getNameForDiagnostic(stream, context.getPrintingPolicy(), true);
        (*functions.entries[function(it, way)].getAsObject())["address"] =
            tuple(text(identity), text(signature(it->getType(), it->isCXXInstanceMember())));
    }
    host["has_references"] = !lookUp("__clport_has_references").empty();
    host["lambdas"] = std::move(lambdas);
    std::vector<const RecordDecl *> used;
    for (const auto &it : records.ids)
        used.push_back(it.first);
    Json outline = wantsOutline ? Outline(context, sources).run(declarations, used) : nullptr;
    Json linkage = isRelocatable ? keys() : nullptr;
    Json program = tuple(std::move(functions.entries), std::move(globals.entries), std::move(records.entries),
                         std::move(enums.entries), std::move(aliases.entries), std::move(dispatch));
    return tuple(sources.finish(), std::move(program), std::move(host), std::move(linkage), std::move(outline));
}

DeclContextLookupResult Exporter::lookUp(StringRef word)
{
    return context.getTranslationUnitDecl()->lookup(&context.Idents.get(word));
}

} // namespace exporter
