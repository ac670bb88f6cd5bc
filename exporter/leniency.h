// Bridges what nvcc accepts and Clang rejects, without moving any byte of the user's files.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace clang
{
class Decl;
class Diagnostic;
} // namespace clang

namespace exporter
{

// The real files, as patched in memory.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> patchedFiles();

// Whether nvcc has no such error, and Clang's tree is right in spite of it.
bool isTolerated(const clang::Diagnostic &);

// Lets device code use the deduction guides within a declaration, which Clang takes for host functions.
void shareGuides(clang::Decl *);

} // namespace exporter
