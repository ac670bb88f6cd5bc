// Learns a datatype's layout by trying it: MPI unpacks a message of ones into zeroed memory, and the ones show where
// data goes. That holds however the type was built. The answer stays with the type as an attribute.
#include "mpi_layout.h"

#include <climits>
#include <cstring>
#include <mutex>
#include <sys/mman.h>

namespace clport::runtime::mpi
{
namespace
{

// Runs come in rising order. One that continues the pattern before it becomes another row of that.
void add_run(Rectangles &places, Offset start, size_t width)
{
    if (!places.empty() && places.back().width == width) {
        Rectangle &last = places.back();
        const size_t distance = start - last.start;
        if (last.height == 1 || distance == last.height * last.pitch) {
            last.pitch = distance / last.height++;
            return;
        }
    }
    places.push_back({start, width, 1, width});
}

// The places of the first `bytes` of one element.
Rectangles probe(const Datatype &type, Offset bytes)
{
    // Pages that stay zero take no memory, which matters for a column of a large array.
    void *pages = mmap(nullptr, type.reach, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED || type.size > INT_MAX)
        refuse("MPI", " with so large a datatype");
    std::vector<char> message(type.size);
    std::memset(message.data(), 1, bytes);
    int position = 0;
    if (CLPORT_MPI(Unpack, message.data(), static_cast<int>(type.size), &position,
                   pointer_to(address_of(pages) - type.first), 1, type.handle, family().self))
        refuse("MPI", " with a datatype that MPI_Unpack rejects");

    Rectangles places;
    const char *const marks = static_cast<char *>(pages), *const end = marks + type.reach;
    const auto next = [&](const char *from, int value) {
        const void *found = std::memchr(from, value, end - from);
        return found ? static_cast<const char *>(found) : end;
    };
    for (const char *run = next(marks, 1), *gap; run != end; run = next(gap, 1)) {
        gap = next(run, 0);
        add_run(places, type.first + (run - marks), gap - run);
    }
    munmap(pages, type.reach);
    return places;
}

int copy_no_layout(Handle, int, void *, void *, void *, int *copied) { return *copied = 0; }

int delete_layout(Handle, int, void *layout, void *)
{
    delete static_cast<Rectangles *>(layout);
    return 0;
}

const Rectangles &layout_of(const Datatype &type)
{
    static std::mutex mutex;
    const std::lock_guard<std::mutex> guard(mutex);
    static const int key = [] {
        int made = 0;
        CLPORT_MPI(Type_create_keyval, copy_no_layout, delete_layout, &made, nullptr);
        return made;
    }();
    Rectangles *layout = nullptr;
    int found = 0;
    CLPORT_MPI(Type_get_attr, type.handle, key, &layout, &found);
    if (!found) {
        layout = new Rectangles(probe(type, type.size));
        CLPORT_MPI(Type_set_attr, type.handle, key, layout);
    }
    return *layout;
}

void repeat(Rectangle place, Offset start, Offset count, Offset extent, Rectangles &places)
{
    place.start += start;
    if (place.height == 1 && extent >= static_cast<Offset>(place.width))
        return places.push_back({place.start, place.width, static_cast<size_t>(count), static_cast<size_t>(extent)});
    for (Offset i = 0; i < count; i++, place.start += extent)
        places.push_back(place);
}

} // namespace

Datatype::Datatype(Handle type) : handle(type)
{
    Offset lower_bound;
    CLPORT_MPI(Type_size_x, handle, &size);
    CLPORT_MPI(Type_get_extent, handle, &lower_bound, &extent);
    CLPORT_MPI(Type_get_true_extent, handle, &first, &reach);
}

void Datatype::cover(Offset start, Offset bytes, Rectangles &places) const
{
    if (bytes <= 0)
        return;
    const Offset whole = bytes / size, rest = bytes % size;
    if (whole && has_gaps())
        for (const Rectangle &place : layout_of(*this))
            repeat(place, start, whole, extent, places);
    else if (whole)
        repeat({first, static_cast<size_t>(size), 1, static_cast<size_t>(size)}, start, whole, extent, places);
    if (rest)
        for (const Rectangle &place : probe(*this, rest))
            repeat(place, start + whole * extent, 1, extent, places);
}

} // namespace clport::runtime::mpi
