// Gives a launch its textures: the table, and a handle for each reference.
//
// A device without addresses cannot follow an entry to its texels. There the launch gets a table of its own with a
// copy of the texels behind it, and the host waits for the kernel and copies back the surfaces that changed.
#include "textures.h"

namespace clport::runtime
{
namespace
{

cudaTextureDesc sampling_of(const textureReference &reference)
{
    cudaTextureDesc sampling{};
    std::memcpy(sampling.addressMode, reference.addressMode, sizeof sampling.addressMode);
    sampling.filterMode = reference.filterMode;
    sampling.readMode = reference.__read_mode;
    sampling.sRGB = reference.sRGB;
    sampling.normalizedCoords = reference.normalized;
    sampling.maxAnisotropy = reference.maxAnisotropy;
    sampling.mipmapFilterMode = reference.mipmapFilterMode;
    sampling.mipmapLevelBias = reference.mipmapLevelBias;
    sampling.minMipmapLevelClamp = reference.minMipmapLevelClamp;
    sampling.maxMipmapLevelClamp = reference.maxMipmapLevelClamp;
    sampling.disableTrilinearOptimization = reference.disableTrilinearOptimization;
    return sampling;
}

// A reference that is unbound, or whose array has been freed, reads as zeros.
cl_uint reference_entry(Context &context, Textures &textures, const void *reference)
{
    const auto found = textures.bindings.find(reference);
    try {
        if (found != textures.bindings.end()) {
            TextureEntry entry = bound_entry(context, reference, found->second);
            entry.traits |= textures.images.take(address_of(reference), entry);
            return textures.table.shared(entry);
        }
    } catch (const Failure &failure) {
        if (failure.error != cudaErrorInvalidResourceHandle)
            throw;
    }
    textures.table.expect_zeros();
    return 0;
}

class SharedTable : public LaunchTextures
{
public:
    SharedTable(Context &context, const Kernel &kernel) : context_(context), textures_(textures_of(context))
    {
        for (const Address owner : textures_.images.release_lost())
            if (owner < textures_.table.size())
                textures_.table.drop_image(owner);
        for (const Parameter &parameter : kernel.parameters)
            handles.push_back(parameter.kind == CLPORT_PARAMETER_REFERENCE ? handle_for(*parameter.variable) : 0);
        table = textures_.table.address();
        traits = textures_.table.traits();
        common_traits = (TextureEntry::Seamless - 1) & ~(TextureEntry::Srgb | TextureEntry::Mipmaps);
    }

    cl_uint pass_images(cl_kernel kernel, cl_uint first) override { return textures_.images.pass(kernel, first); }

    std::string_view entry_for(size_t parameter) const override
    {
        const TextureEntry &entry = textures_.table[textures_.table.number_of(handles[parameter])];
        return {reinterpret_cast<const char *>(&entry), sizeof entry};
    }

protected:
    // In a module a reference holds no settings, but the handle of an object.
    cl_ulong handle_for(const Variable &reference)
    {
        cl_ulong handle = 0;
        if (reference.bytes == sizeof handle && reference.shadow)
            std::memcpy(&handle, reference.shadow, sizeof handle);
        return textures_.objects.count(handle)
                   ? handle
                   : textures_.table.handle_of(reference_entry(context_, textures_, reference.shadow));
    }

    Context &context_;
    Textures &textures_;
};

class CopiedTable : public SharedTable
{
public:
    CopiedTable(Context &context, const Kernel &kernel) : SharedTable(context, kernel)
    {
        std::set<size_t> live(handles.begin(), handles.end());
        live.insert(0);
        for (const auto &[handle, object] : textures_.objects)
            live.insert(handle);
        entries_.resize(*live.rbegin() + 1);
        size_t bytes = round_up(entries_.size() * sizeof(TextureEntry), TEXTURE_ALIGNMENT);
        for (size_t handle = 0; handle < entries_.size(); handle++) {
            TextureEntry &entry = entries_[handle] = textures_.table[handle];
            Allocation *source = live.count(handle) ? context.memory.allocation_at(entry.data) : nullptr;
            if (!source || !handle) {
                entry = textures_.table[0];
                entry.data = offsetof(TextureEntry, border);
                continue;
            }
            const auto [copy, is_new] = copies_.emplace(source, Copy{bytes, false, {}});
            bytes += is_new ? round_up(source->bytes, TEXTURE_ALIGNMENT) : 0;
            copy->second.is_surface |= !entry.traits;
            entry.data += copy->second.offset - source->start - handle * sizeof entry;
        }
        storage_ = &context.memory.allocate(bytes, Owner::Runtime);
        table = storage_->start;
    }

    ~CopiedTable() override
    {
        if (queue_)
            clFinish(queue_);
        context_.memory.release(*storage_);
    }

    void before(cl_command_queue queue) override
    {
        queue_ = queue;
        context_.service.write(storage_->place(), entries_.data(), entries_.size() * sizeof(TextureEntry));
        for (auto &[source, copy] : copies_)
            check(clEnqueueCopyBuffer(queue, source->place().buffer, storage_->place().buffer, source->place().offset,
                                      storage_->place(copy.offset).offset, source->bytes, 0, nullptr, nullptr),
                  "clEnqueueCopyBuffer");
        check_wait(clFinish(queue), "clFinish");
        for (auto &[source, copy] : copies_)
            if (copy.is_surface)
                copy.original = contents(*source, copy);
    }

    void after() override
    {
        check_wait(clFinish(queue_), "clFinish");
        for (auto &[source, copy] : copies_)
            if (const std::string now = copy.is_surface ? contents(*source, copy) : ""; now != copy.original)
                context_.service.write(source->place(), now.data(), now.size());
    }

private:
    struct Copy {
        size_t offset;
        bool is_surface;
        std::string original;
    };

    std::string contents(const Allocation &source, const Copy &copy) const
    {
        std::string bytes(source.bytes, '\0');
        context_.service.read(storage_->place(copy.offset), bytes.data(), bytes.size());
        return bytes;
    }

    std::vector<TextureEntry> entries_;
    std::map<Allocation *, Copy> copies_;
    Allocation *storage_;
    cl_command_queue queue_ = nullptr;
};

std::unique_ptr<LaunchTextures> provide_textures(Context &context, const Kernel &kernel)
{
    if (context.service.pointers() == Pointers::Offsets)
        return std::make_unique<CopiedTable>(context, kernel);
    return std::make_unique<SharedTable>(context, kernel);
}

} // namespace

TextureEntry bound_entry(Context &context, const void *reference, const Textures::Binding &binding)
{
    if (binding.is_surface)
        return surface_entry(binding.resource);
    return texture_entry(context, binding.resource, sampling_of(*static_cast<const textureReference *>(reference)),
                         nullptr);
}

} // namespace clport::runtime

void clport_kernel_add_textures(clport_kernel *kernel)
{
    clport_kernel_add_parameter(kernel, CLPORT_PARAMETER_TEXTURES, 0, nullptr);
    kernel->provide_textures = clport::runtime::provide_textures;
}
