// Statements. A declaration in a condition moves into a block around its statement, as the standard defines it.
#include "exporter.h"

namespace exporter
{
namespace
{

Json made(Json kind) { return tuple(std::move(kind), nullptr); }

} // namespace

Json Exporter::stmt(const Stmt *it)
{
    Array all;
    append(it, all);
    bool isAlone = all.size() == 1 && !isa<DeclStmt, SwitchCase, LabelStmt>(it);
    return isAlone ? std::move(all[0]) : made(variant("Block", std::move(all)));
}

void Exporter::append(const Stmt *it, Array &all)
{
    auto add = [&](Json kind) { all.push_back(tuple(std::move(kind), sources.span(it->getSourceRange()))); };
    if (const auto *expression = dyn_cast<Expr>(it))
        return add(variant("Expr", expr(expression)));
    switch (it->getStmtClass()) {
    case Stmt::NullStmtClass:
        return add(variant("Expr", node("Zero", context.VoidTy)));
    case Stmt::CompoundStmtClass: {
        Array inner;
        for (const Stmt *each : it->children())
            append(each, inner);
        return add(variant("Block", std::move(inner)));
    }
    case Stmt::DeclStmtClass:
        return declare(llvm::cast<DeclStmt>(it), all);
    case Stmt::IfStmtClass: {
        const auto *choice = llvm::cast<IfStmt>(it);
        return all.push_back(scoped(it, choice->getInit(), choice->getConditionVariable(), [&]() -> Json {
            std::optional<const Stmt *> taken = choice->getNondiscardedCase(context);
            if (taken)
                return *taken ? stmt(*taken) : made(variant("Block", Array()));
            Json condition = expr(choice->getCond()), yes = stmt(choice->getThen());
            Json no = choice->getElse() ? stmt(choice->getElse()) : nullptr;
            return tuple(variant("If", std::move(condition), std::move(yes), std::move(no)),
                         sources.span(it->getSourceRange()));
        }));
    }
    case Stmt::SwitchStmtClass: {
        const auto *choice = llvm::cast<SwitchStmt>(it);
        return all.push_back(scoped(it, choice->getInit(), choice->getConditionVariable(), [&] {
            Json condition = expr(choice->getCond());
            return tuple(variant("Switch", std::move(condition), stmt(choice->getBody())),
                         sources.span(it->getSourceRange()));
        }));
    }
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass: {
        const auto *label = dyn_cast<CaseStmt>(it);
        if (label && label->getRHS())
            add(variant("Expr", unsupported("a range of cases", label->getRHS())));
        add(variant("Case", label ? constant(label->getLHS(), true) : nullptr));
        return append(llvm::cast<SwitchCase>(it)->getSubStmt(), all);
    }
    case Stmt::LabelStmtClass:
        add(variant("Label", text(llvm::cast<LabelStmt>(it)->getName())));
        return append(llvm::cast<LabelStmt>(it)->getSubStmt(), all);
    case Stmt::GotoStmtClass:
        return add(variant("Goto", text(llvm::cast<GotoStmt>(it)->getLabel()->getName())));
    case Stmt::BreakStmtClass:
        return add("Break");
    case Stmt::ContinueStmtClass:
        return add("Continue");
    case Stmt::ReturnStmtClass: {
        const auto *exit = llvm::cast<ReturnStmt>(it);
        const VarDecl *named = exit->getNRVOCandidate();
        if (named && named->isNRVOVariable())
            return add(variant("Return", node(variant("Local", local(named)), named->getType(), exit->getRetValue())));
        return add(variant("Return", exit->getRetValue() ? value(exit->getRetValue()) : nullptr));
    }
    case Stmt::AttributedStmtClass: {
        const Stmt *inner = llvm::cast<AttributedStmt>(it)->getSubStmt();
        for (const Attr *attribute : llvm::cast<AttributedStmt>(it)->getAttrs()) {
            const auto *hint = dyn_cast<LoopHintAttr>(attribute);
            if (hint && hint->getOption() == LoopHintAttr::UnrollCount)
                return all.push_back(loop(inner, hint->getValue()->EvaluateKnownConstInt(context).getZExtValue()));
            if (hint && hint->getOption() == LoopHintAttr::Unroll)
                return all.push_back(loop(inner, hint->getState() == LoopHintAttr::Disable ? 1 : 0));
        }
        return append(inner, all);
    }
    case Stmt::ForStmtClass:
    case Stmt::WhileStmtClass:
    case Stmt::DoStmtClass:
    case Stmt::CXXForRangeStmtClass:
        return all.push_back(loop(it, nullptr));
    default:
        const char *what = isa<AsmStmt>(it) ? "inline PTX" : isa<CXXTryStmt>(it) ? "`try`" : it->getStmtClassName();
        return add(variant("Expr", node(variant("Unsupported", what), context.VoidTy, it)));
    }
}

Json Exporter::scoped(const Stmt *whole, const Stmt *first, const VarDecl *variable, llvm::function_ref<Json()> rest)
{
    if (!first && !variable)
        return rest();
    Array all;
    if (first)
        append(first, all);
    if (variable)
        declare(variable, all);
    all.push_back(rest());
    return tuple(variant("Block", std::move(all)), sources.span(whole->getSourceRange()));
}

void Exporter::declare(const VarDecl *decl, Array &all)
{
    unsigned id = local(decl);
    // A constant is what Clang computed, unless the source's own arithmetic will do.
    bool isConstant = decl->getInit() && !decl->getType()->isReferenceType() &&
                      decl->isUsableInConstantExpressions(context) && decl->evaluateValue();
    Json initial = isConstant ? written(decl->getInit(), true) : nullptr;
    if (initial == nullptr && decl->getInit())
        initial = isConstant && !isa<LambdaExpr>(decl->getInit()->IgnoreImplicit())
                      ? literal(*decl->evaluateValue(), decl->getType(), decl->getInit())
                      : value(decl->getInit());
    all.push_back(made(variant("Declare", tuple(tuple(id, std::move(initial))))));
    if (const auto *parts = dyn_cast<DecompositionDecl>(decl))
        for (const BindingDecl *it : parts->bindings())
            if (it->getHoldingVar())
                declare(it->getHoldingVar(), all);
}

void Exporter::declare(const DeclStmt *statement, Array &all)
{
    Array each, declarators, statics;
    for (const Decl *it : statement->decls()) {
        const auto *decl = dyn_cast<VarDecl>(it);
        if (decl && decl->hasLocalStorage())
            declare(decl, each);
        else if (decl && decl->hasAttr<CUDASharedAttr>())
            statics.push_back(global(decl));
    }
    for (Json &it : each)
        declarators.push_back(std::move((*(*it.getAsArray())[0].getAsObject()->getArray("Declare"))[0]));
    Json span = sources.wholeSpan(statement->getSourceRange(), false);
    if (!declarators.empty())
        all.push_back(tuple(variant("Declare", std::move(declarators)), sources.span(statement->getSourceRange())));
    if (!statics.empty())
        all.push_back(tuple(variant("Static", std::move(statics)), std::move(span)));
}

Json Exporter::loop(const Stmt *it, Json unroll)
{
    Json span = sources.span(it->getSourceRange());
    auto make = [&](const char *form, Json start, const Expr *condition, const Expr *step, Json body) {
        Json test = condition ? expr(condition) : nullptr, next = step ? expr(step) : nullptr;
        Json parts = tuple(form, std::move(start), std::move(test), std::move(next), std::move(body), unroll);
        return tuple(variant("Loop", std::move(parts)), span);
    };
    // Puts `all` at the start of the body. A name that the body declares cannot hide one of theirs.
    auto prefixed = [&](Array all, const Stmt *body) {
        if (isa<CompoundStmt>(body))
            for (const Stmt *each : body->children())
                append(each, all);
        else
            append(body, all);
        Json braces = isa<CompoundStmt>(body) ? sources.span(body->getSourceRange()) : nullptr;
        return tuple(variant("Block", std::move(all)), std::move(braces));
    };
    auto tested = [&](const VarDecl *decl, const Expr *condition, const Stmt *body) {
        Array all;
        declare(decl, all);
        Json fails = node(variant("Unary", "!", expr(condition)), context.BoolTy);
        all.push_back(made(variant("If", std::move(fails), made("Break"), nullptr)));
        return prefixed(std::move(all), body);
    };
    if (const auto *repeat = dyn_cast<DoStmt>(it))
        return make("Do", nullptr, repeat->getCond(), nullptr, stmt(repeat->getBody()));
    if (const auto *repeat = dyn_cast<WhileStmt>(it)) {
        if (const VarDecl *decl = repeat->getConditionVariable())
            return make("For", nullptr, nullptr, nullptr, tested(decl, repeat->getCond(), repeat->getBody()));
        return make("While", nullptr, repeat->getCond(), nullptr, stmt(repeat->getBody()));
    }
    Array first;
    if (const auto *repeat = dyn_cast<ForStmt>(it)) {
        if (repeat->getInit())
            append(repeat->getInit(), first);
        Json start = first.empty() ? nullptr : std::move(first[0]);
        const VarDecl *decl = repeat->getConditionVariable();
        if (!decl)
            return make("For", std::move(start), repeat->getCond(), repeat->getInc(), stmt(repeat->getBody()));
        if (repeat->getInc())
            return made(variant("Expr", unsupported("a declaration in the condition of `for`", repeat->getCond())));
        return make("For", std::move(start), nullptr, nullptr, tested(decl, repeat->getCond(), repeat->getBody()));
    }
    const auto *range = llvm::cast<CXXForRangeStmt>(it);
    if (range->getInit())
        append(range->getInit(), first);
    for (const DeclStmt *part : {range->getRangeStmt(), range->getBeginStmt(), range->getEndStmt()})
        declare(llvm::cast<VarDecl>(part->getSingleDecl()), first);
    Array element;
    declare(range->getLoopVariable(), element);
    Json body = prefixed(std::move(element), range->getBody());
    first.push_back(make("For", nullptr, range->getCond(), range->getInc(), std::move(body)));
    return made(variant("Block", std::move(first)));
}

} // namespace exporter
