// A file in which stream 0 is each thread's own.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "testing.h"

#include <thread>

using namespace testing;
using clport::configure;

void stir(unsigned *value, unsigned salt, int rounds) { clport::launch(stir, value, salt, rounds); }
unsigned variable;

#include "per_thread.cl.h"
CLPORT_PROGRAM(1)
{
    program.kernel(::stir, "stir");
    program.variable(::variable, "variable");
}

// Long enough to be still running while the host makes a few calls.
constexpr int SLOW = 300000000;

static void a_launch_goes_to_the_threads_own_stream()
{
    unsigned *word = zeros<unsigned>(1);
    (configure(1, 1), stir(word, 1, SLOW));
    std::thread([] {
        EXPECT_OK(cudaStreamQuery(0));
        EXPECT_OK(cudaStreamSynchronize(0));
        EXPECT_ERROR(cudaStreamQuery(cudaStreamLegacy), cudaErrorNotReady);
    }).join();
    EXPECT_ERROR(cudaStreamQuery(0), cudaErrorNotReady);
    EXPECT_ERROR(cudaStreamQuery(cudaStreamPerThread), cudaErrorNotReady);
    EXPECT(download(word, 1)[0] != 0);
    EXPECT_OK(cudaStreamQuery(cudaStreamLegacy));
}

// Had any of these gone to the legacy stream, a blocking stream's later work would wait for it, and so for the kernel.
static void other_calls_do_not_involve_the_legacy_stream()
{
    unsigned *word = zeros<unsigned>(3), salt = 1;
    int rounds = 1;
    void *arguments[] = {&word, &salt, &rounds};
    cudaStream_t other;
    cudaEvent_t event;
    EXPECT_OK(cudaStreamCreate(&other));
    EXPECT_OK(cudaEventCreate(&event));
    EXPECT_OK(cudaMemcpyToSymbol(variable, &salt, sizeof salt));

    (configure(1, 1), stir(word, 1, SLOW));
    EXPECT_OK(cudaMemsetAsync(word, 0, sizeof *word));
    EXPECT_OK(cudaLaunchKernel(stir, 1, 1, arguments));
    EXPECT_OK(cudaMemcpy(word + 1, word, sizeof *word, cudaMemcpyDeviceToDevice));
    EXPECT_OK(cudaMemcpyFromSymbolAsync(word + 2, variable, sizeof *word, 0, cudaMemcpyDeviceToDevice));
    EXPECT_OK(cudaEventRecord(event));
    EXPECT_OK(cudaStreamWaitEvent(0, event));

    cudaEvent_t reached;
    EXPECT_OK(cudaEventCreate(&reached));
    EXPECT_OK(cudaEventRecord(reached, other));
    EXPECT_OK(cudaEventSynchronize(reached));
    EXPECT_ERROR(cudaEventQuery(event), cudaErrorNotReady);
    EXPECT(download(word, 3) == (std::vector<unsigned>{2654435762u, 2654435762u, 1}));
}

static void a_copy_that_has_returned_is_seen_by_other_threads()
{
    unsigned *word = zeros<unsigned>(2);
    const unsigned value = 7;
    (configure(1, 1), stir(word, 1, 100000));
    EXPECT_OK(cudaMemcpy(word + 1, &value, sizeof value, cudaMemcpyHostToDevice));
    std::thread([&] { EXPECT(download(word + 1, 1)[0] == value); }).join();
}

int main()
{
    // Oclgrind runs a kernel to its end inside the first call that asks about it.
    if (properties().name != std::string("Oclgrind Simulator")) {
        a_launch_goes_to_the_threads_own_stream();
        other_calls_do_not_involve_the_legacy_stream();
    }
    a_copy_that_has_returned_is_seen_by_other_threads();
    return result();
}
