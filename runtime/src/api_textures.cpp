// The CUDA calls for texture and surface objects.
#include "textures.h"

using namespace clport::runtime;

namespace
{

// `describe` gives the entry.
template <class Describe> cudaTextureObject_t add_object(Context &context, Textures::Object object, Describe describe)
{
    textures_of(context).table.recycle();
    prepare_image(context, object.resource, describe());
    Textures &textures = textures_of(context);
    TextureEntry entry = describe();
    entry.traits |= textures.images.take(textures.table.next(), entry);
    object.number = textures.table.add(entry);
    const cudaTextureObject_t handle = textures.table.handle_of(object.number);
    textures.objects.emplace(handle, object);
    return handle;
}

const Textures::Object &find_object(Context &context, cudaTextureObject_t handle, bool is_surface)
{
    const auto &objects = textures_of(context).objects;
    const auto found = objects.find(handle);
    require(found != objects.end() && found->second.is_surface == is_surface);
    return found->second;
}

cudaError_t destroy_object(cudaTextureObject_t handle, bool is_surface)
{
    return with_context([&](Context &context) {
        Textures &textures = textures_of(context);
        const auto found = textures.objects.find(handle);
        // CUDA lets a stale handle pass.
        if (found == textures.objects.end() || found->second.is_surface != is_surface)
            return;
        textures.images.release(found->second.number);
        textures.table.remove(found->second.number);
        textures.objects.erase(found);
    });
}

} // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *handle, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling, const cudaResourceViewDesc *view)
{
    return with_context([&](Context &context) {
        require(handle && resource);
        require(sampling, cudaErrorInvalidResourceHandle);
        const Textures::Object object{false, *resource, *sampling, view ? *view : cudaResourceViewDesc{}};
        *handle = add_object(context, object, [&] { return texture_entry(context, *resource, *sampling, view); });
    });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) { return destroy_object(handle, false); }

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource, cudaTextureObject_t handle)
{
    return with_context([&](Context &context) {
        require(resource);
        *resource = find_object(context, handle, false).resource;
    });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling, cudaTextureObject_t handle)
{
    return with_context([&](Context &context) {
        require(sampling);
        *sampling = find_object(context, handle, false).sampling;
    });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view, cudaTextureObject_t handle)
{
    return with_context([&](Context &context) {
        require(view);
        *view = find_object(context, handle, false).view;
    });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *handle, const cudaResourceDesc *resource)
{
    return with_context([&](Context &context) {
        require(handle && resource);
        *handle = add_object(context, {true, *resource, {}, {}}, [&] { return surface_entry(*resource); });
    });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) { return destroy_object(handle, true); }

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource, cudaSurfaceObject_t handle)
{
    return with_context([&](Context &context) {
        require(resource);
        *resource = find_object(context, handle, true).resource;
    });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width, const cudaChannelFormatDesc *format, int device)
{
    return guarded([&] {
        require(width && format);
        require_ordinal(device);
        format_of(format);
        *width = LONGEST_LINEAR_TEXTURE;
    });
}
