// The words from which the Rust side makes a declaration's OpenCL name.
#include "exporter.h"

#include <clang/AST/ASTLambda.h>

namespace exporter
{
namespace
{

std::string operatorWord(const FunctionDecl *decl)
{
    bool isUnary = decl->getNumParams() + decl->isCXXInstanceMember() == 1;
    OverloadedOperatorKind kind = decl->getOverloadedOperator();
    if (kind == OO_PlusPlus || kind == OO_MinusMinus)
        return std::string(isUnary ? "" : "post_") + (kind == OO_PlusPlus ? "increment" : "decrement");
    static const std::map<std::string, const char *> unary{{"-", "negate"},  {"+", "plus"}, {"*", "deref"},
                                                           {"&", "address"}, {"!", "not"},  {"~", "complement"},
                                                           {"->", "arrow"}},
        others{{"+", "add"},
               {"-", "sub"},
               {"*", "mul"},
               {"/", "div"},
               {"%", "mod"},
               {"^", "xor"},
               {"&", "and"},
               {"|", "or"},
               {"<<", "shl"},
               {">>", "shr"},
               {"<", "less"},
               {">", "greater"},
               {"==", "equal"},
               {"!=", "not_equal"},
               {"<=", "less_equal"},
               {"[]", "at"},
               {"&&", "both"},
               {"||", "either"},
               {"=", "assign"},
               {">=", "greater_equal"},
               {",", "then"},
               {"<=>", "order"},
               {"()", "call"},
               {"new", "new"},
               {"new[]", "new_array"},
               {"delete", "delete"},
               {"delete[]", "delete_array"}};
    std::string mark = getOperatorSpelling(kind);
    if (isUnary && unary.count(mark))
        return unary.at(mark);
    if (others.count(mark))
        return others.at(mark);
    mark.pop_back();
    return others.count(mark) ? others.at(mark) + std::string("_assign") : "operator";
}

// The variable that a lambda initialises, if it does so directly.
const VarDecl *holder(const CXXRecordDecl *closure)
{
    for (const Decl *it : closure->getDeclContext()->decls())
        if (const auto *variable = dyn_cast<VarDecl>(it); variable && !isa<ParmVarDecl>(it))
            if (variable->getType()->getAsCXXRecordDecl() == closure)
                return variable;
    return nullptr;
}

std::string lambdaName(const CXXRecordDecl *closure)
{
    if (const VarDecl *variable = holder(closure))
        return variable->getName().str();
    unsigned number = 1;
    for (auto it = closure->getDeclContext()->decls_begin(); *it && *it != closure; ++it)
        if (const auto *other = dyn_cast<CXXRecordDecl>(*it))
            number += other->isLambda() && !holder(other);
    return number == 1 ? "lambda" : "lambda" + std::to_string(number);
}

} // namespace

// The `T` of `typedef struct tag {...} T;`.
const TypedefNameDecl *Exporter::typedefAround(const TagDecl *any)
{
    const TagDecl *decl = any->getDefinition() ? any->getDefinition() : any;
    const auto *next = dyn_cast_or_null<TypedefNameDecl>(decl->getNextDeclInContext());
    bool wraps = next && !decl->isFreeStanding() && next->getUnderlyingType()->getAsTagDecl() == decl;
    return wraps ? next->getCanonicalDecl() : decl->getTypedefNameForAnonDecl();
}

std::string Exporter::plainName(const NamedDecl *decl)
{
    if (const auto *tag = dyn_cast<TagDecl>(decl)) {
        const auto *object = dyn_cast<CXXRecordDecl>(tag);
        if (object && object->isLambda())
            return lambdaName(object);
        if (const TypedefNameDecl *alias = typedefAround(tag))
            return alias->getName().str();
        if (object && !object->getIdentifier())
            return object->isUnion() ? "Union" : "Struct";
    }
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(decl))
        return constructor->isMoveConstructor() ? "move" : constructor->isCopyConstructor() ? "copy" : "init";
    if (const auto *method = dyn_cast<CXXMethodDecl>(decl); method && method->isMoveAssignmentOperator())
        return "move_assign";
    if (isa<CXXDestructorDecl>(decl))
        return "destroy";
    if (const auto *conversion = dyn_cast<CXXConversionDecl>(decl))
        return "to_" + word(conversion->getConversionType());
    if (const auto *it = dyn_cast<FunctionDecl>(decl); it && it->isOverloadedOperator())
        return operatorWord(it);
    if (const auto *it = dyn_cast<FunctionDecl>(decl); it && it->getLiteralIdentifier())
        return "literal" + it->getLiteralIdentifier()->getName().str();
    return decl->getIdentifier() ? decl->getName().str() : "";
}

std::string Exporter::word(QualType written)
{
    QualType it = written.getNonReferenceType().getCanonicalType().getUnqualifiedType();
    if (it->isFunctionPointerType() || it->isFunctionType() || it->isMemberPointerType())
        return "function";
    if (it->isPointerType())
        return word(it->getPointeeType()) + "_ptr";
    if (const ArrayType *array = context.getAsArrayType(it))
        return word(array->getElementType()) + "_array";
    if (const TagDecl *tag = it->getAsTagDecl()) {
        std::vector<std::string> parts{plainName(tag)};
        const auto *closure = dyn_cast<CXXRecordDecl>(tag);
        const auto *owner = dyn_cast<FunctionDecl>(tag->getDeclContext());
        if (closure && closure->isLambda() && owner && !holder(closure) && !isLambdaCallOperator(owner)) {
            parts.insert(parts.begin(), plainName(owner));
            for (const TemplateArgument &each : owner->getTemplateSpecializationArgs()
                                                    ? owner->getTemplateSpecializationArgs()->asArray()
                                                    : ArrayRef<TemplateArgument>())
                words(each, parts);
        }
        if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(tag))
            words(instance->getTemplateArgs().asArray(), parts);
        return llvm::join(parts, "_").substr(0, 60);
    }
    std::string spelled = it.getAsString(context.getPrintingPolicy());
    StringRef rest = spelled;
    std::string result = rest.consume_front("unsigned ") ? "u" : rest.consume_front("signed ") ? "s" : "";
    llvm::copy_if(rest, std::back_inserter(result), llvm::isAlnum);
    return result;
}

void Exporter::words(ArrayRef<TemplateArgument> arguments, std::vector<std::string> &all)
{
    for (const TemplateArgument &it : arguments) {
        if (it.getKind() == TemplateArgument::Pack) {
            words(it.pack_elements(), all);
        } else if (it.getKind() == TemplateArgument::Type) {
            all.push_back(word(it.getAsType()));
        } else if (it.getKind() == TemplateArgument::Declaration) {
            all.push_back(plainName(it.getAsDecl()));
        } else if (it.getKind() == TemplateArgument::Template && it.getAsTemplate().getAsTemplateDecl()) {
            all.push_back(plainName(it.getAsTemplate().getAsTemplateDecl()));
        } else if (it.getKind() == TemplateArgument::Integral) {
            llvm::APSInt number = it.getAsIntegral();
            std::string digits = toString(number, 10);
            if (it.getIntegralType()->isBooleanType())
                digits = number.isZero() ? "false" : "true";
            if (const auto *type = it.getIntegralType()->getAs<EnumType>())
                for (const EnumConstantDecl *each : type->getDecl()->enumerators())
                    if (llvm::APSInt::isSameValue(each->getInitVal(), number))
                        digits = each->getName();
            all.push_back(digits[0] == '-' ? "minus" + digits.substr(1) : digits);
        }
    }
}

Json Exporter::name(const NamedDecl *decl)
{
    Object result{{"text", text(plainName(decl))}, {"token", sources.token(decl->getLocation())}};
    auto texts = [](const std::vector<std::string> &all) {
        Array array;
        for (const std::string &it : all)
            array.push_back(text(it));
        return array;
    };
    std::vector<std::string> namespaces, arguments, hints;
    const DeclContext *scope = decl->getDeclContext();
    if (const auto *owner = dyn_cast<EnumDecl>(scope); owner && !owner->isScoped())
        scope = scope->getParent();
    // What a function declares takes the function's name only to be told apart, as with a namespace.
    const auto *object = dyn_cast<CXXRecordDecl>(decl);
    if (isa<TagDecl>(scope) || (isa<FunctionDecl>(scope) && object && object->isLambda()))
        result["owner"] = name(llvm::cast<NamedDecl>(isLambdaCallOperator(scope) ? scope->getParent() : scope));
    for (; scope && !result.get("owner"); scope = scope->getParent())
        if (const auto *it = dyn_cast<NamedDecl>(scope); it && !plainName(it).empty() && !scope->isInlineNamespace())
            namespaces.insert(namespaces.begin(), plainName(it));
    if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(decl))
        words(instance->getTemplateArgs().asArray(), arguments);
    if (const auto *instance = dyn_cast<VarTemplateSpecializationDecl>(decl))
        words(instance->getTemplateArgs().asArray(), arguments);
    if (const auto *it = dyn_cast<FunctionDecl>(decl)) {
        if (const TemplateArgumentList *all = it->getTemplateSpecializationArgs())
            words(all->asArray(), arguments);
        std::vector<std::string> types;
        for (const ParmVarDecl *parameter : it->parameters())
            types.push_back(word(parameter->getType()));
        // A free operator reads best as a method of its class.
        auto isClass = [](const ParmVarDecl *each) { return each->getType().getNonReferenceType()->isRecordType(); };
        auto operand = llvm::find_if(it->parameters(), isClass);
        if (it->isOverloadedOperator() && !result.get("owner") && operand != it->param_end())
            result["owner"] = name((*operand)->getType().getNonReferenceType()->getAsRecordDecl());
        hints.push_back(llvm::join(types, "_"));
        if (const auto *method = dyn_cast<CXXMethodDecl>(it))
            hints.push_back(method->isConst() ? "const" : "");
    }
    result["namespaces"] = texts(namespaces);
    result["arguments"] = texts(arguments);
    result["hints"] = texts(hints);
    return result;
}

} // namespace exporter
