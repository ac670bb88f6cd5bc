// Textures over device memory, and textures with an array of their own.
#include <algorithm>
#include <map>
#include <mutex>

#include "calls.h"

using namespace clport::kernels;

namespace
{

// NVIDIA's descriptions end in reserved words that must be zero, and that our cuda.h does without.
template <class T> struct Padded {
    T it;
    char zeros[256];
};

struct Texture {
    CUDA_ARRAY3D_DESCRIPTOR shape;
    size_t texel_bytes;
    CUarray array = nullptr;
    CUsurfObject surface = 0;
};

std::mutex lock;
// By device and handle.
auto &textures = *new std::map<std::pair<int, clport_texture>, Texture>;

Texture planned(const clport_texture *place, const clport_texture_form *form)
{
    static const std::pair<CUarray_format, size_t> formats[] = {
        {CU_AD_FORMAT_FLOAT, 4},          {CU_AD_FORMAT_HALF, 2},          {CU_AD_FORMAT_SIGNED_INT8, 1},
        {CU_AD_FORMAT_SIGNED_INT16, 2},   {CU_AD_FORMAT_SIGNED_INT32, 4},  {CU_AD_FORMAT_UNSIGNED_INT8, 1},
        {CU_AD_FORMAT_UNSIGNED_INT16, 2}, {CU_AD_FORMAT_UNSIGNED_INT32, 4}};
    expect(place && form, "a pointer is null");
    expect(static_cast<unsigned>(form->channel) < std::size(formats), "a texture has no such kind of channel");
    expect(static_cast<unsigned>(form->edge) <= CLPORT_BORDER, "a texture has no such kind of edge");
    const unsigned channels = form->channels ? form->channels : 1;
    expect(channels == 1 || channels == 2 || channels == 4, "a texture has 1, 2 or 4 channels");
    expect(form->width && (form->height || !form->depth), "a texture needs a width, and with a depth also a height");
    const auto [format, bytes] = formats[form->channel];
    const bool is_real = form->channel <= CLPORT_HALF;
    expect(!form->is_normalized || (!is_real && bytes < 4), "only integers of 8 or 16 bits can be normalised");
    expect(!form->is_filtered || is_real || form->is_normalized, "only floats and normalised integers can be filtered");
    return {{form->width, form->height, form->depth, format, channels, CUDA_ARRAY3D_SURFACE_LDST}, bytes * channels};
}

Padded<CUDA_RESOURCE_DESC> resource_for(CUarray array)
{
    Padded<CUDA_RESOURCE_DESC> resource{};
    resource.it.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.it.res.array.hArray = array;
    return resource;
}

clport_texture add(const Texture &texture, const Padded<CUDA_RESOURCE_DESC> &resource, const clport_texture_form &form)
{
    static const CUaddress_mode modes[] = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_WRAP, CU_TR_ADDRESS_MODE_MIRROR,
                                           CU_TR_ADDRESS_MODE_BORDER};
    Padded<CUDA_TEXTURE_DESC> sampling{};
    std::fill_n(sampling.it.addressMode, 3, modes[form.edge]);
    sampling.it.filterMode = form.is_filtered ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
    sampling.it.flags = (form.is_normalized ? 0 : CU_TRSF_READ_AS_INTEGER) |
                        (form.has_unit_coordinates ? CU_TRSF_NORMALIZED_COORDINATES : 0);
    CUtexObject handle;
    check(on_device().cuTexObjectCreate(&handle, &resource.it, &sampling.it, nullptr), "create the texture");
    const std::lock_guard guard(lock);
    textures.insert_or_assign({clport_current_device(), handle}, texture);
    return handle;
}

// The caller holds the lock.
Texture &find(clport_texture handle)
{
    const auto found = textures.find({clport_current_device(), handle});
    expect(found != textures.end(), "this device has no such texture");
    return found->second;
}

Texture with_array(clport_texture handle)
{
    const std::lock_guard guard(lock);
    expect(find(handle).array, "the texture lies over device memory, and has no array");
    return find(handle);
}

// One of `from` and `to` is null, and stands for the array.
void copy_texels(const Texture &texture, const void *from, void *to)
{
    expect(from || to, "a pointer is null");
    CUDA_MEMCPY3D copy{};
    copy.srcMemoryType = from ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY;
    copy.dstMemoryType = to ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY;
    copy.srcHost = from;
    copy.dstHost = to;
    (from ? copy.dstArray : copy.srcArray) = texture.array;
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes = texture.shape.Width * texture.texel_bytes;
    copy.srcHeight = copy.dstHeight = copy.Height = std::max<size_t>(texture.shape.Height, 1);
    copy.Depth = std::max<size_t>(texture.shape.Depth, 1);
    check(on_device().cuMemcpy3D(&copy), "copy the texels");
}

} // namespace

clport_result clport_texture_over(clport_texture *handle, const clport_texture_form *form, const void *device,
                                  size_t pitch)
{
    return attempt([&] {
        const Texture texture = planned(handle, form);
        const auto [width, height, depth, format, channels, flags] = texture.shape;
        expect(!depth, "a texture over device memory has at most two axes");
        expect(height || !(form->is_filtered || form->has_unit_coordinates),
               "a row of device memory can only be fetched by index");
        Padded<CUDA_RESOURCE_DESC> resource{};
        resource.it.resType = height ? CU_RESOURCE_TYPE_PITCH2D : CU_RESOURCE_TYPE_LINEAR;
        if (height)
            resource.it.res.pitch2D = {device_address(device), format, channels, width, height, pitch};
        else
            resource.it.res.linear = {device_address(device), format, channels, width * texture.texel_bytes};
        *handle = add(texture, resource, *form);
    });
}

clport_result clport_texture_from(clport_texture *handle, const clport_texture_form *form, const void *host)
{
    return attempt([&] {
        Texture texture = planned(handle, form);
        check(on_device().cuArray3DCreate(&texture.array, &texture.shape), "allocate the texture's array");
        try {
            if (host)
                copy_texels(texture, host, nullptr);
            *handle = add(texture, resource_for(texture.array), *form);
        } catch (const Failure &) {
            driver().cuArrayDestroy(texture.array);
            throw;
        }
    });
}

clport_result clport_write_texture(clport_texture handle, const void *host)
{
    return attempt([&] { copy_texels(with_array(handle), host, nullptr); });
}

clport_result clport_read_texture(clport_texture handle, void *host)
{
    return attempt([&] { copy_texels(with_array(handle), nullptr, host); });
}

clport_result clport_surface_of(clport_texture handle, clport_surface *surface)
{
    return attempt([&] {
        expect(surface, "the place for the surface is null");
        const Padded<CUDA_RESOURCE_DESC> resource = resource_for(with_array(handle).array);
        const std::lock_guard guard(lock);
        CUsurfObject &made = find(handle).surface;
        if (!made)
            check(on_device().cuSurfObjectCreate(&made, &resource.it), "create the surface");
        *surface = made;
    });
}

clport_result clport_destroy_texture(clport_texture handle)
{
    return attempt([&] {
        const Driver &calls = on_device();
        check(calls.cuCtxSynchronize(), "finish the device's work");
        const std::lock_guard guard(lock);
        const Texture texture = find(handle);
        textures.erase({clport_current_device(), handle});
        check(calls.cuTexObjectDestroy(handle), "destroy the texture");
        if (texture.surface)
            check(calls.cuSurfObjectDestroy(texture.surface), "destroy the surface");
        if (texture.array)
            check(calls.cuArrayDestroy(texture.array), "free the texture's array");
    });
}
