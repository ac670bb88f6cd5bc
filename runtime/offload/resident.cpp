#include "resident.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace clport::offload
{
namespace
{

// Some drivers take only a pointer into an allocation, so one reaches back to the array's start if that is not too far.
constexpr size_t MOST_PADDING = size_t{256} << 20;

char *on_host(uintptr_t address) { return reinterpret_cast<char *>(address); }

} // namespace

bool is_asked(const char *word)
{
    static const char *const setting = std::getenv("CLPORT_OFFLOAD");
    return setting && std::strstr(setting, word);
}

void stop(const std::string &message)
{
    std::fprintf(stderr, "clport: %s\n", message.c_str());
    std::exit(EXIT_FAILURE);
}

Copy *Resident::find(Range range)
{
    const auto found = std::find_if(copies_.begin(), copies_.end(), [&](Copy &it) { return it.copied.holds(range); });
    return found == copies_.end() ? nullptr : &*found;
}

bool Resident::meets(Range range) const
{
    return std::any_of(copies_.begin(), copies_.end(), [&](const Copy &it) { return it.copied.meets(range); });
}

// Copies that overlap the range go back to the host, and come again as a part of the new one.
bool Resident::provide(const Wanted &wanted)
{
    const Range reach = wanted.range.joined({wanted.pointer, wanted.pointer + 1});
    const Range least_room = reach.bytes() - wanted.range.bytes() <= MOST_PADDING ? reach : wanted.range;
    bool compares = wanted.is_guess;
    if (const Copy *known = find(wanted.range); known && known->room.holds(least_room))
        return true;

    Copy made{wanted.range, least_room, nullptr};
    for (auto it = copies_.begin(); it != copies_.end();) {
        if (!it->copied.meets(wanted.range)) {
            ++it;
            continue;
        }
        write_back(*it);
        made = {made.copied.joined(it->copied), made.room.joined(it->room), nullptr, {}, ++clock};
        compares |= !it->original.empty();
        clport_free(it->device);
        it = copies_.erase(it);
    }
    made.room.start &= ~uintptr_t{15};
    made.device = static_cast<char *>(clport_allocate(made.room.bytes()));
    const char *const host = on_host(made.copied.start);
    const bool uploads = !wanted.is_overwritten || made.copied.bytes() != wanted.range.bytes();
    if (compares)
        made.original.assign(host, host + made.copied.bytes());
    if (!made.device || (uploads && clport_upload(made.at(made.copied.start), compares ? made.original.data() : host,
                                                  made.copied.bytes())))
        return clport_free(made.device), false;
    if (uploads && is_asked("log"))
        std::fprintf(stderr, "clport: %zu bytes to the device for %s\n", made.copied.bytes(), wanted.name);
    copies_.push_back(std::move(made));
    return true;
}

void Resident::write_back(Copy &copy)
{
    const Range dirty = std::exchange(copy.dirty, {});
    if (dirty.empty())
        return;
    std::vector<char> now(copy.original.empty() ? 0 : dirty.bytes());
    if (clport_download(now.empty() ? on_host(dirty.start) : now.data(), copy.at(dirty.start), dirty.bytes()))
        stop(std::string("the results of a marked block are lost: ") + clport_error());
    for (size_t at = 0; at < now.size(); at++)
        if (char &original = copy.original[dirty.start - copy.copied.start + at]; original != now[at])
            on_host(dirty.start)[at] = original = now[at];
    if (is_asked("log"))
        std::fprintf(stderr, "clport: %zu bytes back to the host\n", dirty.bytes());
}

void Resident::write_back(Range range)
{
    for (Copy &copy : copies_)
        if (copy.dirty.meets(range))
            write_back(copy);
}

void Resident::release()
{
    for (Copy &copy : copies_) {
        write_back(copy);
        clport_free(copy.device);
    }
    copies_.clear();
    released_at = ++clock;
}

} // namespace clport::offload
