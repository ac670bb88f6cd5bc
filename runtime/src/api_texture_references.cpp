// The CUDA calls for texture and surface references. A binding holds only the memory: each launch reads the
// reference's settings anew.
#include "textures.h"

using namespace clport::runtime;

namespace
{

// `describe` gives the binding. A call that fails leaves the reference unbound.
template <class Describe> cudaError_t bind_reference(const void *reference, cudaError_t if_null, Describe describe)
{
    return with_context([&](Context &context) {
        require(reference, if_null);
        textures_of(context).table.recycle();
        textures_of(context).bindings.erase(reference);
        const Textures::Binding binding = describe();
        prepare_image(context, binding.resource, bound_entry(context, reference, binding));
        Textures &textures = textures_of(context);
        const TextureEntry entry = bound_entry(context, reference, binding);
        // A program that knows all its textures before its first launch is built once.
        textures.table.expect(entry.traits | textures.images.take(address_of(reference), entry));
        textures.bindings.emplace(reference, binding);
    });
}

// A texture starts at an aligned address, and the program adds what lies between to its coordinates.
size_t misalignment(size_t *offset, const void *pointer)
{
    const size_t bytes = address_of(pointer) % TEXTURE_ALIGNMENT;
    require(offset || !bytes);
    if (offset)
        *offset = bytes;
    return bytes;
}

void require_format(const Array &array, const cudaChannelFormatDesc *format)
{
    require(format_of(format).bytes() == array.texel_bytes, cudaErrorInvalidChannelDescriptor);
}

Textures::Binding array_binding(cudaArray_const_t array, const cudaChannelFormatDesc *format, bool is_surface)
{
    require_format(find_array(array), format);
    cudaResourceDesc resource{cudaResourceTypeArray, {}};
    resource.res.array.array = const_cast<cudaArray_t>(array);
    return {is_surface, resource, 0};
}

template <class Reference>
cudaError_t find_reference(const Reference **reference, const void *symbol, cudaError_t error)
{
    return with_context([&](Context &context) {
        require(reference);
        const Variable *variable = nullptr;
        try {
            variable = &find_variable(context, symbol);
        } catch (const Failure &) {
            fail(error);
        }
        require(variable->bytes == sizeof(Reference), error);
        *reference = static_cast<const Reference *>(variable->shadow);
    });
}

} // namespace

cudaError_t cudaBindTexture(size_t *offset, const textureReference *reference, const void *pointer,
                            const cudaChannelFormatDesc *format, size_t bytes)
{
    return bind_reference(reference, cudaErrorInvalidTexture, [&] {
        const size_t longest = LONGEST_LINEAR_TEXTURE * format_of(format).bytes();
        const size_t before = misalignment(offset, pointer);
        cudaResourceDesc resource{cudaResourceTypeLinear, {}};
        resource.res.linear = {pointer_to(address_of(pointer) - before), *format,
                               bytes >= UINT_MAX ? longest : before + bytes};
        return Textures::Binding{false, resource, before};
    });
}

cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *reference, const void *pointer,
                              const cudaChannelFormatDesc *format, size_t width, size_t height, size_t pitch)
{
    return bind_reference(reference, cudaErrorInvalidTexture, [&] {
        const size_t texel_bytes = format_of(format).bytes(), before = misalignment(offset, pointer);
        cudaResourceDesc resource{cudaResourceTypePitch2D, {}};
        resource.res.pitch2D = {pointer_to(address_of(pointer) - before), *format, before / texel_bytes + width, height,
                                pitch};
        return Textures::Binding{false, resource, before};
    });
}

cudaError_t cudaBindTextureToArray(const textureReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *format)
{
    return bind_reference(reference, cudaErrorInvalidTexture, [&] { return array_binding(array, format, false); });
}

cudaError_t cudaBindTextureToMipmappedArray(const textureReference *reference, cudaMipmappedArray_const_t array,
                                            const cudaChannelFormatDesc *format)
{
    return bind_reference(reference, cudaErrorInvalidTexture, [&] {
        require_format(find_mipmapped_array(array), format);
        cudaResourceDesc resource{cudaResourceTypeMipmappedArray, {}};
        resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(array);
        return Textures::Binding{false, resource, 0};
    });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *format)
{
    return bind_reference(reference, cudaErrorInvalidSurface, [&] { return array_binding(array, format, true); });
}

cudaError_t cudaUnbindTexture(const textureReference *reference)
{
    return with_context([&](Context &context) {
        require(reference, cudaErrorInvalidTexture);
        textures_of(context).bindings.erase(reference);
        textures_of(context).images.release(address_of(reference));
    });
}

cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference *reference)
{
    return with_context([&](Context &context) {
        require(reference, cudaErrorInvalidTexture);
        const auto &bindings = textures_of(context).bindings;
        const auto found = bindings.find(reference);
        require(found != bindings.end(), cudaErrorInvalidTextureBinding);
        require(offset);
        *offset = found->second.offset;
    });
}

cudaError_t cudaGetTextureReference(const textureReference **reference, const void *symbol)
{
    return find_reference(reference, symbol, cudaErrorInvalidTexture);
}

cudaError_t cudaGetSurfaceReference(const surfaceReference **reference, const void *symbol)
{
    return find_reference(reference, symbol, cudaErrorInvalidSurface);
}
