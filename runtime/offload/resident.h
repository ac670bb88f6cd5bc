// The host memory that a thread's marked blocks have on the device.
#ifndef CLPORT_OFFLOAD_RESIDENT_H
#define CLPORT_OFFLOAD_RESIDENT_H

#include <algorithm>
#include <list>
#include <string>
#include <vector>

#include "clport_kernels.h"

namespace clport::offload
{

struct Range {
    uintptr_t start = 0, end = 0;

    bool empty() const { return start >= end; }
    size_t bytes() const { return empty() ? 0 : end - start; }
    bool holds(Range other) const { return start <= other.start && other.end <= end; }
    bool meets(Range other) const { return !empty() && !other.empty() && start < other.end && other.start < end; }
    Range joined(Range other) const
    {
        return empty() ? other : other.empty() ? *this : Range{std::min(start, other.start), std::max(end, other.end)};
    }
};

// One allocation on the device. No two have copies of the same byte.
struct Copy {
    Range copied;
    Range room; // what the allocation stands for, which also covers the pointers that kernels get
    char *device;
    Range dirty{};
    unsigned long written_at = 0;
    // The bytes as they were copied, where some may belong to no array. Only those that differ then go back.
    std::vector<char> original{};

    char *at(uintptr_t host) const { return device + static_cast<intptr_t>(host - room.start); }
};

struct Wanted {
    const char *name;
    Range range;
    uintptr_t pointer;
    bool is_overwritten, is_guess;
};

class Resident
{
public:
    // Gives false if the device or the memory is lacking, and then clport_error() says why.
    bool provide(const Wanted &wanted);
    Copy *find(Range range);
    bool meets(Range range) const;
    // These end the process if the data cannot be had.
    void write_back(Range range);
    void release();

    // Counts writes on the device, and releases, after which the host may have changed anything.
    unsigned long clock = 1, released_at = 1;

private:
    void write_back(Copy &copy);

    std::list<Copy> copies_;
};

// Whether CLPORT_OFFLOAD holds this word.
bool is_asked(const char *word);
[[noreturn]] void stop(const std::string &message);

} // namespace clport::offload

#endif
