// Writes host code in outline, in the shape of crates/tree/src/outline.rs: where pointers are declared, and how each
// expression is built. That is enough to follow device pointers through a program.
#pragma once

#include "sources.h"

namespace exporter
{

class Outline
{
public:
    Outline(ASTContext &context, Sources &sources)
        : context(context), manager(context.getSourceManager()), sources(sources)
    {
    }
    // `shared` are the records that device code uses.
    Json run(ArrayRef<Decl *> declarations, ArrayRef<const RecordDecl *> shared);

private:
    // host_places.cpp
    unsigned file(FileID);
    Json text(SourceRange);
    std::string position(SourceLocation);
    // A variable, a field, or a function's result: null unless it holds pointers.
    Json place(const ValueDecl *);
    Json describe(const DeclaratorDecl *, QualType, TypeLoc);
    const char *obstacle(const DeclaratorDecl *);

    // host_code.cpp
    void visit(const Decl *);
    void function(const FunctionDecl *);
    void kernel(const FunctionDecl *);
    void statement(const Stmt *, bool isInBlock);
    Json node(Json kind, const Stmt *, Array operands = {});
    Json store(const ValueDecl *, const Expr *);
    Json expr(const Expr *);
    Json name(const ValueDecl *, const Expr *, const Expr *object);
    Json cast(const CastExpr *);
    void noteCopied(QualType);
    std::string spelled(const TemplateArgument &);
    Json call(const Expr *, const FunctionDecl *, ArrayRef<const Expr *> arguments, const Expr *rest);
    Array operands(const Stmt *);

    ASTContext &context;
    SourceManager &manager;
    Sources &sources;
    llvm::DenseMap<FileID, unsigned> fileIds;
    llvm::DenseMap<const Decl *, unsigned> placeIds;
    llvm::DenseSet<const Decl *> seen, inseparable;
    llvm::DenseSet<const RecordDecl *> copied;
    Array files, places, roots, kernels;
    const FunctionDecl *current = nullptr;
    unsigned deviceLambdas = 0;
};

inline bool isInstantiated(const Decl *decl)
{
    for (const auto *scope = isa<FunctionDecl>(decl) ? llvm::cast<DeclContext>(decl) : decl->getDeclContext(); scope;
         scope = scope->getParent())
        if (const auto *function = dyn_cast<FunctionDecl>(scope);
            isa<ClassTemplateSpecializationDecl>(scope) || (function && function->isTemplateInstantiation()))
            return true;
    return false;
}

inline bool isOverloaded(const FunctionDecl *decl)
{
    auto all = decl->getDeclContext()->getRedeclContext()->lookup(decl->getDeclName());
    return llvm::count_if(all, [](const NamedDecl *it) {
               return !it->isImplicit() && it->getAsFunction() && !it->getAsFunction()->isDeleted();
           }) > 1;
}

} // namespace exporter
