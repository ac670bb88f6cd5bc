// What NVIDIA's driver is given for a launch, above all for one that repeats another. A mock stands in for the driver.
#include "../src/program.h"
#include "mock_nvidia.h"
#include "testing.h"

using namespace testing;
using clport::configure;

struct Large {
    int values[700];
};

int gain = 3;

void advance(int *data, int count, char tag) { clport::launch(advance, data, count, tag); }
void single(int value) { clport::launch(single, value); }
void reads(int index, Large large) { clport::launch(reads, index, large); }
void writes(Large large) { clport::launch(writes, large); }

#include "nvidia.cl.h"
CLPORT_PROGRAM(1)
{
    program.variable(::gain, "gain");
    program.kernel(::advance, "advance").read_only("gain").dynamic_shared().log();
    program.kernel(::single, "single");
    program.kernel(::reads, "reads").spills(1);
    program.kernel(::writes, "writes").spills(0);
}

namespace
{

// Where the parameters of `advance` go. Its second one is then the shared memory.
constexpr size_t COUNT = 8, TAG = 12, LOG = 24, CARRIED_GAIN = 32;

const _cl_kernel &last() { return mock::launches.back(); }

template <class Function> unsigned long long full_launches(Function function)
{
    return clport::runtime::find_kernel(reinterpret_cast<const void *>(function)).direct.serial;
}

// Enough for the last to be a repeat.
void advance_twice(cudaStream_t stream = nullptr)
{
    for (int i = 0; i < 2; i++)
        (configure(1, 32, 16, stream), advance(nullptr, 0, 0));
    EXPECT_OK(cudaGetLastError());
}

void repeats_pass_their_own_arguments()
{
    int data[10];
    advance_twice();
    (configure(1, 1), single(0));
    const auto before = full_launches(advance) + full_launches(single);
    for (int i = 1; i < 10; i++) {
        (configure(i, 32, 16), advance(data + i, i * i, 'a' + i));
        EXPECT(last().at<int *>(0) == data + i && last().at<int>(0, COUNT) == i * i);
        EXPECT(last().at<char>(0, TAG) == 'a' + i && last().threads == 32u * i);
        (configure(1, 1), single(i));
        EXPECT(last().name == "single" && last().at<int>(0) == i);
        EXPECT_OK(i % 2 ? cudaDeviceSynchronize() : cudaStreamSynchronize(nullptr));
    }
    EXPECT(full_launches(advance) + full_launches(single) == before);

    // The full launch must not take the driver to have what the last full one gave it.
    (configure(1, 2), single(0));
    EXPECT(last().at<int>(0) == 0 && last().threads == 2);
}

void repeats_are_checked()
{
    for (const clport::runtime::Configuration &wrong :
         {clport::runtime::Configuration{0, 32, 16}, {dim3(1, 65536), 32, 16}, {1, 2048, 16}, {1, 32, 1 << 20}}) {
        advance_twice();
        const size_t count = mock::launches.size();
        (configure(wrong.grid, wrong.block, wrong.shared_bytes), advance(nullptr, 0, 0));
        EXPECT(cudaGetLastError() != cudaSuccess && mock::launches.size() == count);
    }
}

void other_calls_end_repeats()
{
    advance_twice();
    EXPECT(last().at<int>(0, CARRIED_GAIN) == 3);
    const int changed = 5;
    EXPECT_OK(cudaMemcpyToSymbol(gain, &changed, sizeof changed));
    (configure(1, 32, 16), advance(nullptr, 0, 0));
    EXPECT(last().at<int>(0, CARRIED_GAIN) == changed);

    const cudaStream_t stream = new_stream();
    advance_twice(stream);
    const size_t count = mock::launches.size();
    cudaGraph_t graph;
    EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    advance_twice(stream);
    EXPECT_OK(cudaStreamEndCapture(stream, &graph));
    EXPECT_OK(cudaGraphDestroy(graph));
    EXPECT(mock::launches.size() == count);

    advance_twice(stream);
    EXPECT_OK(cudaStreamSynchronize(stream));
    std::thread([&] { EXPECT_OK(cudaStreamDestroy(stream)); }).join();
    (configure(1, 32, 16, stream), advance(nullptr, 0, 0));
    EXPECT_ERROR(cudaGetLastError(), cudaErrorInvalidResourceHandle);

    advance_twice();
    EXPECT_OK(cudaDeviceReset());
    (configure(1, 32, 16), advance(nullptr, 0, 0));
    EXPECT(last().at<int>(0, CARRIED_GAIN) == 3);
}

// A kernel has one set of arguments in the driver, whoever launches it.
void another_threads_launch_ends_repeats()
{
    const cudaStream_t stream = new_stream();
    advance_twice();
    const void *log = last().at<void *>(0, LOG);
    std::thread([&] { (configure(1, 32, 64, stream), advance(nullptr, 0, 0)); }).join();
    EXPECT(last().at<void *>(0, LOG) != log && last().at<size_t>(1) == 64);
    (configure(1, 32, 16), advance(nullptr, 0, 0));
    EXPECT(last().at<void *>(0, LOG) == log && last().at<size_t>(1) == 16);
}

void large_arguments_go_by_value_if_they_are_only_read()
{
    Large large{};
    for (int i = 1; i < 4; i++) {
        large.values[699] = i;
        (configure(1, 1), reads(i, large));
        EXPECT(last().at<int>(0) == i && last().at<Large>(0, 16).values[699] == i);
        (configure(1, 1), writes(large));
        EXPECT(last().arguments[0].size() == sizeof(void *) && last().at<Large *>(0)->values[699] == i);
    }
}

} // namespace

int main()
{
    for (const char *setting : {"CLPORT_DEVICE", "CLPORT_POINTERS", "CLPORT_CHECK", "CLPORT_TRACE", "CLPORT_PROFILE"})
        unsetenv(setting);
    setenv("CLPORT_SPECIALIZE", "0", 1);
    repeats_pass_their_own_arguments();
    repeats_are_checked();
    other_calls_end_repeats();
    another_threads_launch_ends_repeats();
    large_arguments_go_by_value_if_they_are_only_read();
    EXPECT(!mock::has_started_cpu);
    return result();
}
