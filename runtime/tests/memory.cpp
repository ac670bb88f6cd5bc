// Allocation, copies and fills, checked against the same operations on host memory.
#include "testing.h"

#include <cstring>

using namespace testing;
using Bytes = std::vector<unsigned char>;

void peek(const char *p, long before, long after, int *done) { clport::launch(peek, p, before, after, done); }

#include "memory.cl.h"
CLPORT_PROGRAM(1) { program.kernel(::peek, "peek"); }

static size_t random_below(size_t limit)
{
    static unsigned state = 1;
    state = state * 1664525u + 1013904223u;
    return (state >> 8) % limit;
}

static size_t free_bytes()
{
    size_t bytes = 0, total = 0;
    EXPECT_OK(cudaMemGetInfo(&bytes, &total));
    return bytes;
}

static void allocations_never_overlap()
{
    struct Block {
        unsigned char *data = nullptr;
        size_t bytes = 0;
    } live[24];
    const size_t at_start = free_bytes();
    for (int round = 0; round < 2000; round++) {
        Block &block = live[random_below(24)];
        EXPECT_OK(cudaFree(block.data));
        block.bytes = 1 + random_below(size_t{2} << random_below(23));
        EXPECT_OK(cudaMalloc(&block.data, block.bytes));
        EXPECT(reinterpret_cast<size_t>(block.data) % 256 == 0);
        for (const Block &other : live)
            EXPECT(&other == &block || other.data + other.bytes < block.data || block.data + block.bytes < other.data);
    }
    EXPECT(free_bytes() < at_start);
    for (const Block &block : live)
        EXPECT_OK(cudaFree(block.data));
    EXPECT(free_bytes() == at_start);
}

static void pinned_blocks_keep_their_own_contents()
{
    struct Block {
        unsigned char *data = nullptr, value = 0;
        size_t bytes = 0;
    } live[40];
    unsigned char *device = upload(Bytes(1 << 17));
    for (int round = 0; round < 400; round++) {
        Block &block = live[random_below(40)];
        EXPECT(Bytes(block.data, block.data + block.bytes) == Bytes(block.bytes, block.value));
        EXPECT_OK(cudaFreeHost(block.data));
        block = {nullptr, static_cast<unsigned char>(round), 1 + random_below(size_t{64} << random_below(12))};
        EXPECT_OK(cudaMallocHost(&block.data, block.bytes));
        EXPECT(reinterpret_cast<size_t>(block.data) % 64 == 0);
        EXPECT_OK(cudaMemset(device, block.value, block.bytes));
        EXPECT_OK(cudaMemcpy(block.data, device, block.bytes, cudaMemcpyDeviceToHost));
    }
    for (const Block &block : live)
        EXPECT_OK(cudaFreeHost(block.data));
    EXPECT(cudaFreeHost(live[0].data) == cudaErrorInvalidValue && cudaGetLastError() == cudaErrorInvalidValue);
    EXPECT_OK(cudaFree(device));
}

static void copies_and_fills_match_the_host()
{
    constexpr size_t SIZE = 1 << 18, ROOM = SIZE / 2;
    Bytes model(SIZE), noise(SIZE);
    for (unsigned char &byte : noise)
        byte = random_below(256);
    unsigned char *device = upload(model), *source = upload(noise), *pinned;
    EXPECT_OK(cudaMallocHost(&pinned, SIZE));
    std::memcpy(pinned, noise.data(), SIZE);

    for (int round = 0; round < 120; round++) {
        const size_t to = random_below(ROOM), from = random_below(ROOM),
                     bytes = random_below(size_t{2} << random_below(17));
        const size_t width = 1 + random_below(90), height = 1 + random_below(20);
        const size_t to_pitch = width + random_below(40), from_pitch = width + random_below(40);
        const unsigned char *sources[] = {noise.data(), pinned, source}, *origin = sources[random_below(3)];
        switch (round % 6) {
        case 0:
            EXPECT_OK(cudaMemcpy(device + to, origin + from, bytes, cudaMemcpyDefault));
            std::memcpy(&model[to], &noise[from], bytes);
            break;
        case 1:
            EXPECT_OK(cudaMemcpyAsync(device + to, device + from, bytes, cudaMemcpyDeviceToDevice));
            std::memmove(&model[to], &model[from], bytes);
            break;
        case 2:
            EXPECT_OK(cudaMemset(device + to, round + 0x100, bytes));
            std::memset(&model[to], round, bytes);
            break;
        case 3:
            EXPECT_OK(
                cudaMemcpy2DAsync(device + to, to_pitch, origin + from, from_pitch, width, height, cudaMemcpyDefault));
            for (size_t row = 0; row < height; row++)
                std::memcpy(&model[to + row * to_pitch], &noise[from + row * from_pitch], width);
            break;
        case 4:
            EXPECT_OK(cudaMemset2D(device + to, to_pitch, round, width, height));
            for (size_t row = 0; row < height; row++)
                std::memset(&model[to + row * to_pitch], round, width);
            break;
        default:
            Bytes got(to_pitch * height), wanted(got);
            EXPECT_OK(
                cudaMemcpy2D(got.data(), to_pitch, device + from, from_pitch, width, height, cudaMemcpyDeviceToHost));
            for (size_t row = 0; row < height; row++)
                std::memcpy(&wanted[row * to_pitch], &model[from + row * from_pitch], width);
            EXPECT(got == wanted);
            EXPECT(download(device + from, bytes) == Bytes(&model[from], &model[from + bytes]));
        }
    }
    EXPECT(download(device, SIZE) == model);
    EXPECT_OK(cudaFreeHost(pinned));
}

static void large_copies_arrive_whole()
{
    std::vector<unsigned> words(5 * 1000 * 1000 + 1);
    for (size_t i = 0; i < words.size(); i++)
        words[i] = i * 2654435761u;
    unsigned *device = upload(words);
    unsigned *second = zeros<unsigned>(words.size());
    EXPECT_OK(cudaMemcpy(second, device, words.size() * sizeof(unsigned), cudaMemcpyDeviceToDevice));
    EXPECT(download(second, words.size()) == words);
    EXPECT_OK(cudaFree(second));
    EXPECT_OK(cudaFree(device));
}

static void misuse_gets_cudas_codes()
{
    char *device, host[64] = {};
    void *other = host;
    EXPECT_OK(cudaMalloc(&device, 32));
    EXPECT_ERROR(cudaMemcpy(device + 1, host, 32, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    EXPECT_ERROR(cudaMemcpy(host, host + 8, 8, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    EXPECT_ERROR(cudaMemcpy(device, nullptr, 8, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    EXPECT_ERROR(cudaMemcpy(device, host, 8, static_cast<cudaMemcpyKind>(7)), cudaErrorInvalidMemcpyDirection);
    EXPECT_ERROR(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice), cudaErrorInvalidPitchValue);
    EXPECT_ERROR(cudaMemset2D(device, SIZE_MAX / 2 + 1, 0, 1, 3), cudaErrorInvalidValue);
    EXPECT_ERROR(cudaMemset(host, 0, 8), cudaErrorInvalidValue);
    EXPECT_ERROR(cudaFree(device + 1), cudaErrorInvalidValue);
    EXPECT_ERROR(cudaFreeHost(device), cudaErrorInvalidValue);

    cudaPointerAttributes attributes;
    EXPECT_OK(cudaPointerGetAttributes(&attributes, device + 31));
    EXPECT(attributes.type == cudaMemoryTypeDevice && attributes.devicePointer == device + 31);
    EXPECT_OK(cudaFree(device));
    EXPECT_ERROR(cudaFree(device), cudaErrorInvalidValue);
    EXPECT_ERROR(cudaMemcpy(host, device, 8, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);

    EXPECT_OK(cudaMalloc(&other, 0));
    EXPECT(other == nullptr);
    size_t pitch;
    EXPECT_ERROR(cudaMallocPitch(&other, &pitch, 1024, size_t{1} << 54), cudaErrorMemoryAllocation);
    EXPECT(cudaMalloc(&other, SIZE_MAX) == cudaErrorMemoryAllocation);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && cudaPeekAtLastError() == cudaErrorMemoryAllocation);
    EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaSuccess);
}

static void reading_a_little_outside_is_harmless()
{
    constexpr long BYTES = 16 << 20, BEYOND = 100000;
    char *data;
    int *done = zeros<int>(1);
    EXPECT_OK(cudaMalloc(&data, BYTES));
    (clport::configure(1, 1), peek(data, -BEYOND, BYTES + BEYOND, done));
    EXPECT(download(done, 1)[0] == 1);
}

static void fills_beyond_32_bits()
{
    constexpr size_t BYTES = size_t{5} << 30;
    unsigned char *data;
    EXPECT_OK(cudaMalloc(&data, BYTES));
    EXPECT_OK(cudaMemset(data, 7, BYTES));
    EXPECT_OK(cudaMemset(data + BYTES - 3, 9, 2));
    for (size_t at : {size_t{0}, size_t{1} << 31, size_t{1} << 32, BYTES - 8})
        EXPECT(download(data + at, 4) == Bytes(4, 7));
    EXPECT((download(data + BYTES - 4, 4) == Bytes{7, 9, 9, 7}));
    EXPECT_OK(cudaFree(data));
}

int main()
{
    allocations_never_overlap();
    pinned_blocks_keep_their_own_contents();
    copies_and_fills_match_the_host();
    large_copies_arrive_whole();
    misuse_gets_cudas_codes();
    if (has_addresses())
        reading_a_little_outside_is_harmless();
    // On an integrated device this would take much of the machine's own memory.
    if (!properties().integrated && free_bytes() > size_t{8} << 30)
        fills_beyond_32_bits();
    return result();
}
