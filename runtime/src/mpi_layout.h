// Which bytes of a buffer an MPI datatype covers, as rectangles that cudaMemcpy2D can move.
#ifndef CLPORT_MPI_LAYOUT_H
#define CLPORT_MPI_LAYOUT_H

#include <vector>

#include "mpi_library.h"

namespace clport::runtime::mpi
{

struct Rectangle {
    Offset start;
    size_t width, height, pitch;
};

using Rectangles = std::vector<Rectangle>;

struct Datatype {
    explicit Datatype(Handle handle);

    Handle handle;
    Offset size = 0;             // of one element's data
    Offset extent = 0;           // from one element to the next
    Offset first = 0, reach = 0; // where an element's data starts, and how far from there it ends

    bool has_gaps() const { return size != reach; }
    // Appends the places of the first `bytes` of a message, in a buffer that starts at `start`.
    void cover(Offset start, Offset bytes, Rectangles &places) const;
};

} // namespace clport::runtime::mpi

#endif
