// The runs of marked blocks: whether one can go to the device, and what it needs there.
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <map>
#include <set>

#include "clport_offload.h"
#include "resident.h"

using namespace clport::offload;

namespace
{

// No array is as large as this, so a range that is comes from a subscript that has wrapped around.
constexpr size_t LONGEST_RANGE = size_t{1} << 44;

// Rows that lie closer than a page are copied as one, with what is between them.
constexpr size_t WIDEST_GAP = 4095;

// What a block's last run measured.
struct Measured {
    std::string key;
    std::vector<clport_array> arrays{};
    const char *overrun = nullptr;
    unsigned long at = 0;
    std::map<int, std::map<long, clport_span>> rows{}; // by array and row
};

// What the kernels touch of an array or of one of its rows, or a variable.
struct Piece {
    Range range;
    const char *name;
    bool is_written;
    const clport_array *array = nullptr;
    uintptr_t pointer = 0;
    long row = 0;
};

struct Scratch {
    void *device;
    size_t bytes;
    std::vector<char> host{};
};

struct Thread {
    Resident resident;
    std::map<const char *, Measured> measured; // by the address of a block's place
    std::set<const char *> warned;
    // Of the run that is under way.
    Measured *current = nullptr;
    std::vector<Range> readable;
    std::list<Scratch> scratch;
};

thread_local Thread state;

uintptr_t address_of(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }
Range range_of(const clport_value &value) { return {address_of(value.host), address_of(value.host) + value.bytes}; }

Range range_of(const clport_array &array, uintptr_t start, clport_span span)
{
    const size_t size = array.element_bytes;
    return span.first < span.end ? Range{start + span.first * size, start + span.end * size} : Range{};
}

Range range_of(const clport_array &array) { return range_of(array, address_of(array.host), array.span); }

bool is_readable(Range range)
{
    if (FILE *maps = state.readable.empty() ? std::fopen("/proc/self/maps", "re") : nullptr) {
        Range it;
        for (char mode; std::fscanf(maps, "%" SCNxPTR "-%" SCNxPTR " %c%*[^\n]", &it.start, &it.end, &mode) == 3;)
            if (mode == 'r' && !state.readable.empty() && state.readable.back().end == it.start)
                state.readable.back().end = it.end;
            else if (mode == 'r')
                state.readable.push_back(it);
        std::fclose(maps);
    }
    const auto after = std::partition_point(state.readable.begin(), state.readable.end(),
                                            [&](Range it) { return it.start <= range.start; });
    return after != state.readable.begin() && !range.empty() && after[-1].holds(range);
}

bool stay_on_host(const clport_offload *run, const std::string &why)
{
    const std::string message = std::string(run->place) + " runs on the host: " + why;
    if (is_asked("require"))
        stop(message);
    if (state.warned.insert(run->place).second || is_asked("log"))
        std::fprintf(stderr, "clport: %s\n", message.c_str());
    return clport_offload_release();
}

// In the order of their addresses. A row that cannot be found has the address 0.
std::vector<Piece> pieces_of(const clport_offload *run)
{
    std::vector<Piece> all;
    for (const clport_value *it = run->values; it < run->values + run->value_count; it++)
        all.push_back({range_of(*it), "a variable", it->is_written});
    for (const clport_array *it = run->arrays; it < run->arrays + run->array_count; it++) {
        if (it->span.first < it->span.end)
            all.push_back({range_of(*it), it->name, it->is_written, it, address_of(it->host)});
        if (!it->has_rows)
            continue;
        for (const auto &[row, span] : state.current->rows[it - run->arrays]) {
            const uintptr_t entry = address_of(it->host) + row * sizeof(void *);
            uintptr_t start = 0;
            if (!it->is_guess || is_readable({entry, entry + sizeof start}))
                std::memcpy(&start, reinterpret_cast<const void *>(entry), sizeof start);
            all.push_back({range_of(*it, start, span), it->name, it->is_written, it, start, row});
        }
    }
    std::sort(all.begin(), all.end(), [](const Piece &a, const Piece &b) { return a.range.start < b.range.start; });
    return all;
}

// Why the kernels would not give the sequential result, or nothing.
std::string objection(const clport_offload *run, const std::vector<Piece> &pieces)
{
    const auto named = [](const Piece &it) { return it.array ? std::string("`") + it.name + "`" : it.name; };
    if (run->overrun)
        return std::string("the rows of `") + run->overrun + "` overlap";
    // Of the earlier pieces, the one that reaches farthest, and the same of those that are written.
    const Piece *farthest[2] = {};
    for (const Piece &it : pieces) {
        const bool is_doubtful = it.array && it.array->is_guess && !state.resident.find(it.range);
        if (it.range.empty() || it.range.bytes() > LONGEST_RANGE || (is_doubtful && !is_readable(it.range)))
            return named(it) + " is smaller than its subscripts suggest. Give its count of elements in the mark.";
        if (const Piece *other = farthest[!it.is_written]; other && other->range.meets(it.range))
            return named(it) + " overlaps " + named(*other);
        for (int kind = 0; kind <= it.is_written; kind++)
            if (!farthest[kind] || farthest[kind]->range.end < it.range.end)
                farthest[kind] = &it;
    }
    return {};
}

// What is not copied comes last, so that a failure leaves no copy that holds nothing.
std::vector<Wanted> wanted_for(const std::vector<Piece> &pieces)
{
    std::vector<Wanted> rows, arrays;
    for (const Piece &it : pieces) {
        if (it.array && !it.array->has_rows) {
            const bool is_overwritten = it.array->overwritten == it.array->span.end - it.array->span.first;
            arrays.insert(is_overwritten ? arrays.end() : arrays.begin(),
                          {it.name, it.range, it.pointer, is_overwritten, it.array->is_guess});
        } else if (it.array && !rows.empty() && it.range.start <= rows.back().range.end + WIDEST_GAP) {
            rows.back().range = rows.back().range.joined(it.range);
        } else if (it.array) {
            rows.push_back({it.name, it.range, it.range.start, false, true});
        }
    }
    rows.insert(rows.end(), arrays.begin(), arrays.end());
    return rows;
}

// Gives each array its pointer on the device. One with rows gets a table of theirs.
void place_arrays(clport_offload *run, const std::vector<Piece> &pieces)
{
    std::map<int, std::map<long, char *>> tables;
    Copy *copy = nullptr;
    for (const Piece &it : pieces) {
        if (!it.array)
            continue;
        copy = copy && copy->copied.holds(it.range) ? copy : state.resident.find(it.range);
        if (it.is_written) {
            copy->dirty = copy->dirty.joined(it.range);
            copy->written_at = ++state.resident.clock;
        }
        const int at = it.array - run->arrays;
        run->arrays[at].device = copy->at(it.pointer);
        if (it.array->has_rows)
            tables[at][it.row] = copy->at(it.pointer);
    }
    for (const auto &[at, rows] : tables) {
        const long first = std::min(rows.begin()->first, 0L);
        std::vector<char *> table(std::max(rows.rbegin()->first, 0L) + 1 - first);
        for (const auto &[row, pointer] : rows)
            table[row - first] = pointer;
        const size_t bytes = table.size() * sizeof(char *);
        char **device = static_cast<char **>(clport_offload_scratch(run, bytes));
        clport_offload_check(run, clport_upload(device, table.data(), bytes));
        run->arrays[at].device = device - first;
    }
}

} // namespace

int clport_offload_release(void)
{
    state.resident.release();
    return 0;
}

bool clport_offload_open(clport_offload *run)
{
    state.current = nullptr;
    state.readable.clear();
    for (int at = 0; at < run->value_count; at++)
        if (state.resident.meets(range_of(run->values[at])))
            clport_offload_release();
    if (run->device < 0 || run->device == clport_current_device())
        return true;
    clport_offload_release();
    return clport_use_device(run->device) == CLPORT_OK || stay_on_host(run, clport_error());
}

// Spans that came from an array's contents hold for as long as that is on the device, unchanged.
bool clport_offload_recall(clport_offload *run, const long *key, size_t key_bytes)
{
    Measured &last = *(state.current = &state.measured[run->place]);
    bool is_known = last.at && last.key.compare(0, last.key.npos, reinterpret_cast<const char *>(key), key_bytes) == 0;
    for (int at = 0; is_known && at < run->array_count; at++)
        if (const clport_array &array = last.arrays[at]; array.is_peeked) {
            const Copy *copy = state.resident.find(range_of(array));
            is_known = array.host == run->arrays[at].host && state.resident.released_at < last.at && copy &&
                       copy->written_at < last.at;
        }
    if (!is_known) {
        last = {std::string(reinterpret_cast<const char *>(key), key_bytes)};
        return false;
    }
    for (int at = 0; at < run->array_count; at++) {
        last.arrays[at].host = run->arrays[at].host;
        run->arrays[at] = last.arrays[at];
    }
    run->overrun = last.overrun;
    return true;
}

void clport_offload_widen_row(int array, long row, long index)
{
    clport_widen(&state.current->rows[array][row], index);
}

long clport_offload_peek(clport_offload *run, int array, long offset, int bits, bool is_signed)
{
    const uintptr_t start = address_of(run->arrays[array].host) + offset;
    const Range range = {start, start + bits / 8};
    long value = 0;
    run->arrays[array].is_peeked = true;
    state.resident.write_back(range);
    if (is_readable(range))
        std::memcpy(&value, reinterpret_cast<const void *>(start), bits / 8);
    return clport_wrap(value, bits, is_signed);
}

bool clport_offload_begin(clport_offload *run)
{
    if (Measured *measured = state.current; measured && !measured->at) {
        measured->arrays.assign(run->arrays, run->arrays + run->array_count);
        measured->overrun = run->overrun;
        measured->at = ++state.resident.clock;
    }
    const std::vector<Piece> pieces = pieces_of(run);
    if (const std::string why = objection(run, pieces); !why.empty())
        return stay_on_host(run, why);
    if (int count; clport_count_devices(&count))
        return stay_on_host(run, clport_error());
    for (const Wanted &wanted : wanted_for(pieces))
        if (!state.resident.provide(wanted))
            return stay_on_host(run, clport_error());
    place_arrays(run, pieces);
    if (is_asked("log"))
        std::fprintf(stderr, "clport: %s runs on the device\n", run->place);
    return true;
}

void clport_offload_check(const clport_offload *run, clport_result result)
{
    if (result != CLPORT_OK)
        stop(std::string(run->place) + " failed on the device: " + clport_error());
}

void *clport_offload_scratch(const clport_offload *run, size_t bytes)
{
    void *device = clport_allocate(bytes);
    clport_offload_check(run, device ? CLPORT_OK : CLPORT_NO_MEMORY);
    return state.scratch.emplace_back(Scratch{device, bytes}).device;
}

const void *clport_offload_fetch(const clport_offload *run, const void *scratch)
{
    Scratch &it =
        *std::find_if(state.scratch.begin(), state.scratch.end(), [&](Scratch &it) { return it.device == scratch; });
    it.host.resize(it.bytes);
    clport_offload_check(run, clport_download(it.host.data(), scratch, it.bytes));
    return it.host.data();
}

int clport_offload_end(clport_offload *run)
{
    for (; !state.scratch.empty(); state.scratch.pop_back())
        clport_offload_check(run, clport_free(state.scratch.back().device));
    if (!run->keeps)
        clport_offload_release();
    return 1;
}

// Kernels count their trips in 32 bits, so an axis has at most 2^30 threads.
clport_size clport_offload_grid(clport_size block, long x, long y, long z, long most)
{
    long room = most ? most / std::max(1L, clport_count_threads(clport_1d(1), block)) : 1L << 40;
    const auto blocks = [&](long threads, long side, long limit) {
        const long count = std::clamp((threads - 1) / std::max(side, 1L) + 1, 1L, std::clamp(room, 1L, limit));
        room /= count;
        return static_cast<unsigned>(count);
    };
    return {blocks(x, block.x, 1 << 20), blocks(y, block.y, 65535), blocks(z, block.z, 65535)};
}
