// Calls. A method's object becomes its first argument.
#include "exporter.h"

#include <clang/Basic/Builtins.h>

namespace exporter
{

Array Exporter::values(ArrayRef<const Expr *> all)
{
    Array result;
    for (const Expr *it : all)
        result.push_back(value(it));
    return result;
}

Json Exporter::functionAddress(const FunctionDecl *decl, QualType it, const Expr *from)
{
    const auto *method = dyn_cast<CXXMethodDecl>(decl);
    if (decl->hasAttr<CUDAGlobalAttr>())
        return unsupported("the address of a kernel", from);
    Placement way = method && method->isVirtual() ? dispatching : Placement();
    addressed.insert({decl->getCanonicalDecl(), way});
    return node(variant("FunctionAddress", function(decl, way)), it, from);
}

Json Exporter::invoke(const FunctionDecl *decl, Array arguments, const Expr *from)
{
    auto form = annotation(decl, "clport:");
    if (!form)
        return node(variant("Call", function(decl), std::move(arguments)), decl->getReturnType(), from);
    auto [header, rest] = form->split('|');
    bool hasHeader = header.ends_with(".clh");
    Json builtin = tuple(text(decl->getNameAsString()), hasHeader ? text(header) : nullptr,
                         text(hasHeader ? rest : *form), std::move(arguments));
    return node(variant("Builtin", std::move(builtin)), decl->getReturnType(), from);
}

Json Exporter::call(const CallExpr *it)
{
    ArrayRef<const Expr *> arguments(it->getArgs(), it->getNumArgs());
    const Expr *callee = it->getCallee()->IgnoreParens();
    const FunctionDecl *decl = it->getDirectCallee();
    if (isa<CUDAKernelCallExpr>(it))
        return unsupported("a launch from device code", it);
    if (const auto *scalar = dyn_cast<CXXPseudoDestructorExpr>(callee))
        return node(variant("Cast", "Explicit", expr(scalar->getBase())), context.VoidTy, it);
    if (const auto *bound = dyn_cast<BinaryOperator>(callee); bound && bound->isPtrMemOp())
        return methodPointerCall(it, bound);
    if (!decl)
        return node(variant("CallPointer", expr(callee), values(arguments)), it->getCallReturnType(context), it);
    // An overloaded assignment evaluates its right side first, as the built-in one does.
    const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(it);
    if (overloaded && overloaded->isAssignmentOp() && !known.count(arguments[1]) &&
        !(arguments[1]->isPRValue() && arguments[1]->getType()->isRecordType())) {
        auto changes = [&](const Expr *side, bool maybe) { return side->HasSideEffects(context, maybe); };
        if (changes(arguments[1], true) && (changes(arguments[0], true) || changes(arguments[1], false))) {
            auto [step, kept] = once(arguments[1]);
            known.try_emplace(arguments[1], std::move(kept));
            Json whole = after(std::move(step), call(it), it->getType());
            known.erase(arguments[1]);
            return whole;
        }
    }
    // Calls such as `std::numeric_limits<int>::max()` read better as their values.
    bool isLibrary = !sources.isUser(decl->getLocation()) && !annotation(decl, "clport:");
    if (isLibrary && (decl->isConstexpr() || decl->getBuiltinID()) && it->isPRValue() &&
        it->getType()->isArithmeticType() && (arguments.empty() || !decl->hasBody()))
        if (Json computed = folded(it); computed != nullptr)
            return computed;
    if (decl->getBuiltinID() && !annotation(decl, "clport:") && !decl->hasBody())
        return compilerBuiltin(it, decl);
    if (const auto *method = dyn_cast<CXXMethodDecl>(decl); method && method->isInstance())
        return methodCall(it, method);
    Json result = invoke(decl, values(arguments), it);
    const auto *owner = dyn_cast<MemberExpr>(callee->IgnoreImpCasts());
    if (!owner || !owner->getBase()->HasSideEffects(context))
        return result;
    return node(variant("Binary", ",", expr(owner->getBase()), std::move(result)), it->getType(), it);
}

// A pointer to a method has the function's number in its low half, and in its high half the object's adjustment.
Json Exporter::methodPointerCall(const CallExpr *it, const BinaryOperator *bound)
{
    auto [step, pointer] = once(bound->getRHS());
    Json object = expr(bound->getLHS());
    if (bound->getOpcode() == BO_PtrMemD)
        object = node(variant("AddressOf", std::move(object)), context.getPointerType(bound->getLHS()->getType()));
    Json bits = node(variant("Cast", "Explicit", pointer), context.LongTy);
    object = shifted(std::move(object), node(variant("Binary", ">>", std::move(bits), number(32)), context.LongTy),
                     context.CharTy);
    Array all = values({it->getArgs(), it->getNumArgs()});
    all.insert(all.begin(), node(variant("AddressOf", std::move(object)), context.getPointerType(context.CharTy)));
    Json result = node(variant("CallPointer", std::move(pointer), std::move(all)), it->getCallReturnType(context), it);
    return after(std::move(step), std::move(result), it->getType());
}

Json Exporter::receiver(const Expr *it, bool isPointer)
{
    QualType target = isPointer ? it->getType()->getPointeeType() : it->getType();
    Json object = isPointer ? node(variant("Deref", expr(it)), target) : expr(it);
    return node(variant("Bind", std::move(object)), context.getLValueReferenceType(target));
}

Json Exporter::methodCall(const CallExpr *it, const CXXMethodDecl *method)
{
    ArrayRef<const Expr *> arguments(it->getArgs(), it->getNumArgs());
    const auto *named = dyn_cast<MemberExpr>(it->getCallee()->IgnoreParens());
    const Expr *object = named ? named->getBase() : arguments.front();
    arguments = arguments.drop_front(!named);
    bool isPointer = named && named->isArrow();
    if (method->isTrivial()) {
        Json place = expr(object);
        if (isPointer)
            place = node(variant("Deref", std::move(place)), object->getType()->getPointeeType());
        if (isa<CXXDestructorDecl>(method))
            return node(variant("Destroy", std::move(place)), context.VoidTy, it);
        return node(variant("Assign", nullptr, std::move(place), expr(arguments[0])), it->getType(), it);
    }
    Array all;
    all.push_back(receiver(object, isPointer));
    for (Json &each : values(arguments))
        all.push_back(std::move(each));
    bool isFixed =
        (named && named->hasQualifier()) || declaresSameEntity(method->getDevirtualizedMethod(object, false), method);
    if (method->isVirtual() && !isFixed)
        return node(variant("CallVirtual", slot({method->getCanonicalDecl(), nullptr}), std::move(all)),
                    method->getReturnType(), it);
    return invoke(method, std::move(all), it);
}

// One of Clang's own functions, which have no bodies. Most have a twin in our headers.
Json Exporter::compilerBuiltin(const CallExpr *it, const FunctionDecl *decl)
{
    ArrayRef<const Expr *> arguments(it->getArgs(), it->getNumArgs());
    switch (decl->getBuiltinID()) {
    case Builtin::BImove:
    case Builtin::BImove_if_noexcept:
    case Builtin::BIforward:
    case Builtin::BIas_const:
    case Builtin::BI__builtin_launder:
    case Builtin::BI__builtin_expect:
    case Builtin::BI__builtin_assume_aligned:
        return expr(arguments[0]);
    case Builtin::BIaddressof:
    case Builtin::BI__addressof:
    case Builtin::BI__builtin_addressof:
        return node(variant("AddressOf", expr(arguments[0])), it->getType(), it);
    case Builtin::BI__builtin_assume:
    case Builtin::BI__builtin_prefetch:
    case Builtin::BI__builtin_unreachable:
        return node("Zero", context.VoidTy);
    }
    StringRef word = decl->getName();
    word.consume_front("__builtin_");
    static const std::map<StringRef, StringRef> renamed{{"popcount", "__popc"}, {"popcountll", "__popcll"},
                                                        {"clz", "__clz"},       {"clzll", "__clzll"},
                                                        {"ffs", "__ffs"},       {"trap", "__trap"}};
    for (const NamedDecl *found : lookUp(renamed.count(word) ? renamed.at(word) : word)) {
        const auto *twin = dyn_cast<FunctionDecl>(found->getUnderlyingDecl());
        if (!twin || !hasWritten<CUDADeviceAttr>(twin) || twin->getNumParams() != arguments.size())
            continue;
        auto fits = [&](const auto &pair) {
            QualType wanted = std::get<0>(pair)->getType(), given = std::get<1>(pair)->getType();
            return wanted->isFloatingType() == given->isFloatingType() &&
                   context.getTypeSize(wanted) == context.getTypeSize(given);
        };
        if (llvm::all_of(llvm::zip(twin->parameters(), arguments), fits))
            return invoke(twin, values(arguments), it);
    }
    return unsupported("the built-in function `" + decl->getName() + "`", it);
}

} // namespace exporter
