// The device heap under contention, its reuse of freed blocks, and its exhaustion.
#include "testing.h"

using namespace testing;
using clport::configure;

void churn(size_t *blocks, unsigned round, unsigned *errors) { clport::launch(churn, blocks, round, errors); }
void release(size_t *blocks) { clport::launch(release, blocks); }
void try_size(size_t bytes, unsigned *succeeded) { clport::launch(try_size, bytes, succeeded); }

#include "heap.cl.h"
CLPORT_PROGRAM(1)
{
    program.kernel(::churn, "churn").heap();
    program.kernel(::release, "release").heap();
    program.kernel(::try_size, "try_size").heap();
}

static bool can_allocate(size_t bytes)
{
    unsigned *succeeded = zeros<unsigned>(1);
    (configure(1, 1), try_size(bytes, succeeded));
    return download(succeeded, 1)[0];
}

int main()
{
    // The live blocks fill about a third of the heap, and all rounds together six times the heap.
    constexpr size_t HEAP_BYTES = 2 << 20, THREADS = 2048;
    EXPECT_OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, HEAP_BYTES));
    size_t *blocks = zeros<size_t>(THREADS);
    unsigned *errors = zeros<unsigned>(1);
    for (unsigned round = 0; round < 20; round++)
        (configure(THREADS / 64, 64), churn(blocks, round, errors));
    EXPECT(download(errors, 1)[0] == 0);
    EXPECT_ERROR(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 * HEAP_BYTES), cudaErrorInvalidValue);

    EXPECT_CONTAINS(output_of([] { EXPECT(!can_allocate(HEAP_BYTES - 16)); }), "cudaLimitMallocHeapSize");
    EXPECT(output_of([] { EXPECT(!can_allocate(SIZE_MAX)); }).empty());

    // The small blocks merge again.
    (configure(THREADS / 64, 64), release(blocks));
    EXPECT(can_allocate(HEAP_BYTES - 16));
    EXPECT(can_allocate(0));
    return result();
}
