// What every part of the runtime uses: failures, messages, the one lock, and ownership of OpenCL objects.
//
// Inside the runtime an error is a thrown Failure. Each public function runs its body through guarded(), which holds
// the lock, and turns a Failure into the returned code and the thread's last error.
#ifndef CLPORT_SUPPORT_H
#define CLPORT_SUPPORT_H

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <cstdint>
#include <string>

// A port may define this for all its sources. The runtime has both kinds of call under their own names.
#undef CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "cuda_runtime_api.h"

namespace clport::runtime
{

using Address = std::uintptr_t;

inline Address address_of(const void *pointer) { return reinterpret_cast<Address>(pointer); }
inline void *pointer_to(Address address) { return reinterpret_cast<void *>(address); }
constexpr size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
constexpr size_t round_up(size_t value, size_t multiple) { return (value + multiple - 1) / multiple * multiple; }

constexpr size_t KB = 1 << 10, MB = 1 << 20, GB = 1 << 30;

std::string formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Prints to stderr, unless the same message has been printed before.
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

struct Failure {
    cudaError_t error;
};

// For mistakes that CUDA would refuse too. They are silent, as they are there.
[[noreturn]] void fail(cudaError_t error);

inline void require(bool condition, cudaError_t error = cudaErrorInvalidValue)
{
    if (!condition)
        fail(error);
}

// For failures that CUDA would not have had. Few programs check every code, so these are printed as well.
[[noreturn]] void fail(cudaError_t error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Fails unless the OpenCL function `call` succeeded.
void check(cl_int status, const char *call);

// The same for a call that waits, whose failure means that earlier work has faulted.
void check_wait(cl_int status, const char *call);

// A sticky error is returned by every call that needs the device, until cudaDeviceReset.
cudaError_t sticky_error();
void set_sticky_error(cudaError_t error);

cudaError_t run_guarded(void (*call)(void *), void *body);

template <class Body> cudaError_t guarded(Body body)
{
    return run_guarded([](void *erased) { (*static_cast<Body *>(erased))(); }, &body);
}

// A stream waits for the function that this thread is in, so a CUDA call from it is refused.
extern thread_local bool in_host_function;

// Set by each call that would make a context current in CUDA. The driver API looks at it, and clears it.
inline thread_local bool wants_context = false;

// CLPORT_CHECK, and CLPORT_TRACE's file or null.
bool is_checking();
const char *trace_path();
// Null if the program is not being profiled.
const char *profile_setting();

// Grows whenever the lock is taken, unless the thread has a SameEpoch. See repeats.cpp.
inline unsigned long long present_epoch = 0;

// For a call that changes nothing on which the way of a launch depends.
class SameEpoch
{
public:
    SameEpoch() { depth++; }
    ~SameEpoch() { depth--; }
    SameEpoch(const SameEpoch &) = delete;

    static inline thread_local unsigned depth = 0;
};

bool this_thread_holds_lock();
void lock();
void unlock();

// Static destructors may free things after the driver has shut down, so from the start of exit nothing is released.
void begin_exit();
bool exiting();

template <class T, cl_int (*release)(T)> class Owned
{
public:
    Owned() = default;
    explicit Owned(T object) : object_(object) {}
    Owned(Owned &&other) noexcept : object_(other.object_) { other.object_ = nullptr; }
    Owned &operator=(Owned &&other) noexcept
    {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Owned()
    {
        if (object_ && !exiting())
            release(object_);
    }
    operator T() const { return object_; }

private:
    T object_ = nullptr;
};

using ClBuffer = Owned<cl_mem, clReleaseMemObject>;
using ClContext = Owned<cl_context, clReleaseContext>;
using ClEvent = Owned<cl_event, clReleaseEvent>;
using ClKernel = Owned<cl_kernel, clReleaseKernel>;
using ClProgram = Owned<cl_program, clReleaseProgram>;
using ClQueue = Owned<cl_command_queue, clReleaseCommandQueue>;

// Reads a string through one of the clGet*Info functions. It is empty if the driver has no answer.
template <class Query, class... Keys> std::string query_text(Query query, Keys... keys)
{
    size_t bytes = 0;
    if (query(keys..., 0, nullptr, &bytes) != CL_SUCCESS)
        return {};
    std::string text(bytes, '\0');
    query(keys..., bytes, text.data(), nullptr);
    return text.c_str();
}

} // namespace clport::runtime

#endif
