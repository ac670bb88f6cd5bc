// The statements and expressions of the outline. Only expressions have structure there: control flow does not matter.
#include "host_code.h"

#include <llvm/Support/SaveAndRestore.h>

namespace exporter
{
namespace
{

Array one(Json it)
{
    Array all;
    all.push_back(std::move(it));
    return all;
}

} // namespace

Json Outline::run(ArrayRef<Decl *> declarations, ArrayRef<const RecordDecl *> shared)
{
    for (const Decl *it : declarations)
        visit(it);
    std::vector<std::string> records;
    for (const RecordDecl *it : shared)
        if (sources.isUser(it->getLocation()))
            records.push_back(position(it->getLocation()));
    for (const RecordDecl *it : copied)
        records.push_back(position(it->getLocation()));
    llvm::sort(records);
    return tuple(std::move(files), std::move(places), std::move(roots), std::move(kernels), Array(records));
}

void Outline::visit(const Decl *decl)
{
    if (!decl || decl->isInvalidDecl() || !sources.isUser(decl->getLocation()) || !seen.insert(decl).second)
        return;
    if (const auto *outer = dyn_cast<FunctionTemplateDecl>(decl)) {
        if (outer->getTemplatedDecl()->hasAttr<CUDAGlobalAttr>())
            kernel(outer->getTemplatedDecl());
        for (const FunctionDecl *instance : outer->specializations())
            visit(instance);
    } else if (const auto *outer = dyn_cast<ClassTemplateDecl>(decl)) {
        for (const Decl *instance : outer->specializations())
            visit(instance);
    } else if (const auto *outer = dyn_cast<FriendDecl>(decl)) {
        visit(outer->getFriendDecl());
    } else if (decl->isTemplated()) {
        return;
    } else if (const auto *it = dyn_cast<FunctionDecl>(decl)) {
        function(it);
    } else if (const auto *it = dyn_cast<VarDecl>(decl)) {
        place(it);
        if (it->getInit())
            roots.push_back(store(it, it->getInit()));
        if (const auto *parts = dyn_cast<DecompositionDecl>(it))
            for (const BindingDecl *part : parts->bindings())
                roots.push_back(node("Other", nullptr, one(expr(part->getBinding()))));
    } else if (const auto *it = dyn_cast<FieldDecl>(decl)) {
        place(it);
        if (it->getInClassInitializer())
            roots.push_back(store(it, it->getInClassInitializer()));
    } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(decl)) {
        for (const Decl *inner : llvm::cast<DeclContext>(decl)->decls())
            visit(inner);
    }
}

void Outline::function(const FunctionDecl *decl)
{
    bool isKernel = decl->hasAttr<CUDAGlobalAttr>();
    if (decl->isImplicit() || decl->isDefaulted() ||
        (!deviceLambdas && hasWritten<CUDADeviceAttr>(decl) && !decl->hasAttr<CUDAHostAttr>()))
        return;
    llvm::SaveAndRestore outer(current, decl);
    place(decl);
    for (const ParmVarDecl *it : decl->parameters()) {
        place(it);
        if (it->hasDefaultArg() && !it->hasUninstantiatedDefaultArg() && !it->hasInheritedDefaultArg())
            roots.push_back(store(it, it->getDefaultArg()));
    }
    if (isKernel && !decl->isTemplateInstantiation())
        kernel(decl);
    if (isKernel || !decl->doesThisDeclarationHaveABody())
        return;
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(decl))
        for (const CXXCtorInitializer *it : constructor->inits())
            if (it->isWritten())
                roots.push_back(store(it->getAnyMember(), it->getInit()));
    statement(decl->getBody(), false);
}

// One declaration of a kernel or kernel template.
void Outline::kernel(const FunctionDecl *decl)
{
    Array parameters;
    bool isSimple = !isOverloaded(decl) && !decl->getPrimaryTemplate() && !decl->getFriendObjectKind() &&
                    decl->getFunctionTypeLoc();
    for (const ParmVarDecl *it : decl->parameters()) {
        parameters.push_back(exporter::text(it->getName()));
        isSimple &=
            !it->isParameterPack() && it->getDeclName() != decl->getDeclName() && !it->getType().isVolatileQualified();
    }
    std::vector<std::string> names;
    if (const FunctionTemplateDecl *outer = decl->getDescribedFunctionTemplate()) {
        isSimple &= !outer->specializations().empty();
        for (const NamedDecl *it : *outer->getTemplateParameters()) {
            names.push_back(it->getNameAsString());
            isSimple &= !it->isParameterPack() && !it->getName().empty();
        }
    }
    std::string name = decl->getNameAsString() + (names.empty() ? "" : "<" + llvm::join(names, ", ") + ">");
    FunctionTypeLoc header = decl->getFunctionTypeLoc();
    bool isWritten = isSimple && header.getLParenLoc().isFileID();
    kernels.push_back(tuple(exporter::text(name), text(manager.getExpansionLoc(decl->getLocation())),
                            isWritten ? text(header.getParensRange()) : nullptr, std::move(parameters),
                            decl->doesThisDeclarationHaveABody()));
}

void Outline::statement(const Stmt *it, bool isInBlock)
{
    if (const auto *value = dyn_cast_or_null<Expr>(it)) {
        roots.push_back(node(isInBlock ? "Discard" : "Other", nullptr, one(expr(value))));
    } else if (const auto *group = dyn_cast_or_null<DeclStmt>(it)) {
        for (const Decl *each : group->decls()) {
            if (!isInBlock && !group->isSingleDecl())
                inseparable.insert(each);
            visit(each);
        }
    } else if (const auto *exit = dyn_cast_or_null<ReturnStmt>(it); exit && exit->getRetValue()) {
        roots.push_back(store(current, exit->getRetValue()));
    } else if (it) {
        // The last child of these is a statement too, and so are an `if`'s branches.
        const auto *branch = dyn_cast<IfStmt>(it);
        const auto *loop = dyn_cast<ForStmt>(it);
        const Stmt *last = nullptr;
        for (const Stmt *inner : it->children())
            last = inner;
        for (const Stmt *inner : it->children())
            statement(inner, isa<CompoundStmt>(it) || (branch && inner == branch->getThen()) ||
                                 (inner == last && !isa<DoStmt>(it)) || (loop && inner == loop->getInc()));
    }
}

Json Outline::node(Json kind, const Stmt *from, Array operands)
{
    const auto *value = dyn_cast_or_null<Expr>(from);
    const RecordDecl *handle =
        value && value->getType()->isPointerType() ? value->getType()->getPointeeType()->getAsRecordDecl() : nullptr;
    return tuple(std::move(kind), from ? text(from->getSourceRange()) : nullptr, std::move(operands),
                 handle && handle->getName() == "CUevent_st");
}

Json Outline::store(const ValueDecl *target, const Expr *value)
{
    Json id = place(target);
    return node(id == nullptr ? Json("Other") : variant("Store", id), nullptr, one(expr(value)));
}

Array Outline::operands(const Stmt *it)
{
    Array all;
    for (const Stmt *inner : it->children())
        if (const auto *value = dyn_cast_or_null<Expr>(inner))
            all.push_back(expr(value));
        else
            statement(inner, false);
    return all;
}

Json Outline::name(const ValueDecl *decl, const Expr *it, const Expr *object)
{
    Array inner;
    if (object)
        inner.push_back(expr(object));
    if (const auto *function = dyn_cast<FunctionDecl>(decl); function && sources.isUser(decl->getLocation())) {
        Array all = one(place(function));
        for (const ParmVarDecl *parameter : function->parameters())
            all.push_back(place(parameter));
        return node(variant("Function", std::move(all), function->hasAttr<CUDAGlobalAttr>()), it, std::move(inner));
    }
    if (Json id = place(decl); id != nullptr && !deviceLambdas)
        return node(variant("Name", id, !object || isa<CXXThisExpr>(object->IgnoreImpCasts())), it, std::move(inner));
    else if (id != nullptr)
        return node(variant("Captured", id), it, std::move(inner));
    const auto *parent = dyn_cast<RecordDecl>(decl->getDeclContext());
    if (parent && parent->getName() == "cudaDeviceProp")
        return node(variant("Property", exporter::text(decl->getNameAsString())), it, std::move(inner));
    return node("Other", it, std::move(inner));
}

Json Outline::cast(const CastExpr *it)
{
    const Expr *from = it->getSubExpr();
    if (it->getCastKind() == CK_NullToPointer)
        return node("Null", it);
    Array inner = one(expr(from));
    if (it->getCastKind() == CK_ToVoid)
        return node("Discard", it, std::move(inner));
    if (it->getCastKind() == CK_PointerToBoolean)
        return node("Test", it, std::move(inner));
    // A base class may lie anywhere in the object.
    if (it->getCastKind() == CK_DerivedToBase || it->getCastKind() == CK_BaseToDerived)
        return node("Other", it, std::move(inner));
    bool isLent = it->getCastKind() == CK_NoOp && it->isLValue() && it->getType().isConstQualified() &&
                  it->getType()->isPointerType();
    if (isa<ImplicitCastExpr>(it))
        return it->getCastKind() == CK_LValueToRValue || isLent ? node("Load", it, std::move(inner))
               : it->getType()->isPointerType() || it->getType()->isArithmeticType()
                   ? std::move(inner[0])
                   : node("Other", it, std::move(inner));
    if (!it->getType()->isPointerType() || !from->getType()->isPointerType() || it->isGLValue())
        return node("Other", it, std::move(inner));
    QualType element = it->getType()->getPointeeType();
    bool isKnown = element->isBuiltinType() && !element->isVoidType() && !(current && isInstantiated(current));
    return node(variant("Cast", isKnown ? exporter::text(element.getUnqualifiedType().getAsString()) : nullptr,
                        element->isPointerType()),
                it, std::move(inner));
}

// A kernel may read the bytes of such a record as another type.
void Outline::noteCopied(QualType type)
{
    const RecordDecl *record = type->getPointeeOrArrayElementType()->getAsRecordDecl();
    record = record ? record->getDefinition() : nullptr;
    if (!record || !sources.isUser(record->getLocation()) || !copied.insert(record).second)
        return;
    for (const FieldDecl *field : record->fields())
        if (!field->getType()->isPointerType())
            noteCopied(field->getType());
    if (const auto *derived = dyn_cast<CXXRecordDecl>(record))
        for (const CXXBaseSpecifier &base : derived->bases())
            noteCopied(base.getType());
}

// A template argument, if possible as a parameter of the template that is being instantiated.
std::string Outline::spelled(const TemplateArgument &argument)
{
    std::vector<std::pair<const TemplateParameterList *, const TemplateArgumentList *>> scopes;
    if (const FunctionDecl *pattern = current ? current->getTemplateInstantiationPattern() : nullptr) {
        if (const auto *outer = pattern->getDescribedFunctionTemplate())
            scopes.emplace_back(outer->getTemplateParameters(), current->getTemplateSpecializationArgs());
        const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(current->getDeclContext());
        const auto *record = dyn_cast<CXXRecordDecl>(pattern->getDeclContext());
        if (instance && record && record->getDescribedClassTemplate())
            scopes.emplace_back(pattern->getNumTemplateParameterLists()
                                    ? pattern->getTemplateParameterList(0)
                                    : record->getDescribedClassTemplate()->getTemplateParameters(),
                                &instance->getTemplateArgs());
    }
    for (auto [names, values] : scopes)
        for (unsigned at = 0; values && at < std::min(names->size(), values->size()); at++)
            if (values->get(at).structurallyEquals(argument) && names->getParam(at)->getIdentifier())
                return names->getParam(at)->getNameAsString();
    std::string written;
    llvm::raw_string_ostream stream(written);
    argument.print(context.getPrintingPolicy(), stream, true);
    return written;
}

// The operands are the arguments, and then `rest`: the object or a launch's configuration.
Json Outline::call(const Expr *it, const FunctionDecl *callee, ArrayRef<const Expr *> arguments, const Expr *rest)
{
    Array inner, targets, values;
    for (auto [at, argument] : llvm::enumerate(arguments)) {
        bool isDefault = isa<CXXDefaultArgExpr>(argument);
        inner.push_back(isDefault ? node("Default", nullptr) : expr(argument));
        targets.push_back(at < callee->getNumParams() ? place(callee->getParamDecl(at)) : nullptr);
        if (callee->getIdentifier() && callee->getName().starts_with("cudaMemcpy"))
            noteCopied(argument->IgnoreParenCasts()->getType());
        Expr::EvalResult result;
        bool isFixed = argument->getType()->isIntegralOrEnumerationType() && argument->EvaluateAsInt(result, context);
        values.push_back(isFixed ? Json(result.Val.getInt().extOrTrunc(64).getSExtValue()) : nullptr);
    }
    if (rest)
        inner.push_back(expr(rest));
    Object facts{{"name", exporter::text(callee->getNameAsString())},
                 {"targets", std::move(targets)},
                 {"values", std::move(values)},
                 {"result", place(callee)},
                 {"is_launch", isa<CUDAKernelCallExpr>(it)}};
    if (!sources.isUser(callee->getLocation()))
        facts["header"] = exporter::text(manager.getFilename(manager.getExpansionLoc(callee->getLocation())));
    const auto *launch = dyn_cast<CUDAKernelCallExpr>(it);
    const auto *named = launch ? dyn_cast<DeclRefExpr>(launch->getCallee()->IgnoreParenImpCasts()) : nullptr;
    const TemplateArgumentList *list = callee->getTemplateSpecializationArgs();
    if (named && list && named->getNumTemplateArgs() < list->size()) {
        std::vector<std::string> all;
        for (const TemplateArgument &argument : list->asArray().drop_front(named->getNumTemplateArgs()))
            all.push_back(spelled(argument));
        // Only the end of what is written changes.
        bool hasList = named->hasExplicitTemplateArgs();
        std::string start = !hasList ? callee->getNameAsString() + "<" : named->getNumTemplateArgs() ? ", " : "";
        std::string written = start + llvm::join(all, ", ") + ">";
        facts["deduced"] = tuple(current && !StringRef(written).contains('(') ? text(named->getEndLoc()) : nullptr,
                                 exporter::text(written));
    }
    return node(variant("Call", std::move(facts)), it, std::move(inner));
}

Json Outline::expr(const Expr *it)
{
    if (!it)
        return node("Other", nullptr);
    if (const auto *full = dyn_cast<FullExpr>(it))
        return expr(full->getSubExpr());
    if (const auto *named = dyn_cast<DeclRefExpr>(it))
        return name(named->getDecl(), it, nullptr);
    if (const auto *member = dyn_cast<MemberExpr>(it))
        return name(member->getMemberDecl(), it, member->getBase());
    if (const auto *conversion = dyn_cast<CastExpr>(it))
        return cast(conversion);
    if (const auto *made = dyn_cast<CXXConstructExpr>(it))
        return call(it, made->getConstructor(), {made->getArgs(), made->getNumArgs()}, nullptr);
    if (const auto *called = dyn_cast<CallExpr>(it);
        called && called->getDirectCallee() && !isa<CXXOperatorCallExpr>(it)) {
        const auto *member = dyn_cast<MemberExpr>(called->getCallee()->IgnoreParenImpCasts());
        const auto *launch = dyn_cast<CUDAKernelCallExpr>(it);
        return call(it, called->getDirectCallee(), {called->getArgs(), called->getNumArgs()},
                    launch   ? launch->getConfig()
                    : member ? member->getBase()
                             : nullptr);
    }
    if (const auto *lambda = dyn_cast<LambdaExpr>(it)) {
        llvm::SaveAndRestore depth(deviceLambdas,
                                   deviceLambdas + hasWritten<CUDADeviceAttr>(lambda->getCallOperator()));
        Array captured;
        for (auto [capture, value] : llvm::zip(lambda->captures(), lambda->capture_inits()))
            if (lambda->isInitCapture(&capture))
                visit(capture.getCapturedVar());
            else if (deviceLambdas)
                captured.push_back(expr(value));
        visit(lambda->isGenericLambda() ? llvm::cast<Decl>(lambda->getDependentCallOperator())
                                        : lambda->getCallOperator());
        return node("Other", it, std::move(captured));
    }
    if (const auto *list = dyn_cast<InitListExpr>(it)) {
        const auto *record = list->getType()->getAsCXXRecordDecl();
        if (!record || list->isTransparent())
            return node(list->getType()->isArrayType() ? "List"
                        : list->getNumInits()          ? "Paren"
                                                       : "Null",
                        it, operands(it));
        std::vector<const ValueDecl *> targets(record->getNumBases());
        for (const FieldDecl *field : record->fields())
            if (!field->isUnnamedBitField())
                targets.push_back(field);
        Array all;
        for (auto [target, value] : llvm::zip(targets, list->inits()))
            all.push_back(store(target, value));
        return node("Other", it, std::move(all));
    }
    if (const auto *block = dyn_cast<StmtExpr>(it)) {
        for (const Stmt *inner : block->getSubStmt()->body())
            statement(inner, inner != block->getSubStmt()->body_back());
        return node("Other", it);
    }
    if (const auto *shortened = dyn_cast<OpaqueValueExpr>(it))
        return node("Other", it, one(expr(shortened->getSourceExpr())));
    const auto *unary = dyn_cast<UnaryOperator>(it);
    const auto *binary = dyn_cast<BinaryOperator>(it);
    return node(unary                          ? variant("Unary", UnaryOperator::getOpcodeStr(unary->getOpcode()).str())
                : binary                       ? variant("Binary", binary->getOpcodeStr().str())
                : isa<ParenExpr>(it)           ? "Paren"
                : isa<ArraySubscriptExpr>(it)  ? "Index"
                : isa<ConditionalOperator>(it) ? "Choice"
                : isa<UnaryExprOrTypeTraitExpr>(it)                                          ? "Size"
                : isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXDefaultInitExpr>(it) ? "Null"
                : isa<CallExpr, CXXNewExpr>(it)                                              ? "Effect"
                                                                                             : "Other",
                it, operands(it));
}

} // namespace exporter
