// Which textures an image can serve, how it follows its array, and the slots.
#include "textures.h"

namespace clport::runtime
{

class ArrayImage : public Follower
{
public:
    // With no image, it only keeps the array from getting one.
    ArrayImage() = default;
    ArrayImage(ClBuffer image, const Array &array, cl_uint format_traits)
        : image(std::move(image)), format_traits(format_traits), array_(array)
    {
    }

    void lose() override
    {
        image = ClBuffer();
        is_ready = false;
    }

    // A part of a row could only be brought along with the rest, which another stream may be writing.
    void follow(Context &context, Stream &stream, const CopyCall &call) override
    {
        const size_t start = address_of(call.to) - array_.start, bytes = call.width * call.height;
        const size_t pitch = array_.pitch();
        if (!is_ready || (call.height > 1 && call.width != call.to_pitch) || start % pitch || bytes % pitch ||
            enqueue_rows(context, context.streams.submit(stream), start / pitch, bytes / pitch) != CL_SUCCESS)
            lose();
    }

    // Rows are counted on through the slices.
    cl_int enqueue_rows(Context &context, cl_command_queue queue, size_t first, size_t count) const
    {
        const Allocation &memory = *context.memory.allocation_at(array_.start);
        const size_t rows = array_.rows();
        cl_int status = CL_SUCCESS;
        while (count && status == CL_SUCCESS) {
            const size_t y = first % rows, height = smaller(count, rows - y), depth = height == rows ? count / rows : 1;
            const size_t origin[] = {0, y, first / rows}, region[] = {array_.extent.width, height, depth};
            const Place from = memory.place(first * array_.pitch());
            status =
                clEnqueueCopyBufferToImage(queue, from.buffer, image, from.offset, origin, region, 0, nullptr, nullptr);
            first += height * depth;
            count -= height * depth;
        }
        return status;
    }

    ClBuffer image;
    const cl_uint format_traits = 0;
    bool is_ready = false;

private:
    const Array array_{};
};

namespace
{

// The traits that say what a texel is, and those that say how to get to it.
constexpr cl_uint FORMAT_TRAITS = TextureEntry::Srgb - 1;
constexpr cl_uint ADDRESS_TRAITS = 7 * (TextureEntry::Wrap | TextureEntry::Mirror | TextureEntry::Border);
constexpr cl_uint FIRST_AXIS_TRAITS = TextureEntry::Wrap | TextureEntry::Mirror | TextureEntry::Border;

// OpenCL's sampler has one address mode for all axes, and only zeros for a border.
bool suits_sampler(const TextureEntry &entry)
{
    const cl_uint traits = entry.traits, mode = traits & FIRST_AXIS_TRAITS;
    if (!(traits & TextureEntry::Linear) || traits & (TextureEntry::Srgb | TextureEntry::Mipmaps) ||
        entry.border[0] | entry.border[1] | entry.border[2] | entry.border[3])
        return false;
    // Any mode but the border finds the same texel on an axis that has only one.
    if (!entry.last_y && !entry.last_z && !(traits & 7 * TextureEntry::Border))
        return true;
    return (traits & ADDRESS_TRAITS) == mode * (entry.last_z ? 7 : 3);
}

cl_image_format image_format(cl_uint traits)
{
    const bool is_byte = traits & TextureEntry::Bits8;
    const cl_channel_order order = traits & TextureEntry::Channels1       ? CL_R
                                   : traits & 2 * TextureEntry::Channels1 ? CL_RG
                                                                          : CL_RGBA;
    const cl_channel_type type = traits & TextureEntry::Half            ? CL_HALF_FLOAT
                                 : !(traits & TextureEntry::Normalized) ? CL_FLOAT
                                 : traits & TextureEntry::Signed        ? (is_byte ? CL_SNORM_INT8 : CL_SNORM_INT16)
                                                                        : (is_byte ? CL_UNORM_INT8 : CL_UNORM_INT16);
    return {order, type};
}

// Null if the driver has no such image.
ClBuffer create_image(Context &context, cl_uint traits, cudaExtent extent)
{
    const cl_image_format format = image_format(traits);
    cl_image_desc shape{};
    shape.image_type = extent.depth ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = extent.width;
    shape.image_height = extent.height ? extent.height : 1;
    shape.image_depth = extent.depth;
    return ClBuffer(clCreateImage(context.service.context, CL_MEM_READ_ONLY, &format, &shape, nullptr, nullptr));
}

} // namespace

void prepare_image(Context &context, const cudaResourceDesc &resource, const TextureEntry &entry)
{
    if (context.service.pointers() != Pointers::Raw || context.device.forms == Forms::Portable ||
        resource.resType != cudaResourceTypeArray || !suits_sampler(entry))
        return;
    const Array array = find_array(resource.res.array.array);
    std::shared_ptr<Follower> &follower = context.memory.allocation_at(array.start)->follower;
    if (follower || array.is_level || array.extent.depth == 1 || array.flags & (cudaArrayLayered | cudaArrayCubemap) ||
        array.bytes() > context.device.memory / 16)
        return;
    const auto image = std::make_shared<ArrayImage>(create_image(context, entry.traits, array.extent), array,
                                                    entry.traits & FORMAT_TRAITS);
    follower = image;
    context.streams.synchronize_all();
    // Another thread may have written or freed the array meanwhile.
    if (!image->image || image.use_count() == 1)
        return;
    const ClQueue queue = context.service.create_queue(0);
    image->is_ready = image->enqueue_rows(context, queue, 0, array.rows() * array.slices()) == CL_SUCCESS &&
                      clFinish(queue) == CL_SUCCESS;
    if (!image->is_ready)
        image->lose();
}

void forbid_image(const Array &array)
{
    std::shared_ptr<Follower> &follower = array.context->memory.allocation_at(array.start)->follower;
    if (follower)
        follower->lose();
    else
        follower = std::make_shared<ArrayImage>();
}

cl_uint ImageSlots::take(Address owner, const TextureEntry &entry)
{
    const Allocation *memory = suits_sampler(entry) ? context_.memory.allocation_at(entry.data) : nullptr;
    const auto image = std::static_pointer_cast<ArrayImage>(memory ? memory->follower : nullptr);
    if (!image || !image->is_ready || image->format_traits != (entry.traits & FORMAT_TRAITS)) {
        release(owner);
        return 0;
    }
    // A program is built for the slots that have been used, so an owner keeps its own.
    for (const Address wanted : {owner, Address{0}})
        for (size_t at = 0; at < slots_.size(); at++)
            if (slots_[at].owner == wanted) {
                slots_[at] = {owner, image, sampler_for(entry.traits)};
                return TextureEntry::Image | TextureEntry::FirstSlot << at;
            }
    return 0;
}

void ImageSlots::release(Address owner)
{
    for (Slot &slot : slots_)
        if (slot.owner == owner)
            slot = {};
}

std::vector<Address> ImageSlots::release_lost()
{
    std::vector<Address> owners;
    for (Slot &slot : slots_)
        if (const auto image = slot.image.lock(); slot.owner && !(image && image->is_ready))
            owners.push_back(std::exchange(slot, {}).owner);
    return owners;
}

cl_uint ImageSlots::pass(cl_kernel kernel, cl_uint first)
{
    cl_uint count = 0;
    check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr), "clGetKernelInfo");
    for (size_t at = 0; first + 1 < count && at < slots_.size(); at++) {
        const auto held = slots_[at].image.lock();
        const bool is_used = held && held->is_ready;
        const cl_mem image = is_used ? cl_mem{held->image} : filler();
        const cl_sampler sampler = is_used ? slots_[at].sampler : sampler_for(0);
        check(clSetKernelArg(kernel, first++, sizeof image, &image), "clSetKernelArg");
        check(clSetKernelArg(kernel, first++, sizeof sampler, &sampler), "clSetKernelArg");
    }
    return first;
}

cl_sampler ImageSlots::sampler_for(cl_uint traits)
{
    auto &sampler = samplers_[traits & (FIRST_AXIS_TRAITS | TextureEntry::UnitCoordinates)];
    if (!sampler) {
        const cl_addressing_mode mode = traits & TextureEntry::Wrap     ? CL_ADDRESS_REPEAT
                                        : traits & TextureEntry::Mirror ? CL_ADDRESS_MIRRORED_REPEAT
                                        : traits & TextureEntry::Border ? CL_ADDRESS_CLAMP
                                                                        : CL_ADDRESS_CLAMP_TO_EDGE;
        cl_int status;
        sampler = Owned<cl_sampler, clReleaseSampler>(clCreateSampler(
            context_.service.context, (traits & TextureEntry::UnitCoordinates) != 0, mode, CL_FILTER_LINEAR, &status));
        check(status, "clCreateSampler");
    }
    return sampler;
}

cl_mem ImageSlots::filler()
{
    if (!filler_)
        filler_ = create_image(context_, TextureEntry::Channels1, {1, 1, 0});
    return filler_;
}

} // namespace clport::runtime
