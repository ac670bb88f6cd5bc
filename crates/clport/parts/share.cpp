// Makes all copies of the runtime in a process act as one.
//
// Each program and each shared library holds a copy, so none needs a library path. A device pointer must still mean the
// same to all of them. So `cudaMalloc` and its siblings are jumps through a table, and whenever a copy is loaded, every
// table is pointed at the functions of the first copy in the process:
//
//     cudaMalloc: jmp *entries[7]     entries[7] = the first copy's clport_own_cudaMalloc
//
// Copies find each other by an ELF note. Symbols would not do: a program exports none, Python loads its modules with
// RTLD_LOCAL, and libraries hide theirs with version scripts.
//
// parts.mk renames the runtime's functions and lists them in entries.h.
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <link.h>

#include "clport/runtime.h"
#include "connections.h"

#define ENTRY(index, name) extern "C" void clport_own_##name();
#include "entries.h"
#undef ENTRY

using Function = void (*)();

struct Copy {
    // Copies agree on what follows, and on the meaning of each entry, if they agree on these two.
    uint32_t interface_version, checksum;
    const Function *own;
    Function *entries;
};

#define ENTRY(index, name) clport_own_##name,
static const Function own[] = {
#include "entries.h"
};

#pragma GCC visibility push(hidden)
extern "C" {
Function clport_entries[] = {
#include "entries.h"
};
Copy clport_copy = {CLPORT_INTERFACE_VERSION, ENTRIES_CHECKSUM, own, clport_entries};
}
#pragma GCC visibility pop
#undef ENTRY

#include "jumps.h"

#include "common_entries.h"
#undef ENTRY

// The note holds the distance to the copy, which needs no relocation. Its type is the version of this format.
asm(".pushsection .note.clport, \"a\", @note\n .balign 4\n .long 7, 4, 1\n .asciz \"clport\"\n .balign 4\n"
    ".long clport_copy - .\n .popsection");

namespace
{

Copy *copy_among_notes(const char *at, size_t bytes, size_t alignment)
{
    const auto padded = [&](size_t size) { return (size + alignment - 1) / alignment * alignment; };
    for (const char *end = at + bytes; at + sizeof(ElfW(Nhdr)) <= end;) {
        const auto *note = reinterpret_cast<const ElfW(Nhdr) *>(at);
        const char *content = at + padded(sizeof *note + note->n_namesz);
        if (note->n_type == 1 && note->n_namesz == 7 && std::memcmp(note + 1, "clport", 7) == 0)
            return reinterpret_cast<Copy *>(uintptr_t(content) + *reinterpret_cast<const int32_t *>(content));
        at = content + padded(note->n_descsz);
    }
    return nullptr;
}

struct Search {
    const Copy *first = nullptr;
    const char *first_file = nullptr, *stranger = nullptr;
};

int visit(dl_phdr_info *file, size_t, void *state)
{
    Search &search = *static_cast<Search *>(state);
    for (const auto *part = file->dlpi_phdr; part != file->dlpi_phdr + file->dlpi_phnum; part++) {
        const char *start = reinterpret_cast<const char *>(file->dlpi_addr + part->p_vaddr);
        Copy *copy =
            part->p_type == PT_NOTE ? copy_among_notes(start, part->p_memsz, part->p_align == 8 ? 8 : 4) : nullptr;
        if (!copy)
            continue;
        if (copy->interface_version != clport_copy.interface_version || copy->checksum != clport_copy.checksum) {
            search.stranger = file->dlpi_name;
            continue;
        }
        if (!search.first) {
            search.first = copy;
            search.first_file = file->dlpi_name;
        }
        // Other threads may be jumping through a table that is right already.
        if (copy->entries[0] != search.first->own[0])
            std::memcpy(copy->entries, search.first->own, sizeof own);
    }
    return 0;
}

// This runs before any file registers its kernels.
__attribute__((constructor(101))) void join_other_copies()
{
    Search search;
    dl_iterate_phdr(visit, &search);
    // The first copy holds everyone's state, so it must outlast a dlclose. The program itself has no name here.
    // A library opens only itself: opening another could run that one's constructors out of turn.
    if (search.first == &clport_copy && *search.first_file) {
        dlopen(search.first_file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
        // A program that has no copy may load any library next.
        clport_expect_streams();
    }
    if (search.stranger)
        std::fprintf(
            stderr,
            "clport: %s was linked by another version of clport than the code that is being loaded, so the two "
            "cannot share device memory or streams.\n  Build both with one version.\n",
            *search.stranger ? search.stranger : "the program");
}

} // namespace
