// The allocator. Asking a driver for memory is slow, so it is taken in arenas, and empty ones are kept for a while.
// Small allocations share arenas, by best fit with merging of freed neighbours. A large one has an arena to itself.
//
// Real programs read a little outside their allocations and CUDA lets them, so each arena has a margin at both ends.
// On a driver without addresses each allocation is exactly one buffer, which lets a checking driver find such reads.
#include "memory.h"

#include <cstring>
#include <sys/mman.h>

namespace clport::runtime
{
namespace
{

constexpr size_t ALIGNMENT = 512;
constexpr size_t MARGIN = 256 * KB;
constexpr size_t LARGEST_SMALL = 4 * MB;
constexpr size_t SHARED_ARENA_BYTES = 32 * MB;
constexpr size_t MOST_APART = 256;

// The entry that starts at or last before `address`.
template <class Map> auto *at_or_before(Map &map, Address address)
{
    auto after = map.upper_bound(address);
    return after == map.begin() ? nullptr : &(--after)->second;
}

} // namespace

size_t Memory::margin() const { return service_.pointers() == Pointers::Offsets ? 0 : MARGIN; }

// SVM is aligned only for OpenCL's largest type, which is less than CUDA promises.
Address Memory::first_address(const Arena &arena) const { return round_up(arena.base + margin(), ALIGNMENT); }

// The extra byte keeps a pointer to the end of one allocation from being the start of the next. The guard
// before an allocation lies in the footprint or margin before it.
size_t Memory::footprint(size_t bytes) const
{
    return margin() ? round_up(bytes + 1 + 2 * guard_bytes(), ALIGNMENT) : bytes;
}

Allocation &Memory::allocate(size_t bytes, Owner owner, ViewMaker make_view)
{
    const Device &device = service_.device;
    require(bytes <= device.memory && in_use_ <= device.memory - bytes, cudaErrorMemoryAllocation);
    const size_t taken = footprint(bytes);

    Address start;
    // Coarse SVM is mapped as a whole, so sharing an arena would tie one thread's memory to another's launches.
    const bool stays_apart = make_view && service_.pointers() == Pointers::Svm && !device.fine_svm &&
                             !device.shares_memory && eager_views_ < MOST_APART;
    if (margin() && taken <= LARGEST_SMALL && !stays_apart) {
        start = carve(taken, make_view);
    } else {
        const size_t needed = margin() ? round_up(taken + 2 * MARGIN, MB) : taken;
        if (needed > device.largest_buffer)
            fail(cudaErrorMemoryAllocation,
                 "an allocation failed because %s takes at most %zu MB in one.\n  Split it, or choose another device "
                 "with CLPORT_DEVICE.",
                 device.name.c_str(), device.largest_buffer / MB);
        Arena *idle = make_view ? nullptr : idle_arena(needed);
        start = first_address(idle ? *idle : add_arena(needed, false, make_view));
    }

    Arena *arena = at_or_before(arenas_, start);
    if (arena->allocations++ == 0)
        idle_ -= arena->bytes;
    in_use_ += taken;
    Allocation &allocation = allocations_.emplace(start, Allocation{arena, start, bytes, owner}).first->second;
    // What was there before would show in a trace's checksums.
    if (trace_path() && arena->managed)
        std::memset(pointer_to(start), 0, bytes);
    else if (trace_path() && bytes)
        service_.clear(allocation.place(), bytes);
    return allocation;
}

void Memory::release(Allocation &allocation)
{
    Arena &arena = *allocation.arena;
    Address start = allocation.start;
    size_t bytes = footprint(allocation.bytes);
    if (allocation.buffer)
        generation_++;
    allocations_.erase(start);
    in_use_ -= bytes;

    if (arena.shared) {
        // The margins keep gaps of different arenas from touching.
        bytes += remove_gap(start + bytes);
        if (auto before = gaps_.lower_bound(start);
            before != gaps_.begin() && (--before, before->first + before->second == start)) {
            start = before->first;
            bytes += remove_gap(start);
        }
        add_gap(start, bytes, arena.managed);
    }
    if (--arena.allocations == 0) {
        idle_ += arena.bytes;
        // Programs count on large managed allocations being fresh, and so zero.
        if (arena.managed && !arena.shared)
            remove_arena(arena);
        trim(margin() ? smaller(service_.device.memory / 8, GB) : 0);
    }
}

Address Memory::carve(size_t bytes, ViewMaker make_view)
{
    const bool managed = make_view;
    const auto &gaps = gaps_by_size_[managed];
    if (gaps.lower_bound({bytes, 0}) == gaps.end()) {
        const Arena &arena = add_arena(SHARED_ARENA_BYTES, true, make_view);
        add_gap(first_address(arena), arena.bytes - 2 * MARGIN, managed);
    }
    const Address start = gaps.lower_bound({bytes, 0})->second;
    if (const size_t rest = remove_gap(start) - bytes)
        add_gap(start + bytes, rest, managed);
    return start;
}

void Memory::add_gap(Address start, size_t bytes, bool managed)
{
    gaps_.emplace(start, bytes);
    gaps_by_size_[managed].emplace(bytes, start);
}

// Returns its size, or 0 if no gap starts there.
size_t Memory::remove_gap(Address start)
{
    const auto gap = gaps_.find(start);
    if (gap == gaps_.end())
        return 0;
    const size_t bytes = gap->second;
    for (auto &gaps : gaps_by_size_)
        gaps.erase({bytes, start});
    gaps_.erase(gap);
    return bytes;
}

// The smallest empty arena that holds `bytes` without wasting more than half of itself.
Arena *Memory::idle_arena(size_t bytes)
{
    Arena *best = nullptr;
    for (auto &[base, arena] : arenas_)
        if (!arena.shared && !arena.allocations && arena.bytes >= bytes && arena.bytes / 2 <= bytes &&
            (!best || arena.bytes < best->bytes))
            best = &arena;
    return best;
}

Arena &Memory::add_arena(size_t bytes, bool shared, ViewMaker make_view)
{
    Arena arena;
    arena.bytes = bytes;
    arena.shared = shared;
    arena.managed = make_view;
    if (!back(arena)) {
        trim(0);
        require(back(arena), cudaErrorMemoryAllocation);
    }
    generation_++;
    idle_ += bytes;
    const Address base = arena.base;
    Arena &added = arenas_.emplace(base, std::move(arena)).first->second;
    try {
        if (std::unique_ptr<View> view = make_view ? make_view(service_, added) : nullptr)
            add_view(std::move(view), base, bytes);
    } catch (...) {
        remove_arena(added);
        throw;
    }
    return added;
}

// Gives the arena its buffer and its base address, if there is room.
bool Memory::back(Arena &arena)
{
    const cl_context context = service_.context;
    if (service_.pointers() == Pointers::Svm) {
        const cl_svm_mem_flags grain = arena.managed && service_.device.fine_svm ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0;
        void *block = clSVMAlloc(context, CL_MEM_READ_WRITE | grain, arena.bytes, 0);
        if (!block)
            return false;
        arena.buffer =
            ClBuffer(clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, arena.bytes, block, nullptr));
        if (!arena.buffer)
            clSVMFree(context, block);
        arena.base = address_of(block);
        return arena.buffer != nullptr;
    }

    arena.buffer = ClBuffer(clCreateBuffer(context, CL_MEM_READ_WRITE, arena.bytes, nullptr, nullptr));
    if (!arena.buffer)
        return false;
    if (service_.pointers() == Pointers::Raw) {
        arena.base = service_.read_address(arena.buffer);
    } else {
        // Reserving the made-up addresses keeps them apart from every host pointer.
        void *range =
            mmap(nullptr, arena.bytes + 2 * MARGIN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        arena.base = range == MAP_FAILED ? 0 : address_of(range) + MARGIN;
    }
    if (!arena.base)
        arena.buffer = ClBuffer();
    return arena.base != 0;
}

void Memory::remove_arena(Arena &arena)
{
    const Address base = arena.base;
    const size_t bytes = arena.bytes;
    if (arena.shared)
        remove_gap(first_address(arena));
    remove_view(base);
    arenas_.erase(base);
    if (service_.pointers() == Pointers::Svm && !exiting())
        clSVMFree(service_.context, pointer_to(base));
    if (service_.pointers() == Pointers::Offsets)
        munmap(pointer_to(base - MARGIN), bytes + 2 * MARGIN);
    idle_ -= bytes;
    generation_++;
}

// Gives empty arenas back to the driver, the largest first, until those left fit the limit.
void Memory::trim(size_t idle_limit)
{
    while (idle_ > idle_limit) {
        Arena *largest = nullptr;
        for (auto &[base, arena] : arenas_)
            if (!arena.allocations && (!largest || arena.bytes > largest->bytes))
                largest = &arena;
        remove_arena(*largest);
    }
}

// OpenCL cannot pin memory where it lies. Copies can still run in a stream's order, and a CPU can reach it anyway.
void Memory::register_host(Address start, size_t bytes)
{
    const Pinned *before = at_or_before(pinned_, start + bytes - 1);
    require(!before || before->start + before->bytes <= start, cudaErrorHostMemoryAlreadyRegistered);
    const bool visible = service_.device.shares_memory;
    pinned_.emplace(start, Pinned{ClBuffer(), start, bytes, Owner::Program, visible, true});
    unreachable_ += !visible;
}

void Memory::release(Pinned &pinned)
{
    const Address start = pinned.start;
    unreachable_ -= pinned.registered && !pinned.device_visible;
    if (pinned.stand_in) {
        settle_views();
        Pinned &stand_in = *pinned_at(pinned.stand_in);
        remove_view(stand_in.start);
        release(stand_in);
    }
    if (pinned.piece_bytes) {
        free_pieces_[pinned.piece_bytes].push_back(start);
    } else if (!exiting() && !pinned.registered) {
        if (pinned.buffer)
            service_.unmap(pinned.buffer, pointer_to(start));
        else
            clSVMFree(service_.context, pointer_to(start));
    }
    pinned_.erase(start);
    generation_++;
}

void Memory::release_all()
{
    for (auto next = allocations_.begin(); next != allocations_.end();)
        if (Allocation &allocation = next++->second; allocation.owner != Owner::Process)
            release(allocation);
    // Registered memory takes its stand-in along.
    for (auto next = pinned_.begin(); next != pinned_.end();) {
        const Address start = next->first;
        if (next->second.registered)
            release(next->second);
        next = pinned_.upper_bound(start);
    }
    while (!pinned_.empty())
        release(pinned_.begin()->second);
    release_slabs();
    trim(0);
}

Allocation *Memory::allocation_at(Address address)
{
    Allocation *found = at_or_before(allocations_, address);
    return found && address - found->start < found->bytes ? found : nullptr;
}

Pinned *Memory::pinned_at(Address address)
{
    Pinned *found = at_or_before(pinned_, address);
    return found && address - found->start < found->bytes ? found : nullptr;
}

const Arena *Memory::arena_near(Address address) const
{
    // Made-up addresses have their margins outside the buffer.
    const size_t outside = MARGIN - margin();
    const Arena *found = at_or_before(arenas_, address + outside);
    return found && address + outside - found->base < found->bytes + 2 * outside ? found : nullptr;
}

cl_mem Memory::buffer_of(Allocation &allocation)
{
    if (!margin())
        return allocation.arena->buffer;
    if (!allocation.buffer) {
        const cl_buffer_region region = {allocation.place().offset, allocation.bytes};
        cl_int status;
        allocation.buffer = ClBuffer(clCreateSubBuffer(allocation.arena->buffer, CL_MEM_READ_WRITE,
                                                       CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
        check(status, "clCreateSubBuffer");
    }
    return allocation.buffer;
}

Address Memory::any_address()
{
    return allocations_.empty() ? allocate(1, Owner::Runtime).start : allocations_.begin()->first;
}

std::vector<void *> Memory::svm_blocks() const
{
    std::vector<void *> blocks;
    for (const auto &[base, arena] : arenas_)
        blocks.push_back(pointer_to(base));
    for (const auto &[start, pinned] : pinned_)
        if (pinned.device_visible && !pinned.registered)
            blocks.push_back(pointer_to(start));
    return blocks;
}

} // namespace clport::runtime
