// Values that Clang computed, as expressions.
#include "exporter.h"

namespace exporter
{
namespace
{

// Whether an expression is arithmetic on constants or a list of such, so that exporting it reaches no function.
bool isPlain(const Stmt *it, llvm::function_ref<bool(const VarDecl *)> mayName)
{
    if (const auto *named = dyn_cast<DeclRefExpr>(it)) {
        const auto *decl = dyn_cast<VarDecl>(named->getDecl());
        return decl ? decl->getType()->isArithmeticType() && mayName(decl) : isa<EnumConstantDecl>(named->getDecl());
    }
    if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(it))
        return size->isArgumentType();
    if (const auto *list = dyn_cast<InitListExpr>(it); list && list->hasArrayFiller())
        if (!isa<ImplicitValueInitExpr>(list->getArrayFiller()))
            return false;
    bool isKnown = isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr, StringLiteral, ParenExpr,
                       UnaryOperator, BinaryOperator, ConditionalOperator, CastExpr, ConstantExpr, InitListExpr,
                       ImplicitValueInitExpr, SubstNonTypeTemplateParmExpr>(it);
    return isKnown && llvm::all_of(it->children(), [&](const Stmt *part) { return part && isPlain(part, mayName); });
}

} // namespace

Json Exporter::written(const Expr *it, bool mayNameLocals)
{
    auto mayName = [&](const VarDecl *decl) {
        return !decl->hasLocalStorage() || (mayNameLocals && locals.ids.count(decl));
    };
    return !it->isInstantiationDependent() && isPlain(it, mayName) ? expr(it) : nullptr;
}

Json Exporter::constant(const Expr *it, bool mayNameLocals)
{
    Json number = literal(APValue(it->EvaluateKnownConstInt(context)), it->getType(), it);
    return tuple(std::move(number), written(it, mayNameLocals));
}

// Null unless the value is known.
Json Exporter::folded(const Expr *it)
{
    Expr::EvalResult result;
    if (!it->EvaluateAsRValue(result, context) || result.HasSideEffects)
        return nullptr;
    return literal(result.Val, it->getType(), it);
}

Json Exporter::literal(const APValue &it, QualType result, const Expr *from)
{
    Array items;
    switch (it.getKind()) {
    case APValue::None:
    case APValue::Indeterminate:
        return node("Zero", result);
    case APValue::Int:
        return node(variant("Integer", it.getInt().extOrTrunc(64).getZExtValue()), result, from);
    case APValue::Float: {
        llvm::APFloat number = it.getFloat();
        bool losesBits = false;
        number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &losesBits);
        return node(variant("Real", number.bitcastToAPInt().getZExtValue()), result, from);
    }
    case APValue::LValue:
        return address(it, result);
    case APValue::MemberPointer: {
        const ValueDecl *decl = it.getMemberPointerDecl();
        if (!decl)
            return node(variant("Integer", result->isMemberDataPointerType() ? ~uint64_t(0) : 0), result, from);
        int64_t offset = context.getMemberPointerPathAdjustment(it).getQuantity();
        if (const auto *method = dyn_cast<CXXMethodDecl>(decl)) {
            Json plain = functionAddress(method, result, from);
            return offset ? node(variant("Binary", "+", std::move(plain), number(offset * (int64_t(1) << 32))), result)
                          : plain;
        }
        offset += context.getFieldOffset(decl) / 8;
        return node(variant("Integer", uint64_t(offset)), result, from);
    }
    case APValue::Array: {
        QualType element = context.getAsArrayType(result)->getElementType();
        for (unsigned i = 0; i < it.getArrayInitializedElts(); i++)
            items.push_back(literal(it.getArrayInitializedElt(i), element, nullptr));
        Json rest = it.hasArrayFiller() ? literal(it.getArrayFiller(), element, nullptr) : nullptr;
        return list(std::move(items), result, from, 0, std::move(rest));
    }
    case APValue::Struct: {
        const CXXRecordDecl *decl = result->getAsCXXRecordDecl();
        if (decl->isDynamicClass())
            return node(variant("Unsupported", "a constant object with virtual functions"), result, from);
        for (auto [index, base] : llvm::enumerate(decl->bases()))
            items.push_back(literal(it.getStructBase(index), base.getType(), nullptr));
        for (const FieldDecl *each : decl->fields())
            if (!each->isUnnamedBitField())
                items.push_back(literal(it.getStructField(each->getFieldIndex()), each->getType(), nullptr));
        return list(std::move(items), result, from);
    }
    case APValue::Union:
        if (!it.getUnionField())
            return node("Zero", result);
        items.push_back(literal(it.getUnionValue(), it.getUnionField()->getType(), nullptr));
        return list(std::move(items), result, from, fieldIndex(it.getUnionField()));
    default:
        break;
    }
    return node(variant("Unsupported", "a constant of this kind"), result, from);
}

Json Exporter::address(const APValue &it, QualType result)
{
    APValue::LValueBase base = it.getLValueBase();
    uint64_t offset = it.getLValueOffset().getQuantity();
    if (!base) {
        Json number = node(variant("Integer", offset), offset ? context.UnsignedLongTy : result);
        return offset ? node(variant("Cast", "Explicit", std::move(number)), result) : number;
    }
    const auto *decl = base.dyn_cast<const ValueDecl *>();
    const auto *unnamed = base.dyn_cast<const Expr *>();
    if (const auto *target = dyn_cast_or_null<FunctionDecl>(decl))
        return functionAddress(target, result, nullptr);
    const auto *named = dyn_cast_or_null<VarDecl>(decl);
    if (result->isReferenceType() || !((named && named->hasGlobalStorage()) || isa_and_nonnull<StringLiteral>(unnamed)))
        return node(variant("Unsupported", "a constant that refers to a temporary"), result);
    Json object = named ? node(variant("Global", global(named)), named->getType()) : expr(unnamed);
    bool isArray = base.getType()->isArrayType();
    QualType pointer = isArray ? context.getArrayDecayedType(base.getType()) : context.getPointerType(base.getType());
    object = node(variant(isArray ? "Decay" : "AddressOf", std::move(object)), pointer);
    if (offset) {
        uint64_t step = context.getTypeSizeInChars(pointer->getPointeeType()).getQuantity();
        if (offset % step) {
            step = 1;
            pointer = context.getPointerType(context.CharTy);
            object = node(variant("Cast", "Explicit", std::move(object)), pointer);
        }
        Json count = node(variant("Integer", offset / step), context.LongTy);
        object = node(variant("Binary", "+", std::move(object), std::move(count)), pointer);
    }
    return context.hasSimilarType(pointer, result) ? object
                                                   : node(variant("Cast", "Explicit", std::move(object)), result);
}

} // namespace exporter
