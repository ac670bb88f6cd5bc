// Swan's calls, over the library for calling kernels. As in Swan, a failure ends the process.
#include <chrono>
#include <cstring>
#include <map>
#include <mutex>
#include <pthread.h>
#include <string>
#include <tuple>
#include <vector>

#include "swan_api.h"

namespace
{

constexpr size_t PITCH_ALIGNMENT = 512;

[[noreturn]] void stop(const std::string &message)
{
    std::fprintf(stderr, "swan: %s\n", message.c_str());
    std::exit(EXIT_FAILURE);
}

template <class T> T *present(T *pointer)
{
    if (!pointer)
        stop(clport_error());
    return pointer;
}

clport_device this_device()
{
    clport_device device;
    swan_check(clport_describe_device(clport_current_device(), &device));
    return device;
}

struct Team {
    pthread_barrier_t barrier;
    int count;
};

struct Member {
    Team *team;
    int index, device;
    void *(*function)(void *);
    void *argument;
};

thread_local Member member{};

void *run_member(void *given)
{
    member = *static_cast<Member *>(given);
    delete static_cast<Member *>(given);
    swanSetDeviceNumber(member.device);
    return member.function(member.argument);
}

std::mutex lock;
auto &shared_memory = *new std::map<std::string, std::pair<void *, size_t>>;
// By device, module and symbol.
auto &bound_textures = *new std::map<std::tuple<int, std::string, int>, clport_texture>;

// Calls `use` for each module that has such a name. `kind` is as in clport_module::symbols.
template <class Use> void with_symbol(const swan_file *files, char kind, const char *name, Use use)
{
    bool is_known = false;
    for (; files; files = files->next)
        for (int at = 0; const char *label = files->module->symbols[4 * at]; at++)
            if (label[0] == kind && name && std::strcmp(label + 2, name) == 0) {
                is_known = true;
                use(files->module, at);
            }
    if (!is_known)
        stop(std::string("no .kh that this file includes has a ") + (kind == 'r' ? "texture" : "variable") + " `" +
             (name ? name : "") + "`");
}

clport_texture_form texture_form(size_t width, size_t height, size_t texel_bytes, int flags)
{
    const int type = flags & TEXTURE_TYPE_MASK;
    if (texel_bytes != 4 && texel_bytes != 8 && texel_bytes != 16)
        stop("a texel has 4, 8 or 16 bytes");
    if (type != TEXTURE_FLOAT && type != TEXTURE_INT && type != TEXTURE_UINT)
        stop("a texture needs one of TEXTURE_FLOAT, TEXTURE_INT and TEXTURE_UINT");
    clport_texture_form form{};
    form.width = width;
    form.height = height;
    form.channel = type == TEXTURE_FLOAT ? CLPORT_FLOAT : type == TEXTURE_INT ? CLPORT_INT32 : CLPORT_UINT32;
    form.channels = texel_bytes / 4;
    form.is_filtered = flags & TEXTURE_INTERPOLATE;
    form.has_unit_coordinates = flags & TEXTURE_NORMALISE;
    return form;
}

} // namespace

void swan_check(clport_result result)
{
    if (result != CLPORT_OK)
        stop(clport_error());
}

void swan_launch(clport_module *module, int symbol, block_config_t grid, block_config_t block, int shared_bytes,
                 bool waits, void **arguments)
{
    swan_check(clport_module_launch(module, symbol, clport_3d(grid.x, grid.y, grid.z),
                                    clport_3d(block.x, block.y, block.z), shared_bytes, nullptr, waits, arguments));
}

void swan_set_global(const swan_file *files, const char *name, size_t bytes, const void *host)
{
    with_symbol(files, 'v', name,
                [&](clport_module *module, int at) { swan_check(clport_module_write(module, at, host, 0, bytes, 1)); });
}

void swan_set_texture(const swan_file *files, const char *name, size_t width, size_t height, const void *texels,
                      size_t texel_bytes, int flags, bool is_on_device)
{
    // A row of device memory is fetched by index, whatever the flags say.
    const clport_texture_form form =
        texture_form(width, height, texel_bytes, is_on_device ? flags & TEXTURE_TYPE_MASK : flags);
    with_symbol(files, 'r', name, [&](clport_module *module, int at) {
        clport_texture texture;
        swan_check(is_on_device ? clport_texture_over(&texture, &form, texels, 0)
                                : clport_texture_from(&texture, &form, texels));
        swan_check(clport_module_bind(module, at, texture));
        {
            const std::lock_guard guard(lock);
            std::swap(texture, bound_textures[{clport_current_device(), module->digest, at}]);
        }
        if (texture)
            swan_check(clport_destroy_texture(texture));
    });
}

void swanInit(void) { swanSetDeviceNumber(clport_current_device()); }
void swanFinalize(void) { swanSynchronize(); }
void swanSynchronize(void) { swan_check(clport_wait_for_device()); }
const char *swanGetVersion(void) { return "Swan 0.1, as clport has it"; }

double swanTime(void)
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void swanDecompose(block_config_t *grid, block_config_t *block, int threads, int threads_per_block)
{
    if (threads_per_block < 1 || threads < 0)
        stop("swanDecompose needs at least one thread in a block, and no negative count");
    *block = {threads_per_block, 1, 1};
    *grid = {threads ? (threads - 1) / threads_per_block + 1 : 1, 1, 1};
}

int swanGetDeviceCount(void)
{
    int count;
    swan_check(clport_count_devices(&count));
    return count;
}

void swanSetDeviceNumber(int number) { swan_check(clport_use_device(number)); }
int swanGetNumberOfComputeElements(void) { return this_device().compute_units; }
int swanMaxThreadCount(void) { return this_device().threads_per_block; }
void swanDeviceName(void) { std::printf("%s\n", this_device().name); }

int swanDeviceVersion(void)
{
    return std::strcmp(clport_back_end(), "cuda") == 0 ? 10 * this_device().capability : SWAN_DEVICE_OPENCL_10;
}

int swanEnumerateDevices(FILE *to)
{
    const int count = swanGetDeviceCount();
    for (int number = 0; number < count && to; number++) {
        clport_device device;
        swan_check(clport_describe_device(number, &device));
        std::fprintf(to, "Device %d: %s, %d compute elements, %zu MB\n", number, device.name, device.compute_units,
                     device.memory >> 20);
    }
    return count;
}

size_t swanMemAvailable(void)
{
    size_t bytes;
    swan_check(clport_free_memory(&bytes));
    return bytes;
}

void *swanMalloc(size_t bytes)
{
    void *device = present(clport_allocate(bytes));
    swanMemset(device, 0, bytes);
    return device;
}

void *swanMallocPitch(size_t *pitch, size_t row_bytes, size_t rows)
{
    *pitch = (row_bytes + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    size_t bytes;
    if (*pitch < row_bytes || __builtin_mul_overflow(*pitch, rows, &bytes))
        stop("swanMallocPitch is asked for more than any device has");
    return swanMalloc(bytes);
}

void *swanMallocHost(size_t bytes) { return std::memset(present(clport_allocate_host(bytes)), 0, bytes); }

void *swanMallocHostShared(const char *tag, size_t bytes)
{
    const std::lock_guard guard(lock);
    auto &[host, size] = shared_memory[tag];
    if (!host)
        host = swanMallocHost(size = bytes);
    if (bytes > size)
        stop(std::string("the shared memory `") + tag + "` exists, and is smaller");
    return host;
}

void *swanDevicePtrForHostPtr(void *host) { return present(clport_map_host(host)); }
void swanFree(void *device) { swan_check(clport_free(device)); }

void swanFreeHost(void *host)
{
    swan_check(clport_free_host(host));
    const std::lock_guard guard(lock);
    for (auto &[tag, memory] : shared_memory)
        if (memory.first == host)
            memory = {};
}

void swanMemset(void *device, unsigned char byte, size_t bytes)
{
    swan_check(clport_fill(device, byte, bytes, nullptr));
}
void swanMemcpyHtoD(const void *host, void *device, size_t bytes) { swan_check(clport_upload(device, host, bytes)); }
void swanMemcpyDtoH(const void *device, void *host, size_t bytes) { swan_check(clport_download(host, device, bytes)); }

void swanMemcpyDtoD(const void *from, void *to, size_t bytes)
{
    swan_check(clport_copy_on_device(to, from, bytes, nullptr));
}

swanThread_t *swanInitThread(void *(*function)(void *), void *argument, int *devices, int count)
{
    Team *team = new Team{{}, count};
    if (count < 1 || pthread_barrier_init(&team->barrier, nullptr, count))
        stop("swanInitThread needs at least one device");
    swanThread_t *threads = new swanThread_t[count];
    for (int at = 0; at < count; at++) {
        threads[at].team = team;
        if (pthread_create(&threads[at].thread, nullptr, run_member,
                           new Member{team, at, devices[at], function, argument}))
            stop("cannot start a thread");
    }
    return threads;
}

void swanWaitForThreads(swanThread_t *threads, int count)
{
    Team *team = static_cast<Team *>(threads->team);
    for (int at = 0; at < count; at++)
        pthread_join(threads[at].thread, nullptr);
    if (count == team->count) {
        pthread_barrier_destroy(&team->barrier);
        delete team;
        delete[] threads;
    }
}

// What a thread's kernels wrote to host memory is there for the others afterwards.
int swanThreadBarrier(void)
{
    swanSynchronize();
    if (member.team)
        pthread_barrier_wait(&member.team->barrier);
    return 0;
}

int swanThreadIndex(void) { return member.index; }
int swanThreadCount(void) { return member.team ? member.team->count : 1; }
int swanIsParallel(void) { return swanThreadCount() > 1; }
