// Checks the description of a texture or a surface as CUDA does, and turns it into an entry of the table.
#include <cmath>

#include "textures.h"

namespace clport::runtime
{
namespace
{

using Trait = TextureEntry::Trait;

cl_uint storage_traits(const Format &format)
{
    cl_uint traits = Trait::Bits8 * (format.bits / 8) | Trait::Channels1 * format.channels;
    if (format.bits < 32 && format.kind != Format::Unsigned)
        traits |= format.kind == Format::Signed ? Trait::Signed : Trait::Half;
    return traits;
}

// Memory that is not an array. Texels past the end of its allocation are left out, so that no fetch faults.
TextureEntry memory_entry(Context &context, const void *pointer, size_t texel_bytes, size_t width, size_t height,
                          size_t pitch)
{
    const Address start = address_of(pointer);
    require(start && start % TEXTURE_ALIGNMENT == 0);
    if (const Allocation *allocation = context.memory.allocation_at(start); allocation && height == 1)
        width = smaller(width, (allocation->start + allocation->bytes - start) / texel_bytes);
    else if (!allocation && context.service.pointers() == Pointers::Offsets)
        fail(cudaErrorInvalidValue,
             "a texture cannot be made over %p: kernels on %s reach only memory from cudaMalloc.\n  Copy the data to "
             "the device, or choose another device with CLPORT_DEVICE.",
             pointer, context.device.name.c_str());
    require(width <= LONGEST_LINEAR_TEXTURE);
    TextureEntry entry{};
    entry.data = width && height ? start : 0;
    entry.pitch = pitch;
    entry.last_x = width - 1;
    entry.last_y = height - 1;
    return entry;
}

TextureEntry array_entry(const Array &array)
{
    TextureEntry entry{};
    entry.data = array.start;
    entry.pitch = array.pitch();
    entry.last_x = array.extent.width - 1;
    entry.last_y = array.rows() - 1;
    entry.last_z = array.slices() - 1;
    return entry;
}

// The view's formats come in threes of 1, 2 and 4 channels.
Format viewed_format(const Format &stored, cudaResourceViewFormat view)
{
    static const Format kinds[] = {{Format::Unsigned, 8, 1, false},  {Format::Signed, 8, 1, false},
                                   {Format::Unsigned, 16, 1, false}, {Format::Signed, 16, 1, false},
                                   {Format::Unsigned, 32, 1, false}, {Format::Signed, 32, 1, false},
                                   {Format::Float, 16, 1, false},    {Format::Float, 32, 1, false}};
    if (view == cudaResViewFormatNone)
        return stored;
    const unsigned at = view - 1;
    require(at < 3 * std::size(kinds));
    Format format = kinds[at / 3];
    format.channels = 1 << at % 3;
    require(format.bytes() == stored.bytes());
    return format;
}

// The levels and layers that a view shows, or all of them.
TextureEntry viewed_entry(const Array &array, const cudaResourceViewDesc *view)
{
    const size_t levels = array.levels.empty() ? 1 : array.levels.size();
    const size_t faces = array.flags & cudaArrayCubemap ? 6 : 1;
    const bool has_layers = array.flags & cudaArrayLayered;
    if (view) {
        require(view->width == array.extent.width && view->height == array.extent.height &&
                view->depth == array.extent.depth);
        require(view->firstMipmapLevel <= view->lastMipmapLevel && view->lastMipmapLevel < levels);
        require(view->firstLayer <= view->lastLayer && view->lastLayer < (has_layers ? array.slices() / faces : 1));
    }
    const unsigned first = view ? view->firstMipmapLevel : 0;
    TextureEntry entry =
        array_entry(first ? find_array(static_cast<cudaArray_t>(pointer_to(array.levels[first]))) : array);
    entry.last_level = view ? view->lastMipmapLevel - first : levels - 1;
    if (entry.last_level) {
        entry.traits = Trait::Mipmaps | (array.is_volume() ? Trait::Volume : Trait{});
        entry.slices = array.slices();
    }
    if (view && has_layers) {
        entry.last_z = (view->lastLayer - view->firstLayer + 1) * faces - 1;
        if (entry.last_level)
            entry.first_slice = view->firstLayer * faces;
        else
            entry.data += size_t{entry.pitch} * (entry.last_y + 1) * view->firstLayer * faces;
    }
    return entry;
}

cl_uint reading_traits(const Format &format, const cudaTextureDesc &sampling)
{
    require(static_cast<unsigned>(sampling.readMode) <= cudaReadModeNormalizedFloat &&
            static_cast<unsigned>(sampling.filterMode) <= cudaFilterModeLinear);
    const bool wants_normalized = sampling.readMode == cudaReadModeNormalizedFloat;
    require(!wants_normalized || (format.kind != Format::Float && format.bits < 32), cudaErrorInvalidNormSetting);
    const bool is_normalized = wants_normalized || format.normalized;
    require(sampling.filterMode == cudaFilterModePoint || is_normalized || format.kind == Format::Float,
            cudaErrorInvalidFilterSetting);
    cl_uint traits = storage_traits(format);
    if (is_normalized)
        traits |= Trait::Normalized;
    if (is_normalized && sampling.sRGB && format.kind == Format::Unsigned && format.bits == 8)
        traits |= Trait::Srgb;
    return traits;
}

// Only normalised coordinates repeat. Others are clamped.
cl_uint address_traits(const cudaTextureDesc &sampling, int axes)
{
    cl_uint traits = 0;
    for (int axis = 0; axis < axes; axis++) {
        const cudaTextureAddressMode mode = sampling.addressMode[axis];
        require(static_cast<unsigned>(mode) <= cudaAddressModeBorder);
        if (mode == cudaAddressModeBorder)
            traits |= Trait::Border << axis;
        else if (mode != cudaAddressModeClamp && sampling.normalizedCoords)
            traits |= (mode == cudaAddressModeWrap ? Trait::Wrap : Trait::Mirror) << axis;
    }
    return traits;
}

// Rounds toward zero.
cl_uint truncated_half(float value)
{
    const float size = std::fabs(value);
    const int exponent = std::clamp(std::ilogb(size), -14, 15);
    const cl_uint bits = !std::isfinite(value)
                             ? 0x7c00 | std::isnan(value) << 9
                             : ((exponent + 14) << 10) + int(std::fmin(std::ldexp(size, 10 - exponent), 2047));
    return bits | std::signbit(value) << 15;
}

// The border is one more texel of the texture's format. Plain integers take the low bits of the given floats.
void set_border(TextureEntry &entry, const Format &format, const cudaTextureDesc &sampling)
{
    const bool is_signed = format.kind == Format::Signed;
    const unsigned unused = 32 - format.bits;
    for (unsigned at = 0; at < format.channels && entry.traits & 7 * Trait::Border; at++) {
        const float given = sampling.borderColor[at];
        cl_uint &bits = entry.border[at];
        std::memcpy(&bits, &given, sizeof bits);
        if (entry.traits & Trait::Half)
            bits = truncated_half(given);
        else if (entry.traits & Trait::Normalized)
            bits = std::lrintf(std::fmin(std::fmax(given, is_signed ? -1 : 0), 1) * (~0u >> (unused + is_signed)));
        else
            bits = is_signed ? cl_int(bits << unused) >> unused : bits << unused >> unused;
    }
}

// In 256ths.
cl_int level_fraction(float level) { return std::fmin(std::fmax(level, -32), 32) * 256; }

void set_mipmaps(TextureEntry &entry, const cudaTextureDesc &sampling)
{
    require(static_cast<unsigned>(sampling.mipmapFilterMode) <= cudaFilterModeLinear);
    if (sampling.mipmapFilterMode == cudaFilterModeLinear)
        entry.traits |= Trait::LinearMipmaps;
    entry.level_bias = level_fraction(sampling.mipmapLevelBias);
    entry.least_level = level_fraction(sampling.minMipmapLevelClamp);
    entry.greatest_level = level_fraction(sampling.maxMipmapLevelClamp);
    if (sampling.maxAnisotropy > 1)
        report("warning: a mipmapped texture asks for anisotropic filtering, which clport lacks.\n  tex2DGrad and its "
               "relatives filter as if maxAnisotropy were 1.");
}

} // namespace

TextureEntry texture_entry(Context &context, const cudaResourceDesc &resource, const cudaTextureDesc &wanted,
                           const cudaResourceViewDesc *view)
{
    cudaTextureDesc sampling = wanted;
    TextureEntry entry;
    Format format;
    int axes = 2;
    if (resource.resType == cudaResourceTypeLinear) {
        const auto [pointer, described, bytes] = resource.res.linear;
        format = format_of(&described);
        entry = memory_entry(context, pointer, format.bytes(), bytes / format.bytes(), 1, 0);
        entry.traits = reading_traits(format, sampling);
        return entry;
    }
    if (resource.resType == cudaResourceTypePitch2D) {
        const auto [pointer, described, width, height, pitch] = resource.res.pitch2D;
        format = format_of(&described);
        require(width <= WIDEST_TEXTURE && height <= TALLEST_PITCHED_TEXTURE);
        require(pitch <= LONGEST_TEXTURE_PITCH && pitch % TEXTURE_PITCH_ALIGNMENT == 0);
        entry = memory_entry(context, pointer, format.bytes(), width, height, pitch);
    } else {
        const bool is_mipmapped = resource.resType == cudaResourceTypeMipmappedArray;
        require(is_mipmapped || resource.resType == cudaResourceTypeArray);
        const Array &array =
            is_mipmapped ? find_mipmapped_array(resource.res.mipmap.mipmap) : find_array(resource.res.array.array);
        require(array.context == &context);
        format = viewed_format(format_of(&array.format), view ? view->format : cudaResViewFormatNone);
        entry = viewed_entry(array, view);
        const bool is_cube = array.flags & cudaArrayCubemap;
        axes = is_cube && sampling.seamlessCubemap ? 0 : array.is_volume() ? 3 : 2;
        sampling.normalizedCoords |= is_mipmapped || is_cube;
        if (!axes)
            entry.traits |= Trait::Seamless;
        if (entry.last_level)
            set_mipmaps(entry, sampling);
    }
    entry.traits |= reading_traits(format, sampling) | address_traits(sampling, axes);
    if (sampling.normalizedCoords)
        entry.traits |= Trait::UnitCoordinates;
    if (sampling.filterMode == cudaFilterModeLinear)
        entry.traits |= Trait::Linear;
    set_border(entry, format, sampling);
    return entry;
}

// A surface has no traits: it moves bytes.
TextureEntry surface_entry(const cudaResourceDesc &resource)
{
    require(resource.resType == cudaResourceTypeArray);
    const Array &array = find_array(resource.res.array.array);
    forbid_image(array);
    return array_entry(array);
}

} // namespace clport::runtime
