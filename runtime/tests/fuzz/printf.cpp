// Fuzzes the formatting of printf in device code. The input is four arguments of 8 bytes, and then the format.
#include "../../src/log.cpp"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    using namespace clport::runtime;
    cl_long values[5] = {static_cast<cl_long>(TEXT_TAG + RECORDS)};
    constexpr size_t GIVEN = sizeof values - sizeof *values;
    if (size < GIVEN)
        return 0;
    std::memcpy(values + 1, data, GIVEN);
    const std::string format(data + GIVEN, data + size);

    // A width of millions is no fault, but takes long to print.
    for (size_t at = 0; at < format.size(); at++)
        if (std::strspn(&format[at], "0123456789") > 4)
            return 0;
    if (format.find('*') != std::string::npos)
        for (size_t i = 1; i < 5; i++)
            values[i] %= 1000;

    const size_t call = 2 + format.size() / WORD + 1, length = 2 + sizeof values / WORD;
    Words records(call + length + 1);
    records[0] = call, records[1] = TEXT, records[call] = length, records[call + 1] = PRINT;
    std::memcpy(&records[2], format.data(), format.size());
    std::memcpy(&records[call + 2], values, sizeof values);
    std::string output;
    Print(records, call).append_to(output);
    return 0;
}
