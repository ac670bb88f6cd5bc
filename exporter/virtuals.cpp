// Virtual functions and virtual bases: for each class that device code constructs, what each of its parts answers.
#include "exporter.h"

#include <clang/AST/RecordLayout.h>

namespace exporter
{
namespace
{

// A class within an object.
struct Part {
    const CXXRecordDecl *decl;
    int64_t offset;
    // The parts that it lies in, outermost first, and whether the way there leads through a virtual base.
    std::vector<size_t> enclosing;
    bool isShared;
};

int64_t virtualOffset(ASTContext &context, const CXXRecordDecl *decl, Placement placement, const CXXRecordDecl *base)
{
    const ASTRecordLayout &layout = context.getASTRecordLayout(placement.first ? placement.first : decl);
    return layout.getVBaseClassOffset(base).getQuantity() - placement.second;
}

// The class itself and all its bases. A virtual base comes once for each way to it.
std::vector<Part> partsOf(ASTContext &context, const CXXRecordDecl *decl, Placement placement)
{
    std::vector<Part> all{{decl, 0, {}, false}};
    for (size_t at = 0; at < all.size(); at++) {
        for (const CXXBaseSpecifier &base : all[at].decl->bases()) {
            Part part = all[at];
            part.decl = base.getType()->getAsCXXRecordDecl();
            part.offset =
                base.isVirtual()
                    ? virtualOffset(context, decl, placement, part.decl)
                    : part.offset +
                          context.getASTRecordLayout(all[at].decl).getBaseClassOffset(part.decl).getQuantity();
            part.enclosing.push_back(at);
            part.isShared |= base.isVirtual();
            all.push_back(part);
        }
    }
    return all;
}

std::string variantName(Placement placement)
{
    return placement.first ? placement.first->getQualifiedNameAsString() + "@" + std::to_string(placement.second) : "";
}

} // namespace

unsigned Exporter::slot(Slot it)
{
    slots.insert(it);
    return llvm::find(slots, it) - slots.begin();
}

Placement Exporter::placementOfBase(const CXXRecordDecl *base, bool isVirtual)
{
    const CXXRecordDecl *owner = llvm::cast<CXXMethodDecl>(current)->getParent();
    if (!base->getNumVBases())
        return {};
    int64_t offset = isVirtual ? virtualOffset(context, owner, placement, base)
                               : context.getASTRecordLayout(owner).getBaseClassOffset(base).getQuantity();
    return {placement.first ? placement.first : owner, placement.second + offset};
}

// A constructor or destructor knows where its virtual bases are.
Json Exporter::ownVirtualBase(QualType base)
{
    const auto *method = llvm::cast<CXXMethodDecl>(current);
    Json offset = number(virtualOffset(context, method->getParent(), placement, base->getAsCXXRecordDecl()));
    return shifted(node(variant("AddressOf", self()), method->getThisType()), std::move(offset), base);
}

// Any other function asks the object.
Json Exporter::virtualBase(Json pointer, const CXXRecordDecl *derived, QualType base)
{
    unsigned entry = slot({derived->getCanonicalDecl(), base->getAsCXXRecordDecl()});
    Json offset = node(variant("CallVirtual", entry, tuple(pointer)), context.LongTy);
    return shifted(std::move(pointer), std::move(offset), base);
}

// The steps that make the object of the constructor or destructor at hand one of that function's class.
Array Exporter::setClass()
{
    const auto *method = llvm::cast<CXXMethodDecl>(current);
    const CXXRecordDecl *owner = method->getParent();
    constructed.insert({owner, placement});
    Array all;
    if (!owner->getNumVBases()) {
        all.push_back(node(variant("SetClass", self()), context.VoidTy));
        return all;
    }
    llvm::DenseSet<int64_t> done;
    QualType word = context.UnsignedLongTy;
    for (const Part &part : partsOf(context, owner, placement)) {
        if (!part.decl->isDynamicClass() || !done.insert(part.offset).second)
            continue;
        Json place = shifted(node(variant("AddressOf", self()), method->getThisType()), number(part.offset), word);
        Json mark = node(variant("ClassNumber", tuple(record(owner), text(variantName(placement)), part.offset)), word);
        all.push_back(node(variant("Assign", nullptr, std::move(place), std::move(mark)), word));
    }
    return all;
}

Json Exporter::dispatchTable(Slot asked)
{
    const auto *method = dyn_cast<CXXMethodDecl>(asked.first);
    const CXXRecordDecl *declaring = method ? method->getParent() : llvm::cast<CXXRecordDecl>(asked.first);
    Array answers;
    for (size_t i = 0; i < constructed.size(); i++) {
        auto [decl, within] = constructed[i];
        std::vector<Part> parts = partsOf(context, decl, within);
        llvm::DenseSet<int64_t> done;
        for (const Part &part : parts) {
            if (!declaresSameEntity(part.decl, declaring) || !done.insert(part.offset).second)
                continue;
            Json who = tuple(record(decl), text(variantName(within)), part.offset);
            if (!method) {
                int64_t offset = virtualOffset(context, decl, within, llvm::cast<CXXRecordDecl>(asked.second));
                answers.push_back(tuple(std::move(who), nullptr, variant("Bytes", offset - part.offset)));
                continue;
            }
            // Of the overriders on all ways to this part, the final one is in a class that derives from the others.
            const Part *holder = &part;
            for (const Part &same : parts)
                for (size_t at :
                     same.decl == part.decl && same.offset == part.offset ? same.enclosing : std::vector<size_t>())
                    if (method->getCorrespondingMethodDeclaredInClass(parts[at].decl) &&
                        parts[at].decl->isDerivedFrom(holder->decl))
                        holder = &parts[at];
            const CXXMethodDecl *found = method->getCorrespondingMethodDeclaredInClass(holder->decl);
            if (found->isPureVirtual() || !(found->hasBody() || isRelocatable))
                continue;
            Array path;
            for (const Part *inner = &part; !part.isShared && inner != holder;
                 inner = &parts[inner->enclosing.back()]) {
                const CXXRecordDecl *outer = parts[inner->enclosing.back()].decl;
                path.push_back(tuple(record(outer), baseIndex(outer, inner->decl)));
            }
            Json way =
                part.isShared ? variant("Bytes", holder->offset - part.offset) : variant("Members", std::move(path));
            answers.push_back(tuple(std::move(who), function(found), std::move(way)));
        }
    }
    Json title =
        method ? name(method) : Object{{"text", text(plainName(asked.second) + "_offset")}, {"owner", name(declaring)}};
    Json deallocator = method && asked.second ? Json(function(llvm::cast<FunctionDecl>(asked.second))) : nullptr;
    return tuple(std::move(title), std::move(deallocator), std::move(answers));
}

} // namespace exporter
