// The table of textures and surfaces. Kernels in flight may read any entry, so a removed one is used again only after
// a wait for the device, and a full table is replaced and not moved.
#include "textures.h"

namespace clport::runtime
{

// The first entry's texel is its border colour, which is zeros.
TextureTable::TextureTable(Context &context) : context_(context), entries_(1)
{
    entries_[0].traits = TextureEntry::Bits8 | TextureEntry::Channels1;
    grow();
}

// Handles may point into the old table, so it stays. All of those together are smaller than the new one.
void TextureTable::grow()
{
    const size_t bytes = storage_ ? 2 * storage_->bytes : 16 * KB;
    Allocation &larger = context_.memory.allocate(bytes, Owner::Runtime);
    storage_ = tables_.emplace_back(&larger);
    entries_[0].data = larger.start + offsetof(TextureEntry, border);
    context_.service.write(larger.place(), entries_.data(), entries_.size() * sizeof(TextureEntry));
}

cl_ulong TextureTable::handle_of(cl_uint number) const
{
    return context_.service.pointers() == Pointers::Raw ? address() + number * sizeof(TextureEntry) : number;
}

cl_uint TextureTable::number_of(cl_ulong handle) const
{
    for (const Allocation *table : tables_)
        if (handle - table->start < table->bytes)
            return (handle - table->start) / sizeof(TextureEntry);
    return 0;
}

void TextureTable::expect(cl_uint traits)
{
    // Each new slot would cost a build, so the third brings all the rest.
    const cl_uint later_slots = ~(4 * TextureEntry::FirstSlot - 1);
    if (traits)
        traits_ = {traits_.some | traits | (traits & later_slots ? later_slots : 0),
                   traits_.some ? traits_.all & traits : traits};
}

cl_uint TextureTable::add(const TextureEntry &entry)
{
    if (unused_.empty()) {
        if (entries_.size() * sizeof entry == storage_->bytes)
            grow();
        unused_.push_back(entries_.size());
        entries_.emplace_back();
    }
    const cl_uint number = unused_.back();
    // An empty texture reads as zeros.
    TextureEntry &added = entries_[number] = entry.data ? entry : entries_[0];
    context_.service.write(storage_->place(number * sizeof entry), &added, sizeof entry);
    unused_.pop_back();
    if (entry.data)
        expect(entry.traits);
    else
        expect_zeros();
    return number;
}

// Handles may point into an earlier table. A kernel in flight is right whether it sees the change or not.
void TextureTable::drop_image(cl_uint number)
{
    cl_uint &traits = entries_[number].traits;
    expect(traits &= ~TextureEntry::Image);
    const size_t offset = number * sizeof(TextureEntry) + offsetof(TextureEntry, traits);
    for (const Allocation *table : tables_)
        if (offset < table->bytes)
            context_.service.write(table->place(offset), &traits, sizeof traits);
}

void TextureTable::remove(cl_uint number) { removed_.push_back(number); }

cl_uint TextureTable::shared(const TextureEntry &entry)
{
    const auto found = shared_.find(entry);
    return found != shared_.end() ? found->second : shared_.emplace(entry, add(entry)).first->second;
}

void TextureTable::recycle()
{
    if (removed_.size() + shared_.size() < 1024)
        return;
    std::vector<cl_uint> numbers = std::move(removed_);
    removed_.clear();
    for (const auto &[entry, number] : shared_)
        numbers.push_back(number);
    shared_.clear();

    // A reset by another thread ends this object.
    Context &context = context_;
    const unsigned resets = context.resets;
    context.streams.synchronize_all();
    if (context.resets == resets)
        unused_.insert(unused_.end(), numbers.begin(), numbers.end());
}

Textures &textures_of(Context &context)
{
    static auto &all = *new std::map<Context *, std::unique_ptr<Textures>>;
    std::unique_ptr<Textures> &found = all[&context];
    if (!found || found->resets != context.resets)
        found = std::make_unique<Textures>(context);
    return *found;
}

} // namespace clport::runtime
