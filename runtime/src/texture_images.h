// Lets NVIDIA's texture units filter arrays. There, and on no other device that has been tried, a linear filter on an
// OpenCL image gives CUDA's bits.
//
// An image cannot lie over a buffer, so it is a copy that follows each write to its array. A texture that uses one
// holds one of a few slots, which every launch passes on. The array stays whole, and so any texture can go back to it.
#ifndef CLPORT_TEXTURE_IMAGES_H
#define CLPORT_TEXTURE_IMAGES_H

#include <array>

#include "arrays.h"

namespace clport::runtime
{

struct TextureEntry;
class ArrayImage;

// Makes the image that this texture would use, if it has none yet. That waits for the device, so any state may have
// changed afterwards.
void prepare_image(Context &context, const cudaResourceDesc &resource, const TextureEntry &entry);
// For an array that kernels may write, which no image could follow.
void forbid_image(const Array &array);

// An owner is the address of a reference or the number of an object.
class ImageSlots
{
public:
    explicit ImageSlots(Context &context) : context_(context) {}

    // Gives the traits that send the texture's fetches to its image, or 0 if it has none or no slot is free.
    cl_uint take(Address owner, const TextureEntry &entry);
    void release(Address owner);
    // Frees the slots whose images are out of date or gone, and gives their owners.
    std::vector<Address> release_lost();

    // Sets the pairs of parameters that a kernel has from `first` on, and returns the position after them.
    cl_uint pass(cl_kernel kernel, cl_uint first);

private:
    struct Slot {
        Address owner = 0;
        std::weak_ptr<ArrayImage> image;
        cl_sampler sampler = nullptr;
    };

    cl_sampler sampler_for(cl_uint traits);
    cl_mem filler();

    Context &context_;
    std::array<Slot, 6> slots_;
    std::map<cl_uint, Owned<cl_sampler, clReleaseSampler>> samplers_;
    ClBuffer filler_; // for the slots that are free
};

} // namespace clport::runtime

#endif
