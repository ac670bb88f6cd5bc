// Device memory and pinned host memory, and the look-up from an address to what it points into.
#ifndef CLPORT_MEMORY_H
#define CLPORT_MEMORY_H

#include <map>
#include <memory>
#include <set>

#include "views.h"

namespace clport::runtime
{

// One OpenCL buffer and the addresses that stand for it.
struct Arena {
    ClBuffer buffer;
    Address base = 0;
    size_t bytes = 0;
    bool shared = false;  // holds many small allocations, and not one large one
    bool managed = false; // the host can use it too
    size_t allocations = 0;
};

// What the process owns outlasts a reset of the device.
enum class Owner { Program, Runtime, Process };

struct Context;
struct CopyCall;
struct Stream;

// A copy of an allocation in another form.
class Follower
{
public:
    virtual ~Follower() = default;
    // This write to the allocation has just been put into the stream.
    virtual void follow(Context &context, Stream &stream, const CopyCall &call) = 0;
    // The allocation changes in a way that cannot be followed.
    virtual void lose() = 0;
};

struct Allocation {
    Arena *arena;
    Address start;
    size_t bytes; // as asked for
    Owner owner;  // the program cannot free the runtime's
    ClBuffer buffer{};
    std::shared_ptr<Follower> follower{};

    Place place(size_t offset = 0) const { return {arena->buffer, start - arena->base + offset, start + offset}; }
};

struct Pinned {
    ClBuffer buffer; // null for SVM
    Address start;
    size_t bytes;
    Owner owner;
    bool device_visible;     // kernels reach it at the same address
    bool registered = false; // it is the program's own memory, of which the driver knows nothing
    Address stand_in = 0;    // for such memory: what the device uses in its place, once a kernel needs it
    unsigned flags = 0;      // as given to cudaHostAlloc
    size_t piece_bytes = 0;  // what it takes of a slab, if it has no buffer of its own
};

class Streams;

class Memory
{
public:
    Memory(Service &service, Streams &streams) : service_(service), streams_(streams) {}

    // Gives an arena of managed memory its view, or null if it needs none.
    using ViewMaker = std::unique_ptr<View> (*)(Service &, const Arena &);

    // The memory is managed if there is a `make_view`.
    Allocation &allocate(size_t bytes, Owner owner, ViewMaker make_view = nullptr);
    // No pending work may use the allocation.
    void release(Allocation &allocation);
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
    const std::map<Address, Allocation> &allocations() const { return allocations_; }
    // How much is kept free at each end of every allocation, for CLPORT_CHECK.
    size_t guard_bytes() const { return is_checking() && margin() ? KB : 0; }
    size_t bytes_in_use() const { return in_use_; }
    // Changes when a buffer comes or goes, after which a kernel's arguments may look the same and not be.
    unsigned long generation() const { return generation_; }

    // pinning.cpp
    Pinned &pin(size_t bytes, Owner owner);

    // views.cpp. Each of the three that lend is for work that is about to be enqueued.
    bool has_views() const { return !views_.empty(); }
    bool has_eager_views() const { return eager_views_; }
    void add_view(std::unique_ptr<View> view, Address start, size_t bytes);
    // Returns whether a view has this memory.
    bool lend(Address start, size_t bytes, cl_command_queue queue);
    // What a kernel can reach from one of its arguments.
    void lend_reachable(Address pointer, cl_command_queue queue);
    void lend_all(cl_command_queue queue);
    void settle_views();

    // stand_ins.cpp. The address at which kernels reach `address`. That is another only for registered memory.
    Address for_kernels(Address address) { return unreachable_ ? stand_in_for(address, true) : address; }
    // Whether a launch must look where its pointers lead.
    bool heeds_pointers() const { return has_views() || unreachable_; }
    // Once kernels use a stand-in, so must the copies that are ordered with them.
    Address for_copies(Address address) { return unreachable_ ? stand_in_for(address, false) : address; }

private:
    struct Viewed {
        std::unique_ptr<View> view;
        Address start;
        size_t bytes;
    };

    Pinned pin_block(size_t bytes, Owner owner);
    Pinned pin_piece(size_t bytes);
    void release_slabs();
    Address stand_in_for(Address address, bool may_create);
    Viewed *view_at(Address address);
    void remove_view(Address start);
    size_t margin() const;
    Address first_address(const Arena &arena) const;
    size_t footprint(size_t bytes) const;
    Arena *idle_arena(size_t bytes);
    Arena &add_arena(size_t bytes, bool shared, ViewMaker make_view);
    bool back(Arena &arena);
    void remove_arena(Arena &arena);
    Address carve(size_t bytes, ViewMaker make_view);
    void add_gap(Address start, size_t bytes, bool managed);
    size_t remove_gap(Address start);

    Service &service_;
    Streams &streams_;
    std::map<Address, Arena> arenas_;
    std::map<Address, Allocation> allocations_;
    std::map<Address, Pinned> pinned_;
    std::vector<Pinned> slabs_;
    std::map<size_t, std::vector<Address>> free_pieces_; // by size
    std::map<Address, Viewed> views_;
    size_t eager_views_ = 0, unreachable_ = 0; // the second counts registered memory that needs a stand-in
    // The free space in shared arenas: by place, and by size for device and for managed memory.
    std::map<Address, size_t> gaps_;
    std::set<std::pair<size_t, Address>> gaps_by_size_[2];
    size_t in_use_ = 0, idle_ = 0;
    unsigned long generation_ = 1;
};

} // namespace clport::runtime

#endif
