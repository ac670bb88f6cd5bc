// Conversions, written or implied.
#include "exporter.h"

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
    auto number = [&](uint64_t bits) { return node(variant("Integer", bits), to, it); };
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
        Json null = number(to->isMemberDataPointerType() ? ~uint64_t(0) : 0);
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
        if (Json known = to->isMemberDataPointerType() ? folded(it) : nullptr; known != nullptr)
            return known;
        return unsupported(it->getCastKind() == CK_Dynamic ? "`dynamic_cast`"
                                                           : "the conversion " + std::string(it->getCastKindName()),
                           it);
    }
}

// Between a class and one of its bases, one step of inheritance at a time.
Json Exporter::classCast(const CastExpr *it)
{
    bool isDown = it->getCastKind() == CK_BaseToDerived, isPointer = it->getType()->isPointerType();
    auto objectOf = [&](QualType type) { return isPointer ? type->getPointeeType() : type; };
    Qualifiers qualifiers = objectOf(it->getType()).getQualifiers();
    std::vector<QualType> chain{objectOf(isDown ? it->getType() : it->getSubExpr()->getType())};
    for (const CXXBaseSpecifier *base : it->path()) {
        if (base->isVirtual())
            return unsupported("a virtual base class", it);
        chain.push_back(context.getQualifiedType(base->getType(), qualifiers));
    }
    auto index = [&](size_t step) {
        return baseIndex(chain[step - 1]->getAsCXXRecordDecl(), chain[step]->getAsCXXRecordDecl());
    };
    Json result = expr(it->getSubExpr());
    if (!isDown) {
        for (size_t step = 1; step < chain.size(); step++)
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
