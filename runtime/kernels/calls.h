// What every call of the library starts from: the driver, this thread's device, and the way that errors get out.
#ifndef CLPORT_KERNELS_CALLS_H
#define CLPORT_KERNELS_CALLS_H

#include <new>

#include "back_end.h"

namespace clport::kernels
{

struct Failure {
    clport_result result;
    std::string message;
};

inline void expect(bool condition, const char *otherwise)
{
    if (!condition)
        throw Failure{CLPORT_INVALID, otherwise};
}

// Opens and initialises it, the first time that this works.
const Driver &driver();
// The same, once this thread's device is the driver's current one.
const Driver &on_device();

// `what` completes "cannot".
[[noreturn]] void fail(CUresult result, const std::string &what);

inline void check(CUresult result, const char *what)
{
    if (result != CUDA_SUCCESS)
        fail(result, what);
}

clport_result remember(const Failure &failure);

// The body of a public function.
template <class Body> clport_result attempt(Body body)
{
    try {
        body();
        return CLPORT_OK;
    } catch (const Failure &failure) {
        return remember(failure);
    } catch (const std::bad_alloc &) {
        return remember({CLPORT_NO_MEMORY, "no host memory"});
    }
}

inline CUdeviceptr device_address(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }
inline void *as_pointer(CUdeviceptr address) { return reinterpret_cast<void *>(static_cast<uintptr_t>(address)); }
inline CUstream as_stream(clport_stream stream) { return reinterpret_cast<CUstream>(stream); }

} // namespace clport::kernels

#endif
