// Expressions that make or end objects: constructors, lists, temporaries, lambdas, `new` and `delete`.
#include "exporter.h"

#include <llvm/Support/SaveAndRestore.h>

namespace exporter
{

// Null for any other expression.
Json Exporter::object(const Expr *it)
{
    QualType result = it->getType();
    switch (it->getStmtClass()) {
    case Stmt::CXXConstructExprClass:
    case Stmt::CXXTemporaryObjectExprClass:
        return construct(llvm::cast<CXXConstructExpr>(it), result);
    case Stmt::CXXInheritedCtorInitExprClass: {
        Array arguments;
        for (const ParmVarDecl *parameter : current->parameters())
            arguments.push_back(forward(parameter));
        unsigned constructor =
            function(llvm::cast<CXXInheritedCtorInitExpr>(it)->getConstructor(), std::exchange(nextPlacement, {}));
        return node(variant("Construct", constructor, std::move(arguments), false), result);
    }
    case Stmt::MaterializeTemporaryExprClass: {
        const auto *temporary = llvm::cast<MaterializeTemporaryExpr>(it);
        bool isProlonged = temporary->getStorageDuration() == SD_Automatic;
        return node(variant("Temporary", expr(temporary->getSubExpr()), isProlonged), result);
    }
    case Stmt::ImplicitValueInitExprClass:
    case Stmt::CXXScalarValueInitExprClass:
        return result->isMemberDataPointerType() ? node(variant("Integer", ~uint64_t(0)), result)
                                                 : node("Zero", result);
    case Stmt::InitListExprClass: {
        const auto *all = llvm::cast<InitListExpr>(it);
        if (all->getSemanticForm())
            return expr(all->getSemanticForm());
        if (all->isStringLiteralInit() || (result->isScalarType() && all->getNumInits() == 1))
            return expr(all->getInit(0));
        return aggregate(it, all->inits(), all->getArrayFiller(), all->getInitializedFieldInUnion());
    }
    case Stmt::CXXParenListInitExprClass: {
        const auto *all = llvm::cast<CXXParenListInitExpr>(it);
        return aggregate(it, all->getInitExprs(), all->getArrayFiller(), all->getInitializedFieldInUnion());
    }
    case Stmt::LambdaExprClass: {
        Array captures;
        for (const Expr *capture : llvm::cast<LambdaExpr>(it)->capture_inits())
            captures.push_back(capture ? value(capture) : unsupported("an array of variable length", it));
        return list(std::move(captures), result, it);
    }
    case Stmt::CXXStdInitializerListExprClass: {
        const Expr *elements = llvm::cast<CXXStdInitializerListExpr>(it)->getSubExpr();
        uint64_t count = context.getAsConstantArrayType(elements->getType())->getSize().getZExtValue();
        Array parts;
        parts.push_back(node(variant("Decay", expr(elements)), context.getArrayDecayedType(elements->getType())));
        parts.push_back(node(variant("Integer", count), context.getSizeType()));
        return list(std::move(parts), result, it);
    }
    case Stmt::ArrayInitLoopExprClass: {
        const auto *copy = llvm::cast<ArrayInitLoopExpr>(it);
        if (context.getBaseElementType(result).isTriviallyCopyableType(context))
            return expr(copy->getCommonExpr());
        // The source array is in terms of the enclosing loop, and each element in terms of this one.
        known.try_emplace(copy->getCommonExpr(), expr(copy->getCommonExpr()));
        unsigned rank = 0;
        for (QualType part = result; part->isArrayType(); part = context.getAsArrayType(part)->getElementType())
            rank++;
        llvm::SaveAndRestore inner(arrayRank, rank);
        Json each = node(variant("Each", expr(copy->getSubExpr())), result);
        known.erase(copy->getCommonExpr());
        return each;
    }
    case Stmt::ArrayInitIndexExprClass:
        return node(variant("Position", arrayRank), result);
    case Stmt::CXXNewExprClass:
        return create(llvm::cast<CXXNewExpr>(it));
    case Stmt::CXXDeleteExprClass:
        return destroy(llvm::cast<CXXDeleteExpr>(it));
    default:
        return nullptr;
    }
}

Json Exporter::list(Array items, QualType it, const Expr *from, unsigned first, Json rest, bool self)
{
    return node(variant("List", tuple(first, std::move(items), std::move(rest), self)), it, from);
}

Json Exporter::aggregate(const Expr *it, ArrayRef<const Expr *> items, const Expr *filler, const FieldDecl *chosen)
{
    if (it->getType()->isScalarType())
        return node("Zero", it->getType(), it);
    bool namesItself = false;
    Array all;
    for (const Expr *item : items) {
        llvm::SaveAndRestore target(namesTarget, isa<CXXDefaultInitExpr>(item) ? &namesItself : namesTarget);
        all.push_back(value(item));
    }
    Json rest = filler && !isa<ImplicitValueInitExpr>(filler) ? expr(filler) : nullptr;
    return list(std::move(all), it->getType(), it, chosen ? fieldIndex(chosen) : 0, std::move(rest), namesItself);
}

Json Exporter::construct(const CXXConstructExpr *it, QualType result)
{
    const CXXConstructorDecl *constructor = it->getConstructor();
    if (constructor->isTrivial() && constructor->isDefaultConstructor())
        return node(it->requiresZeroInitialization() ? "Zero" : "Indeterminate", result);
    if (const ArrayType *array = context.getAsArrayType(result))
        return node(variant("Each", construct(it, array->getElementType())), result);
    if (it->isElidable())
        if (const auto *source = dyn_cast<MaterializeTemporaryExpr>(it->getArg(0)->IgnoreImpCasts()))
            return expr(source->getSubExpr());
    if (constructor->isTrivial())
        return expr(it->getArg(0));
    unsigned id = function(constructor, std::exchange(nextPlacement, {}));
    Array arguments = values({it->getArgs(), it->getNumArgs()});
    return node(variant("Construct", id, std::move(arguments), it->requiresZeroInitialization()), result, it);
}

Json Exporter::create(const CXXNewExpr *it)
{
    const FunctionDecl *allocator = it->getOperatorNew();
    if (it->passAlignment())
        return unsupported("`new` of a type that is aligned to more than 16 bytes", it);
    Array placement;
    for (const Expr *argument : it->placement_arguments())
        placement.push_back(value(argument));
    std::optional<const Expr *> count = it->getArraySize();
    Json length = count ? expr(*count) : nullptr;
    Json initial = it->getInitializer() ? expr(it->getInitializer()) : nullptr;
    Json chosen = allocator->isReservedGlobalPlacementOperator() ? nullptr : Json(function(allocator));
    return node(variant("New", tuple(std::move(chosen), std::move(placement), std::move(length), std::move(initial))),
                it->getType(), it);
}

Json Exporter::destroy(const CXXDeleteExpr *it)
{
    const CXXRecordDecl *decl =
        it->getDestroyedType().isNull() ? nullptr : it->getDestroyedType()->getAsCXXRecordDecl();
    const CXXDestructorDecl *destructor = decl && decl->hasDefinition() ? decl->getDestructor() : nullptr;
    Json pointer = expr(it->getArgument());
    if (destructor && destructor->isVirtual() && !it->isArrayForm()) {
        unsigned entry = slot({destructor->getCanonicalDecl(), it->getOperatorDelete()});
        return node(variant("CallVirtual", entry, tuple(std::move(pointer))), context.VoidTy, it);
    }
    return node(variant("Delete", std::move(pointer), function(it->getOperatorDelete()), it->isArrayForm()),
                context.VoidTy, it);
}

} // namespace exporter
