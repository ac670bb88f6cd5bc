// Writes what the kernels of a translation unit reach. Asking for a declaration's id is what exports it.
#pragma once

#include "sources.h"

#include <deque>
#include <llvm/ADT/SetVector.h>
#include <map>

namespace exporter
{

// The entries of one of the program's tables. An id exists before its entry does, so that entries may form cycles.
template <class Key> struct Table {
    llvm::DenseMap<Key, unsigned> ids;
    Array entries;

    template <class Make> unsigned get(Key key, Make make)
    {
        auto [found, isNew] = ids.try_emplace(key, entries.size());
        unsigned id = found->second;
        if (isNew) {
            entries.push_back(nullptr);
            Json entry = make();
            entries[id] = std::move(entry);
        }
        return id;
    }
};

// Whether copying or destroying an object runs code, or is forbidden.
inline bool isPinned(const CXXRecordDecl *decl)
{
    return decl->hasNonTrivialDestructor() || decl->hasNonTrivialCopyConstructor() ||
           decl->hasNonTrivialMoveConstructor() || !decl->canPassInRegisters();
}

// A class with virtual bases is built differently as a part of another. This is the whole object's class, or null if
// there is no other, and the part's offset in it.
using Placement = std::pair<const CXXRecordDecl *, int64_t>;

// In place of a Placement, this asks for a function that makes a virtual call, to which a member pointer can point.
constexpr Placement dispatching{nullptr, -1};

// What a virtual call asks of an object: a method, with the function that frees the object if this is `delete`; or
// else a class, and the virtual base that it seeks.
using Slot = std::pair<const NamedDecl *, const NamedDecl *>;

class Exporter
{
public:
    Exporter(ASTContext &context, Sources &sources, bool isRelocatable)
        : context(context), sources(sources), isRelocatable(isRelocatable)
    {
    }
    Json run(ArrayRef<Decl *> declarations, bool wantsOutline);

private:
    friend class HostScan;

    // types.cpp
    Json type(QualType);
    Json typeKind(QualType canonical);
    Json sugar(QualType);
    std::string signature(QualType function, bool isMethod);
    unsigned record(const RecordDecl *);
    Json fields(const CXXRecordDecl *);
    unsigned enumeration(const EnumDecl *);
    unsigned fieldIndex(const FieldDecl *);
    unsigned baseIndex(const CXXRecordDecl *derived, const CXXRecordDecl *base);
    Json bounds(const DeclaratorDecl *);
    Json tagSpan(const TagDecl *);

    // names.cpp
    Json name(const NamedDecl *);
    std::string plainName(const NamedDecl *);
    std::string word(QualType);
    void words(ArrayRef<TemplateArgument>, std::vector<std::string> &);
    const TypedefNameDecl *typedefAround(const TagDecl *);

    // declarations.cpp
    unsigned function(const FunctionDecl *, Placement = {});
    Json define(const FunctionDecl *);
    Array prologue(const CXXMethodDecl *);
    Json invokerBody(const CXXMethodDecl *);
    Json functionSpan(const FunctionDecl *, bool toSemicolon);
    unsigned global(const VarDecl *);
    unsigned local(const VarDecl *);
    Json returning(Json call);
    Json forward(const ParmVarDecl *);
    Json self();
    DeclContextLookupResult lookUp(StringRef word);

    // virtuals.cpp
    unsigned slot(Slot);
    Json dispatchTable(Slot);
    Array setClass();
    Json virtualBase(Json pointer, const CXXRecordDecl *derived, QualType base);
    Json ownVirtualBase(QualType base);
    Placement placementOfBase(const CXXRecordDecl *base, bool isVirtual);

    // linkage.cpp
    void offerVirtuals();
    Json keys();

    // statements.cpp
    Json stmt(const Stmt *);
    void append(const Stmt *, Array &);
    void declare(const DeclStmt *, Array &);
    void declare(const VarDecl *, Array &);
    void declarators(const VarDecl *, Array &);
    Json loop(const Stmt *, Json unroll);
    Json scoped(const Stmt *, const Stmt *first, const VarDecl *variable, llvm::function_ref<Json()> rest);

    // expressions.cpp
    Json node(Json kind, QualType, const Stmt *from = nullptr);
    Json unsupported(const Twine &what, const Expr *);
    Json expr(const Expr *);
    std::pair<Json, Json> keep(Json, QualType);
    std::pair<Json, Json> once(const Expr *);
    Json after(Json step, Json result, QualType);
    Json shifted(Json pointer, Json bytes, QualType to);
    Json number(int64_t);
    Json value(const Expr *);
    Json ordering(const BinaryOperator *);
    Json reference(const ValueDecl *, const Expr *);
    Json variable(const VarDecl *, const Expr *);
    Json member(const MemberExpr *);
    Json field(Json object, const FieldDecl *, const Expr *from, Qualifiers = {});
    Json thisPointer(const Expr *);
    Json unary(const UnaryOperator *);
    Json binary(const BinaryOperator *);
    Json sizeOf(const UnaryExprOrTypeTraitExpr *);

    // casts.cpp
    Json cast(const CastExpr *);
    Json classCast(const CastExpr *);
    Json memberPointerCast(const CastExpr *);
    Json reinterpret(Json place, QualType from, QualType to, const Expr *);

    // objects.cpp
    Json object(const Expr *);
    Json list(Array items, QualType, const Expr *from, unsigned first = 0, Json rest = nullptr, bool self = false);
    Json aggregate(const Expr *, ArrayRef<const Expr *> items, const Expr *filler, const FieldDecl *unionMember);
    Json construct(const CXXConstructExpr *, QualType);
    Json create(const CXXNewExpr *);
    Json destroy(const CXXDeleteExpr *);

    // calls.cpp
    Json call(const CallExpr *);
    Json receiver(const Expr *, bool isPointer);
    Json methodCall(const CallExpr *, const CXXMethodDecl *);
    Json compilerBuiltin(const CallExpr *, const FunctionDecl *);
    Json invoke(const FunctionDecl *, Array arguments, const Expr *from);
    Json methodPointerCall(const CallExpr *, const BinaryOperator *);
    Json functionAddress(const FunctionDecl *, QualType, const Expr *from);
    Array values(ArrayRef<const Expr *>);

    // constants.cpp
    Json literal(const APValue &, QualType, const Expr *from);
    Json address(const APValue &, QualType);
    Json folded(const Expr *);
    Json written(const Expr *, bool mayNameLocals);
    Json constant(const Expr *, bool mayNameLocals);

    // scan.cpp
    Object scan(ArrayRef<Decl *>);

    // host.cpp
    Json hostName(const FunctionDecl *kernel);
    std::string hostPath(const NamedDecl *, bool withArguments = true);
    std::string hostType(QualType);
    std::string hostArguments(ArrayRef<TemplateArgument>);
    std::string closureType(const CXXRecordDecl *);
    std::string site(const CXXRecordDecl *closure, bool asWritten);

    ASTContext &context;
    Sources &sources;
    // Whether other files' device code may use this one's.
    bool isRelocatable;
    Table<std::pair<const FunctionDecl *, Placement>> functions;
    Table<const VarDecl *> globals;
    Table<const RecordDecl *> records;
    Table<const EnumDecl *> enums;
    Table<const TypedefNameDecl *> aliases;
    llvm::SetVector<Slot> slots;
    llvm::SetVector<std::pair<const CXXRecordDecl *, Placement>> constructed;
    llvm::SetVector<std::pair<const FunctionDecl *, Placement>> addressed;
    std::deque<std::pair<const FunctionDecl *, Placement>> pending;
    llvm::DenseSet<unsigned> closureSites;
    Array lambdas;

    // The function being written.
    const FunctionDecl *current = nullptr;
    Placement placement;
    // Where the object lies that the next constructor call builds, if it is a base.
    Placement nextPlacement;
    Table<const VarDecl *> locals;
    // Within a default member initialiser of an aggregate: where to note that `this` was used.
    bool *namesTarget = nullptr;
    // Expressions that stand for a value that is already written.
    std::map<const Expr *, Json> known;
    // Where `continue` goes in the loop at hand, if that is not where C takes it.
    std::string continueLabel;
    unsigned arrayRank = 0;
    unsigned depth = 0;
};

} // namespace exporter
