// Launches: every kind of argument, CUDA's limits, and device variables.
#include "testing.h"

using namespace testing;
using clport::configure;

struct Mixed {
    char tag;
    long wide;
    short parts[3];
};
struct Large {
    int values[700];
};
struct View {
    const int *data;
    int count;
};

int scale = 3;
volatile int history[4] = {0, 10, 0, 0};

void values(long *out, char c, bool b, Mixed m, const float f, std::nullptr_t null, void (*function)())
{
    clport::launch(values, out, c, b, m, f, null, function);
}
void store(int *__restrict__ out, int value) { clport::launch(store, out, value); }
void store(float *out, float value) { clport::launch(store, out, value); }
template <class T, int N> void store_constant(T *out) { clport::launch(store_constant<T, N>, out); }
void nothing() { clport::launch(nothing); }
void locate(const int *p, const int *origin, long *out) { clport::launch(locate, p, origin, out); }
void load(const int *p, int index, int *out) { clport::launch(load, p, index, out); }
void add_large(Large a, int *sum, Large b) { clport::launch(add_large, a, sum, b); }
void sum_view(View view, int *sum) { clport::launch(sum_view, view, sum); }
void number_threads(int *out) { clport::launch(number_threads, out); }
void reverse(int *data, int count) { clport::launch(reverse, data, count); }
void bounded(int *out) { clport::launch(bounded, out); }
void hungry(int *data) { clport::launch(hungry, data); }
void stack_size(int *out) { clport::launch(stack_size, out); }
void use_variables(int *out) { clport::launch(use_variables, out); }

#include "launches.cl.h"
CLPORT_PROGRAM(1)
{
    program.architecture(610);
    program.variable(::scale, "scale");
    program.variable(::history, "history", "old_history");
    program.variable("ticket", 4);
    program.initializer("initialize_variables").global("ticket");
    program.kernel(::values, "values");
    program.kernel<void(int *, int)>(::store, "store_int");
    program.kernel<void(float *, float)>(::store, "store_float");
    program.kernel(::store_constant<int, 3>, "store_3");
    program.kernel(::nothing, "nothing");
    program.kernel(::locate, "locate");
    program.kernel(::load, "load");
    program.kernel(::add_large, "add_large").spills(0).spills(2);
    program.kernel(::sum_view, "sum_view").follows_pointers();
    program.kernel(::number_threads, "number_threads");
    program.kernel(::reverse, "reverse").dynamic_shared();
    program.kernel(::bounded, "bounded").static_shared(512).max_threads(128);
    program.kernel(::hungry, "hungry");
    program.kernel(::stack_size, "stack_size").recurses();
    program.kernel(::use_variables, "use_variables").constant("scale").global("history").global("ticket");
}

// The program is registered before ordinary static objects are made.
static const int stored_before_main = [] {
    int *out = zeros<int>(1);
    (configure(1, 1), store(out, 77));
    return download(out, 1)[0];
}();

static void values_arrive()
{
    long *out = zeros<long>(6);
    (configure(1, 1), values(out, -5, true, {1, 1L << 40, {0, 0, 20}}, 2.5f, nullptr, nothing));
    EXPECT((download(out, 6) == std::vector<long>{-5, 1, (1L << 40) + 21, 10, 0, 1}));

    int *whole = zeros<int>(1);
    float *real = zeros<float>(1);
    (configure(1, 1), store(real, 0.5f));
    (configure(1, 1), store_constant<int, 3>(whole));
    (configure(1, 1), nothing());
    EXPECT(download(real, 1)[0] == 0.5f && download(whole, 1)[0] == 3);

    int value = 9;
    void *arguments[] = {&whole, &value};
    EXPECT_OK(cudaLaunchKernel(static_cast<void (*)(int *, int)>(store), 1, 1, arguments));
    EXPECT(download(whole, 1)[0] == 9);
}

static void any_pointer_launches()
{
    int *data = upload<int>({10, 11, 12, 13}), *loaded = zeros<int>(1);
    long *out = zeros<long>(2);
    for (long offset : {0L, 4L, 16L, -4L, -100000L}) {
        (configure(1, 1), locate(reinterpret_cast<int *>(reinterpret_cast<char *>(data) + offset), data, out));
        EXPECT((download(out, 2) == std::vector<long>{0, offset}));
    }
    (configure(1, 1), locate(nullptr, data, out));
    EXPECT(download(out, 2)[0] == 1);
    (configure(1, 1), locate(reinterpret_cast<int *>(0xdead0040), reinterpret_cast<int *>(0xdead0000), out));
    EXPECT((download(out, 2) == std::vector<long>{0, 0x40}));
    (configure(1, 1), load(data - 1, 1, loaded));
    EXPECT(download(loaded, 1)[0] == 10);
    (configure(1, 1), load(data + 4, -1, loaded));
    EXPECT(download(loaded, 1)[0] == 13);

    if (!has_addresses()) {
        EXPECT_CONTAINS(output_of([&] { (configure(1, 1), sum_view({data, 4}, loaded)); }), "`sum_view`");
        EXPECT_ERROR(cudaGetLastError(), cudaErrorNoKernelImageForDevice);
        return;
    }
    (configure(1, 1), sum_view({data + 1, 3}, loaded));
    EXPECT(download(loaded, 1)[0] == 13 + 36);

    if (!properties().canMapHostMemory)
        return;
    int *pinned, *mapped;
    EXPECT_OK(cudaHostAlloc(&pinned, 8, cudaHostAllocMapped));
    EXPECT_OK(cudaHostGetDevicePointer(&mapped, pinned, 0));
    pinned[0] = 41;
    (configure(1, 1), load(mapped, 0, mapped + 1));
    EXPECT_OK(cudaDeviceSynchronize());
    EXPECT(pinned[1] == 41);
}

// There are enough launches to fill the staging buffer.
static void each_launch_has_its_own_spill()
{
    int *sum = zeros<int>(1), expected = 0;
    Large a{}, b{};
    for (int i = 0; i < 300; i++) {
        a.values[699] = i;
        b.values[0] = i % 7;
        expected += i * (i % 7);
        (configure(1, 1), add_large(a, sum, b));
    }
    EXPECT(download(sum, 1)[0] == expected);
}

static void expect_reversal(int count)
{
    std::vector<int> data(count);
    for (int i = 0; i < count; i++)
        data[i] = i;
    int *device = upload(data);
    (configure(1, 1024, count * sizeof(int)), reverse(device, count));
    EXPECT(download(device, count) == std::vector<int>(data.rbegin(), data.rend()));
}

static void shapes_and_limits()
{
    int *out = zeros<int>(6 * 4 * 2);
    (configure(dim3(3, 1, 2), dim3(2, 4)), number_threads(out));
    EXPECT(download(out, 48)[47] == 132);

    const cudaDeviceProp p = properties();
    EXPECT(p.major == 6 && p.minor == 1 && p.warpSize == 32 && p.maxThreadsPerBlock == 1024);
    expect_reversal(1);
    expect_reversal(p.sharedMemPerBlock / sizeof(int));
    (configure(1, 1), reverse(out, 0));
    EXPECT_OK(cudaGetLastError());
    // CUDA refuses this silently. A device with less than CUDA's limit is worth a message.
    const std::string message = output_of([&] { (configure(1, 1, 48 * 1024 + 1), reverse(out, 0)); });
    EXPECT(message.empty() == (p.sharedMemPerBlock == 48 * 1024));
    EXPECT_ERROR(cudaGetLastError(), cudaErrorInvalidValue);
    EXPECT_OK(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, p.sharedMemPerBlockOptin));
    expect_reversal(p.sharedMemPerBlockOptin / sizeof(int));

    for (dim3 block : {dim3(0), dim3(1025), dim3(1, 1, 65), dim3(33, 32), dim3(65536, 65536)}) {
        (configure(1, block), nothing());
        EXPECT_ERROR(cudaGetLastError(), cudaErrorInvalidConfiguration);
    }
    (configure(dim3(1, 65536), 1), nothing());
    EXPECT_ERROR(cudaPeekAtLastError(), cudaErrorInvalidConfiguration);

    (configure(1, 128), bounded(out));
    EXPECT(download(out, 1)[0] == 127);
    (configure(1, 129), bounded(out));
    EXPECT_ERROR(cudaGetLastError(), cudaErrorInvalidValue);
    cudaFuncAttributes attributes;
    EXPECT_OK(cudaFuncGetAttributes(&attributes, bounded));
    EXPECT(attributes.maxThreadsPerBlock == 128 && attributes.sharedSizeBytes == 512);
    int grid = 0, block = 0;
    EXPECT_OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
    EXPECT(block == 128 && grid >= p.multiProcessorCount);

    int *twos = upload(std::vector<int>(100 + 1024, 2));
    (configure(1, 1024), hungry(twos));
    EXPECT(download(twos + 100, 1024) == std::vector<int>(1024, 400));

    (configure(1, 1), stack_size(out));
    EXPECT(download(out, 1)[0] == 1024);
    EXPECT_OK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    (configure(1, 1), stack_size(out));
    EXPECT(download(out, 1)[0] == 4096);
}

static int run_with_variables()
{
    int *out = zeros<int>(1);
    (configure(1, 1), use_variables(out));
    return download(out, 1)[0];
}

static void variables()
{
    // The shadow gives only the first value.
    scale = -1;
    EXPECT(run_with_variables() == 13 + 1000);
    int value = 20;
    EXPECT_OK(cudaMemcpyToSymbol(scale, &value, sizeof value));
    EXPECT(run_with_variables() == 33 + 1001);

    void *address;
    EXPECT_OK(cudaGetSymbolAddress(&address, "scale"));
    EXPECT_OK(cudaMemset(address, 0, sizeof(int)));
    EXPECT(run_with_variables() == 33 + 1002);
    EXPECT_ERROR(cudaFree(address), cudaErrorInvalidValue);

    const char *name = "old_history";
    EXPECT_OK(cudaMemcpyFromSymbol(&value, name, sizeof value, sizeof(int)));
    size_t bytes;
    EXPECT_OK(cudaGetSymbolSize(&bytes, history));
    EXPECT(value == 33 && bytes == 16);
    EXPECT_ERROR(cudaMemcpyToSymbol(history, &value, 4, 13), cudaErrorInvalidValue);
    EXPECT_ERROR(cudaMemcpyToSymbol(value, &value, 4), cudaErrorInvalidSymbol);
    EXPECT_ERROR(cudaMemcpyToSymbol(static_cast<const void *>(address), &value, 4), cudaErrorInvalidSymbol);

    // Each launch must see the constant as it was then, with no wait in between.
    int *out = zeros<int>(1);
    for (int i = 1; i <= 100; i++) {
        EXPECT_OK(cudaMemcpyToSymbol(scale, &i, sizeof i));
        (configure(1, 1), use_variables(out));
    }
    EXPECT(download(out, 1)[0] == 33 + 5050 + 1102);

    EXPECT_OK(cudaDeviceReset());
    EXPECT(run_with_variables() == 13 + 1000);
}

int main()
{
    EXPECT(stored_before_main == 77);
    values_arrive();
    any_pointer_launches();
    each_launch_has_its_own_spill();
    shapes_and_limits();
    variables();
    return result();
}
