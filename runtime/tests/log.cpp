// printf, assert and faults in kernels: what is printed, when, and which errors follow.
#include "testing.h"

using namespace testing;
using clport::configure;

void print_numbers(float f) { clport::launch(print_numbers, f); }
void print_strings(const char *in_global, const char *null) { clport::launch(print_strings, in_global, null); }
void print_ids() { clport::launch(print_ids); }
void check_id(int bad) { clport::launch(check_id, bad); }
void overflow() { clport::launch(overflow); }

#include "log.cl.h"
CLPORT_PROGRAM(1)
{
    program.kernel(::print_numbers, "print_numbers").log();
    program.kernel(::print_strings, "print_strings").log();
    program.kernel(::print_ids, "print_ids").log();
    program.kernel(::check_id, "check_id").log();
    program.kernel(::overflow, "overflow").log();
}

static std::string synchronize(cudaError_t expected = cudaSuccess)
{
    return output_of([&] { EXPECT_ERROR(cudaDeviceSynchronize(), expected); });
}

static void formats()
{
    (configure(1, 1), print_numbers(3.140625f));
    EXPECT_CONTAINS(synchronize(), "-5 4000000000 -1099511627776 0x00ff 44 x [7   ] 0x10 100%\n"
                                   "3.140625 1.4013e-45 -0 inf 3.14e+00\n"
                                   "%n (not a string) %d %");
    (configure(1, 1), print_strings(upload<char>({'a', 'b', 'c', 'd', 0}), nullptr));
    EXPECT_CONTAINS(synchronize(), "const [    abcd] L (null) constant!");
    EXPECT(synchronize().empty());

    (configure(8, 64), print_ids());
    const std::string ids = synchronize();
    for (int id = 0; id < 512; id++)
        EXPECT_CONTAINS(ids, "<" + std::to_string(id) + ">");
}

static void every_wait_prints()
{
    cudaStream_t stream;
    cudaEvent_t event;
    EXPECT_OK(cudaStreamCreate(&stream));
    EXPECT_OK(cudaEventCreate(&event));
    int host = 0, *device = zeros<int>(1);
    const auto prints = [&](auto wait) {
        (configure(1, 1, 0, stream), print_ids());
        return output_of([&] { EXPECT_OK(wait()); }) == "<0>";
    };
    EXPECT(prints([&] { return cudaStreamSynchronize(stream); }));
    EXPECT(prints([&] { return cudaEventRecord(event, stream), cudaEventSynchronize(event); }));
    EXPECT(prints([&] { return cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost); }));
    EXPECT(prints([&] { return cudaMemcpy(device, &host, 4, cudaMemcpyHostToDevice); }));
    EXPECT(prints([&] { return cudaDeviceReset(); }));
}

static void failures_survive_a_full_log()
{
    EXPECT_OK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 256));
    (configure(4, 32), print_ids());
    EXPECT_ERROR(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4096), cudaErrorInvalidValue);
    (configure(4, 32), check_id(70));
    const std::string output = synchronize(cudaErrorAssert);
    EXPECT_CONTAINS(output, "cudaLimitPrintfFifoSize");
    EXPECT_CONTAINS(output,
                    "check.cu:12: void check_id(int): block: [2,0,0], thread: [6,0,0] Assertion `id != bad` failed.\n");
    void *memory;
    EXPECT_ERROR(cudaMalloc(&memory, 4), cudaErrorAssert);
    EXPECT_ERROR(cudaGetLastError(), cudaErrorAssert);
    EXPECT_OK(cudaDeviceReset());

    (configure(1, 100), check_id(-1));
    EXPECT_CONTAINS(synchronize(cudaErrorAssert), "36 more assertions failed");
    EXPECT_OK(cudaDeviceReset());

    (configure(4, 32), overflow());
    EXPECT(synchronize(cudaErrorLaunchFailure) == "clport: the stack overflowed\n");
    EXPECT_OK(cudaDeviceReset());
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        (configure(1, 1), print_ids());
        return 0;
    }
    formats();
    every_wait_prints();
    failures_survive_a_full_log();
    EXPECT(output_of_self(argv[0], "", "exit-without-waiting") == "<0>");
    return result();
}
