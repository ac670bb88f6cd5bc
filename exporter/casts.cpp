// Conversions, written or implied.
#include "exporter.h"

#include <clang/AST/RecordLayout.h>

namespace exporter
{

Json Exporter::reinterpret(Json place, QualType from, QualType to, const Expr *it)
{
    Json pointer = node(variant("AddressOf", std::move(place)), context.getPointerType(from));
    pointer = node(variant("Cast", "Explicit", std::move(pointer)), context.getPointerType(to));
    return node(variant("Deref", std::move(pointer)), to, it);
}

Json Exporter::cast(const CastExpr *it)
{
    const Expr *operand = it->getSubExpr();
    QualType from = operand->getType(), to = it->getType();
    const char *form = isa<ExplicitCastExpr>(it) ? "Explicit" : "Implicit";
    auto converted = [&] { return node(variant("Cast", form, expr(operand)), to, it); };
    switch (it->getCastKind()) {
    case CK_NoOp:
        if (isa<ImplicitCastExpr>(it) || to->isRecordType() || to->isArrayType() || it->isGLValue()) {
            bool dropsQualifier = it->isGLValue() && (from.getCVRQualifiers() & ~to.getCVRQualifiers());
            bool addsVolatile = it->isGLValue() && to.isVolatileQualified() && !from.isVolatileQualified();
            return dropsQualifier || addsVolatile ? reinterpret(expr(operand), from, to, it) : expr(operand);
        }
        return converted();
    case CK_LValueToRValue:
    case CK_FunctionToPointerDecay:
    case CK_BuiltinFnToFnPtr:
    case CK_UserDefinedConversion:
    case CK_ConstructorConversion:
        return expr(operand);
    case CK_ArrayToPointerDecay:
        return node(variant("Decay", expr(operand)), to);
    case CK_NullToPointer:
    case CK_NullToMemberPointer: {
        Json null = node(variant("Integer", to->isMemberDataPointerType() ? ~uint64_t(0) : 0), to, it);
        if (!operand->HasSideEffects(context))
            return null;
        return node(variant("Binary", ",", expr(operand), std::move(null)), to, it);
    }
    case CK_MemberPointerToBoolean:
        if (from->isMemberFunctionPointerType())
            return converted();
        return node(variant("Binary", "!=", expr(operand), node(variant("Integer", ~uint64_t(0)), from)), to, it);
    case CK_LValueBitCast:
        return reinterpret(expr(operand), from, to, it);
    case CK_LValueToRValueBitCast: {
        Json place = node(variant("AddressOf", expr(operand)), context.getPointerType(from));
        return node(variant("Builtin", tuple("bit_cast", nullptr, "@bit_cast", tuple(std::move(place)))), to, it);
    }
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived:
        return classCast(it);
    case CK_BaseToDerivedMemberPointer:
    case CK_DerivedToBaseMemberPointer:
        return memberPointerCast(it);
    case CK_BitCast:
    case CK_ToVoid:
    case CK_IntegralCast:
    case CK_IntegralToBoolean:
    case CK_IntegralToFloating:
    case CK_IntegralToPointer:
    case CK_FloatingCast:
    case CK_FloatingToBoolean:
    case CK_FloatingToIntegral:
    case CK_PointerToBoolean:
    case CK_PointerToIntegral:
        return converted();
    default:
        return unsupported(it->getCastKind() == CK_Dynamic ? "`dynamic_cast`"
                                                           : "the conversion " + std::string(it->getCastKindName()),
                           it);
    }
}

Json Exporter::memberPointerCast(const CastExpr *it)
{
    QualType to = it->getType();
    bool isOutward = it->getCastKind() == CK_BaseToDerivedMemberPointer, isData = to->isMemberDataPointerType();
    const CXXRecordDecl *part =
        (isOutward ? to : it->getSubExpr()->getType())->castAs<MemberPointerType>()->getMostRecentCXXRecordDecl();
    int64_t offset = 0;
    for (const CXXBaseSpecifier *base : it->path()) {
        offset +=
            context.getASTRecordLayout(part).getBaseClassOffset(base->getType()->getAsCXXRecordDecl()).getQuantity();
        part = base->getType()->getAsCXXRecordDecl();
    }
    auto [step, pointer] = once(it->getSubExpr());
    Json isSet = node(variant("Binary", "!=", pointer, number(isData ? -1 : 0)), context.BoolTy);
    Json moved = node(variant("Binary", isOutward ? "+" : "-", pointer, number(isData ? offset : offset << 32)), to);
    return after(std::move(step), node(variant("Conditional", std::move(isSet), std::move(moved), pointer), to), to);
}

// Between a class and one of its bases, one step of inheritance at a time.
Json Exporter::classCast(const CastExpr *it)
{
    bool isDown = it->getCastKind() == CK_BaseToDerived, isPointer = it->getType()->isPointerType();
    auto objectOf = [&](QualType type) { return isPointer ? type->getPointeeType() : type; };
    Qualifiers qualifiers = objectOf(it->getType()).getQualifiers();
    std::vector<QualType> chain{objectOf(isDown ? it->getType() : it->getSubExpr()->getType())};
    for (const CXXBaseSpecifier *base : it->path()) {
        chain.push_back(context.getQualifiedType(base->getType(), qualifiers));
    }
    auto index = [&](size_t step) {
        return baseIndex(chain[step - 1]->getAsCXXRecordDecl(), chain[step]->getAsCXXRecordDecl());
    };
    Json result = expr(it->getSubExpr());
    // Clang starts a path that has a virtual base with that base.
    bool isVirtual = (*it->path_begin())->isVirtual();
    if (isVirtual) {
        QualType from = context.getPointerType(chain[0]), to = context.getPointerType(chain[1]);
        auto [step, pointer] =
            keep(isPointer ? std::move(result) : node(variant("AddressOf", std::move(result)), from), from);
        result = node(variant("AddressOf", virtualBase(pointer, chain[0]->getAsCXXRecordDecl(), chain[1])), to);
        if (isPointer)
            result = node(variant("Conditional", pointer, std::move(result), node(variant("Integer", 0), to)), to);
        result = after(std::move(step), std::move(result), to);
        if (!isPointer)
            result = node(variant("Deref", std::move(result)), chain[1]);
    }
    if (!isDown) {
        for (size_t step = 1 + isVirtual; step < chain.size(); step++)
            result = node(variant(isPointer ? "Upcast" : "Member", std::move(result), index(step)),
                          isPointer ? context.getPointerType(chain[step]) : chain[step]);
        return result;
    }
    if (!isPointer)
        result = node(variant("AddressOf", std::move(result)), context.getPointerType(chain.back()));
    for (size_t step = chain.size() - 1; step > 0; step--)
        result = node(variant(isPointer ? "Downcast" : "Container", std::move(result), index(step)),
                      context.getPointerType(chain[step - 1]));
    return isPointer ? result : node(variant("Deref", std::move(result)), chain[0]);
}

} // namespace exporter
