// Reads the log that clport/log.clh writes, and does the formatting for printf in device code.
//
// A kernel that goes out of bounds can overwrite the log, and a format can be wrong. So no position in it is trusted,
// and the host's printf sees only conversions that have been taken apart and put together here.
#include <cstdio>
#include <cstring>

#include "context.h"

namespace clport::runtime
{
namespace
{

// Must agree with log.clh.
struct LogHeader {
    cl_uint used, capacity, asserts, faulted;
};
constexpr size_t WORD = sizeof(cl_uint);
constexpr size_t SLOT_WORDS = 512, ASSERT_SLOTS = 64;
constexpr size_t FAULT_SLOT = sizeof(LogHeader) / WORD, FIRST_ASSERT = FAULT_SLOT + SLOT_WORDS;
constexpr size_t RECORDS = FIRST_ASSERT + ASSERT_SLOTS * SLOT_WORDS;
constexpr cl_uint TEXT = 1, PRINT = 2;
constexpr cl_ulong TEXT_TAG = 0x7e57000000000000;

using Words = std::vector<cl_uint>;

// Adds zeros at the end, so that every string in the result is terminated.
Words read_words(Context &context, const Allocation &log, size_t first, size_t count)
{
    Words words(count + 1);
    context.service.read(log.place(first * WORD), words.data(), count * WORD);
    return words;
}

// One call of printf.
class Print
{
public:
    Print(const Words &records, size_t record) : records_(records), next_(record + 2), end_(record + records[record]) {}

    void append_to(std::string &output)
    {
        for (const char *format = text(take()); *format;) {
            if (*format == '%')
                output += convert(format);
            else
                output += *format++;
        }
    }

private:
    cl_ulong take()
    {
        cl_ulong value = 0;
        if (next_ + 2 <= end_)
            std::memcpy(&value, &records_[next_], sizeof value);
        next_ += 2;
        return value;
    }

    const char *text(cl_ulong value) const
    {
        if (value == 0)
            return "(null)";
        const cl_ulong record = value - TEXT_TAG - RECORDS;
        if (record >= records_.size() || record + 2 >= records_.size() || records_[record + 1] != TEXT)
            return "(not a string)";
        return reinterpret_cast<const char *>(&records_[record + 2]);
    }

    static std::string take_characters(const char *&format, const char *allowed)
    {
        const char *start = format;
        format += std::strspn(format, allowed);
        return {start, format};
    }

    std::string take_number(const char *&format)
    {
        if (*format != '*')
            return take_characters(format, "0123456789");
        format++;
        return formatted("%d", static_cast<int>(take()));
    }

    // Formats the conversion at `format`, and moves past it. One that cannot be done is printed as it stands.
    std::string convert(const char *&format)
    {
        const char *start = format++;
        std::string specification = "%" + take_characters(format, "-+ #0");
        specification += take_number(format);
        if (*format == '.') {
            const std::string precision = take_number(++format);
            if (precision[0] != '-')
                specification += "." + precision;
        }
        const std::string length = take_characters(format, "hlLjzt");
        const char conversion = *format;
        if (conversion)
            format++;
        if (conversion == '%')
            return "%";
        if (!conversion || !std::strchr("diouxXcspaAeEfFgG", conversion) || next_ + 2 > end_)
            return {start, format};

        const cl_ulong value = take();
        if (std::strchr("diouxX", conversion)) {
            if (length.empty() || length == "h" || length == "hh")
                return formatted((specification + length + conversion).c_str(), static_cast<int>(value));
            return formatted((specification + "ll" + conversion).c_str(), static_cast<long long>(value));
        }
        specification += conversion;
        if (conversion == 'c')
            return formatted(specification.c_str(), static_cast<int>(value));
        if (conversion == 's')
            return formatted(specification.c_str(), text(value));
        if (conversion == 'p')
            return formatted(specification.c_str(), pointer_to(value));
        double real;
        std::memcpy(&real, &value, sizeof real);
        return formatted(specification.c_str(), real);
    }

    const Words &records_;
    size_t next_;
    const size_t end_;
};

void print_records(const Words &records)
{
    std::string output;
    for (size_t at = 0; records[at] >= 2 && records[at] < records.size() - at; at += records[at])
        if (records[at + 1] == PRINT)
            Print(records, at).append_to(output);
    std::fwrite(output.data(), 1, output.size(), stdout);
    std::fflush(stdout);
}

void print_assert(Words slot)
{
    // Room for three terminators, whatever the slot holds.
    slot.push_back(0);
    const char *file = reinterpret_cast<const char *>(&slot[7]);
    const char *function = file + std::strlen(file) + 1, *expression = function + std::strlen(function) + 1;
    std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file, slot[6],
                 function, slot[0], slot[1], slot[2], slot[3], slot[4], slot[5], expression);
}

cl_uint capacity_of(const Allocation &log) { return static_cast<cl_uint>(log.bytes / WORD - RECORDS); }

void empty(Context &context, const Allocation &log)
{
    const LogHeader header = {0, capacity_of(log), 0, 0};
    context.service.write(log.place(), &header, sizeof header);
}

} // namespace

Allocation &create_log(Context &context)
{
    Allocation *log;
    try {
        log = &context.memory.allocate(RECORDS * WORD + context.settings.log_bytes, Owner::Runtime);
    } catch (const Failure &failure) {
        fail(failure.error,
             "there is no room for a device printf buffer of %zu bytes.\n  Lower cudaLimitPrintfFifoSize.",
             context.settings.log_bytes);
    }
    context.settings.log_used = true;
    empty(context, *log);
    return *log;
}

void drain_log(Context &context, Allocation &log)
{
    LogHeader header;
    context.service.read(log.place(), &header, sizeof header);
    if (!header.used && !header.asserts && !header.faulted)
        return;

    const cl_uint capacity = capacity_of(log);
    if (header.used)
        print_records(read_words(context, log, RECORDS, smaller(header.used, capacity)));
    if (header.used > capacity)
        report("some output of printf in device code was lost: its buffer of %zu bytes filled up.\n"
               "  Raise it with cudaDeviceSetLimit(cudaLimitPrintfFifoSize, bytes), or synchronise more often.",
               capacity * WORD);

    for (size_t i = 0; i < header.asserts && i < ASSERT_SLOTS; i++)
        print_assert(read_words(context, log, FIRST_ASSERT + i * SLOT_WORDS, SLOT_WORDS));
    if (header.asserts > ASSERT_SLOTS)
        std::fprintf(stderr, "clport: %zu more assertions failed.\n", header.asserts - ASSERT_SLOTS);
    if (header.faulted)
        report("%s", reinterpret_cast<const char *>(read_words(context, log, FAULT_SLOT, SLOT_WORDS).data()));

    if (header.asserts || header.faulted)
        set_sticky_error(header.asserts ? cudaErrorAssert : cudaErrorLaunchFailure);
    empty(context, log);
}

} // namespace clport::runtime
