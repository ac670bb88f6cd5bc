// The runtime defines rand() and srand(), so a driver's calls come here. They go on to the C library unless this thread
// is at work for the runtime. Inside a library that was opened with dlopen these definitions come too late, and there
// the C library's state is exchanged instead.
#include "c_random.h"

#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <unistd.h>

#include "support.h"

namespace clport::runtime
{
namespace
{

thread_local unsigned driver_calls = 0;

struct {
    std::mutex mutex;
    unsigned users = 0;
    char *programs = nullptr;
    alignas(int) char drivers[32] = {};
} exchanged;

bool driver_is_calling() { return driver_calls || this_thread_holds_lock(); }

// Drivers name temporary files with it, so processes differ.
unsigned &drivers_seed()
{
    static thread_local unsigned seed = getpid();
    return seed;
}

template <class Function> Function *next_definition(const char *name, Function *otherwise)
{
    void *found = dlsym(RTLD_NEXT, name);
    return found ? reinterpret_cast<Function *>(found) : otherwise;
}

} // namespace

extern "C" {

static int clport_rand() noexcept
{
    static const auto next = next_definition<int()>("rand", [] { return static_cast<int>(random()); });
    return driver_is_calling() ? rand_r(&drivers_seed()) : next();
}

static void clport_srand(unsigned seed) noexcept
{
    static const auto next = next_definition<void(unsigned)>("srand", srandom);
    if (driver_is_calling())
        drivers_seed() = seed;
    else
        next(seed);
}
}

bool threads_draw_apart()
{
    static const bool are_ours = dlsym(RTLD_DEFAULT, "rand") == reinterpret_cast<void *>(clport_rand) &&
                                 dlsym(RTLD_DEFAULT, "srand") == reinterpret_cast<void *>(clport_srand);
    return are_ours;
}

extern "C" void clport_begin_compiling()
{
    driver_calls++;
    if (threads_draw_apart())
        return;
    const std::lock_guard<std::mutex> guard(exchanged.mutex);
    if (exchanged.users++ == 0)
        exchanged.programs = initstate(rand_r(&drivers_seed()), exchanged.drivers, sizeof exchanged.drivers);
}

extern "C" void clport_end_compiling()
{
    driver_calls--;
    if (threads_draw_apart())
        return;
    const std::lock_guard<std::mutex> guard(exchanged.mutex);
    if (--exchanged.users == 0)
        setstate(exchanged.programs);
}

} // namespace clport::runtime

// Weak, so that a program may have its own.
extern "C" int rand() noexcept __attribute__((weak, alias("clport_rand"), visibility("default")));
extern "C" void srand(unsigned) noexcept __attribute__((weak, alias("clport_srand"), visibility("default")));
