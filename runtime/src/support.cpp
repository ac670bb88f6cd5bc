// Messages, the lock, and CUDA's rules for the last error.
#include "support.h"

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <pthread.h>

namespace clport::runtime
{
namespace
{

// Programs register before main() and may call CUDA after it, so none of this has a constructor or a destructor.
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
thread_local bool holds_lock = false;
thread_local cudaError_t last_error = cudaSuccess;
std::atomic<cudaError_t> sticky{cudaSuccess};
std::atomic<bool> exit_begun{false};

std::string format_list(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = std::vsnprintf(nullptr, 0, format, again);
    va_end(again);
    std::string text(length > 0 ? length : 0, '\0');
    std::vsnprintf(text.data(), text.size() + 1, format, arguments);
    return text;
}

void print_once(const std::string &message)
{
    static std::string &printed = *new std::string;
    const std::string line = "clport: " + message + "\n";
    if (printed.find(line) != std::string::npos)
        return;
    printed += line;
    std::fflush(stdout);
    std::fputs(line.c_str(), stderr);
}

const char *setting_of(const char *variable)
{
    const char *value = std::getenv(variable);
    return value && *value ? value : nullptr;
}

} // namespace

std::string formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    std::string text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_once(format_list(format, arguments));
    va_end(arguments);
}

void fail(cudaError_t error) { throw Failure{error}; }

void fail(cudaError_t error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_once(format_list(format, arguments));
    va_end(arguments);
    fail(error);
}

void check(cl_int status, const char *call)
{
    if (status == CL_SUCCESS)
        return;
    if (status == CL_OUT_OF_HOST_MEMORY || status == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        fail(cudaErrorMemoryAllocation, "the OpenCL driver ran out of memory in %s", call);
    fail(cudaErrorUnknown,
         "%s failed with OpenCL error %d.\n"
         "  If an earlier kernel may have gone out of bounds, fix that first. Otherwise try another device with "
         "CLPORT_DEVICE.",
         call, status);
}

void check_wait(cl_int status, const char *call)
{
    if (status == CL_SUCCESS)
        return;
    set_sticky_error(cudaErrorIllegalAddress);
    fail(cudaErrorIllegalAddress,
         "work on the device failed (%s gave OpenCL error %d).\n"
         "  The usual cause is a kernel that went out of bounds. Running the program under `oclgrind` can find the "
         "line.",
         call, status);
}

cudaError_t sticky_error() { return sticky; }
void set_sticky_error(cudaError_t error) { sticky = error; }

thread_local bool in_host_function = false;

cudaError_t run_guarded(void (*call)(void *), void *body)
{
    if (in_host_function)
        return cudaErrorNotPermitted;
    cudaError_t error = cudaSuccess;
    lock();
    try {
        call(body);
    } catch (const Failure &failure) {
        error = last_error = failure.error;
    } catch (const std::bad_alloc &) {
        error = last_error = cudaErrorMemoryAllocation;
    }
    unlock();
    return error;
}

bool is_checking()
{
    static const bool is_set = setting_of("CLPORT_CHECK") && std::strcmp(setting_of("CLPORT_CHECK"), "0") != 0;
    return is_set;
}

const char *trace_path()
{
    static const char *const path = setting_of("CLPORT_TRACE");
    return path;
}

const char *profile_setting()
{
    static const char *const setting = setting_of("CLPORT_PROFILE");
    return setting && std::strcmp(setting, "0") != 0 ? setting : nullptr;
}

bool this_thread_holds_lock() { return holds_lock; }

void lock()
{
    pthread_mutex_lock(&mutex);
    holds_lock = true;
    present_epoch += !SameEpoch::depth;
}

void unlock()
{
    holds_lock = false;
    pthread_mutex_unlock(&mutex);
}

void begin_exit() { exit_begun = true; }
bool exiting() { return exit_begun; }

} // namespace clport::runtime

using namespace clport::runtime;

cudaError_t cudaPeekAtLastError() { return sticky != cudaSuccess ? sticky.load() : last_error; }

cudaError_t cudaGetLastError()
{
    const cudaError_t error = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error)
{
    switch (error) {
#define CLPORT_ERROR(name, number, message)                                                                            \
    case name:                                                                                                         \
        return #name;
#include "clport/error_table.h"
#undef CLPORT_ERROR
    }
    return "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t error)
{
    switch (error) {
#define CLPORT_ERROR(name, number, message)                                                                            \
    case name:                                                                                                         \
        return message;
#include "clport/error_table.h"
#undef CLPORT_ERROR
    }
    return "unrecognized error code";
}
