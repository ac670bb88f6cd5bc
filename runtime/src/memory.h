// Device memory and pinned host memory, and the look-up from an address to what it points into.
#ifndef CLPORT_MEMORY_H
#define CLPORT_MEMORY_H

#include <map>
#include <set>

#include "service.h"

namespace clport::runtime
{

// One OpenCL buffer and the addresses that stand for it.
struct Arena {
    ClBuffer buffer;
    Address base = 0;
    size_t bytes = 0;
    bool shared = false; // holds many small allocations, and not one large one
    size_t allocations = 0;
};

enum class Owner { Program, Runtime };

struct Allocation {
    Arena *arena;
    Address start;
    size_t bytes; // as asked for
    Owner owner;  // the program cannot free the runtime's
    ClBuffer buffer{};

    Place place(size_t offset = 0) const { return {arena->buffer, start - arena->base + offset, start + offset}; }
};

struct Pinned {
    ClBuffer buffer; // null for SVM
    Address start;
    size_t bytes;
    Owner owner;
    bool device_visible;     // kernels reach it at the same address
    bool registered = false; // it is the program's own memory, of which the driver knows nothing
};

class Memory
{
public:
    explicit Memory(Service &service) : service_(service) {}

    Allocation &allocate(size_t bytes, Owner owner);
    // No pending work may use the allocation.
    void release(Allocation &allocation);
    Pinned &pin(size_t bytes, Owner owner);
    void register_host(Address start, size_t bytes);
    void release(Pinned &pinned);
    void release_all();
    void trim(size_t idle_limit);

    // These return null for an address outside.
    Allocation *allocation_at(Address address);
    Pinned *pinned_at(Address address);
    // Includes the padding, into which pointers before an allocation's start or past its end fall.
    const Arena *arena_near(Address address) const;

    // A buffer that covers just this allocation.
    cl_mem buffer_of(Allocation &allocation);

    // The start of everything that a kernel could reach through SVM.
    std::vector<void *> svm_blocks() const;
    // Some address that is valid on the device.
    Address any_address();
    size_t bytes_in_use() const { return in_use_; }
    // Changes when a buffer comes or goes, after which a kernel's arguments may look the same and not be.
    unsigned long generation() const { return generation_; }

private:
    size_t margin() const;
    Address first_address(const Arena &arena) const;
    size_t footprint(size_t bytes) const;
    Arena *idle_arena(size_t bytes);
    Arena &add_arena(size_t bytes, bool shared);
    bool back(Arena &arena);
    void remove_arena(Arena &arena);
    Address carve(size_t bytes);
    void add_gap(Address start, size_t bytes);
    size_t remove_gap(Address start);

    Service &service_;
    std::map<Address, Arena> arenas_;
    std::map<Address, Allocation> allocations_;
    std::map<Address, Pinned> pinned_;
    // The free space in shared arenas, by place and by size.
    std::map<Address, size_t> gaps_;
    std::set<std::pair<size_t, Address>> gaps_by_size_;
    size_t in_use_ = 0, idle_ = 0;
    unsigned long generation_ = 1;
};

} // namespace clport::runtime

#endif
