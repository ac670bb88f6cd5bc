// Pointers whose address space is known only at run time.
#include "testing.h"

using namespace testing;
using clport::configure;

void rotate_spaces(int *scratch, int *out, int rounds) { clport::launch(rotate_spaces, scratch, out, rounds); }
void count(int *totals) { clport::launch(count, totals); }

#include "generic.cl.h"
CLPORT_PROGRAM(1)
{
    program.needs_generic();
    program.kernel(::rotate_spaces, "rotate_spaces");
    program.kernel(::count, "count");
}

int main()
{
    const bool possible = has_addresses();
    int *totals = zeros<int>(2);
    const std::string output = output_of([&] { (configure(1, 48), count(totals)); });
    if (!possible) {
        EXPECT_ERROR(cudaGetLastError(), cudaErrorNoKernelImageForDevice);
        EXPECT_CONTAINS(output, "lacks generic pointers");
        return result();
    }
    EXPECT(output.empty());
    EXPECT((download(totals, 2) == std::vector<int>{23 * 24, 24 * 24}));

    std::vector<int> expected;
    for (int i = 0; i < 96; i++)
        expected.push_back(i * 8 + 7);
    int *out = zeros<int>(96);
    (configure(2, 48), rotate_spaces(zeros<int>(96), out, 3));
    EXPECT(download(out, 96) == expected);
    return result();
}
