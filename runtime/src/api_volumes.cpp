// Copies and fills of boxes in 3-D linear memory, as one 2-D call for each slice, or for all where they join up.
#include "support.h"

using namespace clport::runtime;

namespace
{

bool holds(const cudaPitchedPtr &memory, cudaPos at, cudaExtent box)
{
    const bool has_slices = box.depth > 1 || at.z > 0;
    return at.x <= memory.pitch && box.width <= memory.pitch - at.x &&
           (!has_slices || (at.y <= memory.ysize && box.height <= memory.ysize - at.y));
}

char *place_in(const cudaPitchedPtr &memory, cudaPos at, size_t slice)
{
    return static_cast<char *>(memory.ptr) + ((at.z + slice) * memory.ysize + at.y) * memory.pitch + at.x;
}

// Calls `rectangle` with a slice's number and a count of rows.
template <class Rectangle> cudaError_t by_slices(cudaExtent box, bool is_valid, bool joins_up, Rectangle rectangle)
{
    if (!box.width || !box.height || !box.depth)
        return cudaSuccess;
    size_t rows = 0;
    cudaError_t error = guarded([&] { require(is_valid && !__builtin_mul_overflow(box.height, box.depth, &rows)); });
    for (size_t slice = 0; slice < (joins_up ? 1 : box.depth) && error == cudaSuccess; slice++)
        error = rectangle(slice, joins_up ? rows : box.height);
    return error;
}

template <class Copy, class... Stream> cudaError_t copy_box(const cudaMemcpy3DParms *p, Copy copy, Stream... stream)
{
    // There is no way to make an array.
    if (!p || p->srcArray || p->dstArray)
        return guarded([] { fail(cudaErrorInvalidValue); });
    const cudaExtent box = p->extent;
    return by_slices(box, holds(p->srcPtr, p->srcPos, box) && holds(p->dstPtr, p->dstPos, box),
                     p->srcPtr.ysize == box.height && p->dstPtr.ysize == box.height, [&](size_t slice, size_t rows) {
                         return copy(place_in(p->dstPtr, p->dstPos, slice), p->dstPtr.pitch,
                                     place_in(p->srcPtr, p->srcPos, slice), p->srcPtr.pitch, box.width, rows, p->kind,
                                     stream...);
                     });
}

template <class Fill, class... Stream>
cudaError_t fill_box(cudaPitchedPtr to, int value, cudaExtent box, Fill fill, Stream... stream)
{
    return by_slices(box, holds(to, {}, box), to.ysize == box.height, [&](size_t slice, size_t rows) {
        return fill(place_in(to, {}, slice), to.pitch, value, box.width, rows, stream...);
    });
}

} // namespace

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) { return copy_box(copy, cudaMemcpy2D); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    return copy_box(copy, cudaMemcpy2DAsync, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent box)
{
    return fill_box(to, value, box, cudaMemset2D);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent box, cudaStream_t stream)
{
    return fill_box(to, value, box, cudaMemset2DAsync, stream);
}
