// Fuzzes the reader of modules. What it accepts must be read alike once it has been written again.
#include "../../src/module_format.cpp"

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    using namespace clport::driver;
    Image image;
    try {
        image = read_image(data, size);
    } catch (const BadImage &) {
        return 0;
    }
    const Image again = read_image(image_text(image.body).c_str());
    if (again.body != image.body || again.programs.size() != image.programs.size())
        std::abort();
    return 0;
}
