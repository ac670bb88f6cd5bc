// Textures and surfaces. Each is an entry in a table on the device, by which kernels sample plain memory, and a handle
// is an entry's number. With raw addresses it is the entry's address, which saves each fetch some instructions.
#ifndef CLPORT_TEXTURES_H
#define CLPORT_TEXTURES_H

#include <cstring>

#include "program.h"
#include "texture_images.h"

namespace clport::runtime
{

// clport/texels.clh has the same struct, and says what the traits mean.
struct TextureEntry {
    enum Trait : cl_uint {
        Bits8 = 1 << 0,
        Channels1 = 1 << 3,
        Signed = 1 << 6,
        Half = 1 << 7,
        Normalized = 1 << 8,
        Srgb = 1 << 9,
        Linear = 1 << 10,
        UnitCoordinates = 1 << 11,
        Wrap = 1 << 12,
        Mirror = 1 << 15,
        Border = 1 << 18,
        Mipmaps = 1 << 21,
        LinearMipmaps = 1 << 22,
        Volume = 1 << 23,
        Seamless = 1 << 24,
        Image = 1 << 25,
        FirstSlot = 1 << 26
    };

    cl_ulong data;
    cl_uint pitch, last_x, last_y, last_z, traits;
    cl_ushort first_slice, slices;
    cl_uint border[4];
    cl_int level_bias, least_level, greatest_level;
    cl_uint last_level;

    bool operator<(const TextureEntry &other) const { return std::memcmp(this, &other, sizeof other) < 0; }
};
static_assert(sizeof(TextureEntry) == 64);

// texture_entries.cpp. These fail as CUDA does for what it cannot sample.
TextureEntry texture_entry(Context &context, const cudaResourceDesc &resource, const cudaTextureDesc &sampling,
                           const cudaResourceViewDesc *view);
TextureEntry surface_entry(const cudaResourceDesc &resource);

// The table of one device. An entry never changes while a kernel may read it, except to lose its image.
class TextureTable
{
public:
    explicit TextureTable(Context &context);

    // The number that the next entry will get.
    cl_uint next() const { return unused_.empty() ? entries_.size() : unused_.back(); }
    cl_uint add(const TextureEntry &entry);
    void remove(cl_uint number);
    void drop_image(cl_uint number);
    // An entry that equals this one, for launches until the next recycle().
    cl_uint shared(const TextureEntry &entry);
    // Waits for the device if that lets many entries be used again. Any state may have changed afterwards.
    void recycle();

    size_t size() const { return entries_.size(); }
    Address address() const { return storage_->start; }
    cl_ulong handle_of(cl_uint number) const;
    // For raw addresses only.
    cl_uint number_of(cl_ulong handle) const;
    const TextureEntry &operator[](size_t number) const { return entries_[number]; }

    // Takes note that kernels will meet these traits.
    void expect(cl_uint traits);
    // Takes note that kernels will meet the first entry, which reads as zeros by any traits but an image's.
    void expect_zeros() { has_zeros_ = true; }
    TextureTraits traits() const { return {traits_.some, traits_.all & ~(has_zeros_ * TextureEntry::Image)}; }

private:
    void grow();

    Context &context_;
    std::vector<TextureEntry> entries_;
    std::map<TextureEntry, cl_uint> shared_;
    std::vector<cl_uint> unused_, removed_;
    std::vector<Allocation *> tables_;
    Allocation *storage_ = nullptr; // the last of those
    TextureTraits traits_{0, 0};
    bool has_zeros_ = false;
};

struct Textures {
    explicit Textures(Context &context) : resets(context.resets), table(context), images(context) {}

    struct Object {
        bool is_surface;
        cudaResourceDesc resource;
        cudaTextureDesc sampling;
        cudaResourceViewDesc view;
        cl_uint number = 0; // in the table
    };

    struct Binding {
        bool is_surface;
        cudaResourceDesc resource;
        size_t offset;
    };

    const unsigned resets;
    TextureTable table;
    ImageSlots images;
    std::map<cudaTextureObject_t, Object> objects;
    std::map<const void *, Binding> bindings; // by the reference's host address
};

// texture_table.cpp. What a reset has left is forgotten.
Textures &textures_of(Context &context);

// texture_launches.cpp
// A reference with the settings that it has now.
TextureEntry bound_entry(Context &context, const void *reference, const Textures::Binding &binding);

} // namespace clport::runtime

#endif
