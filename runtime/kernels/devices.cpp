// The driver, devices, streams and errors.
#include <mutex>

#include "calls.h"

namespace clport::kernels
{
namespace
{

thread_local std::string last_error;
thread_local int device_number = 0;
thread_local CUcontext device_context = nullptr;

clport_result result_for(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_INVALID_DEVICE:
        return CLPORT_NO_DEVICE;
    case CUDA_ERROR_OUT_OF_MEMORY:
        return CLPORT_NO_MEMORY;
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_INVALID_HANDLE:
    case CUDA_ERROR_NOT_FOUND:
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
        return CLPORT_INVALID;
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return CLPORT_BUILD_FAILED;
    default:
        return CLPORT_FAILED;
    }
}

std::string explained(const Driver &calls, CUresult result)
{
    const char *text = nullptr;
    calls.cuGetErrorString(result, &text);
    return text ? text : "error " + std::to_string(result);
}

Driver start_driver()
{
    const Driver calls = open_driver();
    if (const CUresult result = calls.cuInit(0))
        throw Failure{CLPORT_NO_DEVICE,
                      std::string("the ") + clport_back_end() + " back end has no device: " + explained(calls, result)};
    return calls;
}

int device_count()
{
    int count = 0;
    check(driver().cuDeviceGetCount(&count), "count the devices");
    return count;
}

void require_device(int number)
{
    if (const int count = device_count(); number < 0 || number >= count)
        throw Failure{CLPORT_NO_DEVICE,
                      "there is no device " + std::to_string(number) + ": the count is " + std::to_string(count)};
}

// Each is retained once, and stays for the life of the process.
CUcontext context_for(int number)
{
    static std::mutex lock;
    static auto &contexts = *new std::vector<CUcontext>(device_count());
    require_device(number);
    const std::lock_guard guard(lock);
    if (!contexts[number])
        check(driver().cuDevicePrimaryCtxRetain(&contexts[number], number), "open the device");
    return contexts[number];
}

} // namespace

const Driver &driver()
{
    static const Driver calls = start_driver();
    return calls;
}

// Other code in the process may have made another context current.
const Driver &on_device()
{
    if (!device_context)
        device_context = context_for(device_number);
    check(driver().cuCtxSetCurrent(device_context), "use the device");
    return driver();
}

void fail(CUresult result, const std::string &what)
{
    throw Failure{result_for(result), "cannot " + what + ": " + explained(driver(), result)};
}

clport_result remember(const Failure &failure)
{
    last_error = failure.message;
    return failure.result;
}

} // namespace clport::kernels

using namespace clport::kernels;

const char *clport_error(void) { return last_error.c_str(); }

clport_result clport_count_devices(int *count)
{
    return attempt([&] {
        expect(count, "the place for the count is null");
        *count = 0;
        *count = device_count();
    });
}

clport_result clport_describe_device(int number, clport_device *device)
{
    return attempt([&] {
        expect(device, "the place for the description is null");
        require_device(number);
        const auto attribute = [&](CUdevice_attribute which) {
            int value = 0;
            check(driver().cuDeviceGetAttribute(&value, which, number), "describe the device");
            return value;
        };
        check(driver().cuDeviceGetName(device->name, sizeof device->name, number), "describe the device");
        check(driver().cuDeviceTotalMem(&device->memory, number), "describe the device");
        device->shared_bytes_per_block = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
        device->compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
        device->threads_per_block = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        device->capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                             attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    });
}

clport_result clport_use_device(int number)
{
    return attempt([&] {
        device_context = context_for(number);
        device_number = number;
    });
}

int clport_current_device(void) { return device_number; }

clport_result clport_create_stream(clport_stream *stream)
{
    return attempt([&] {
        expect(stream, "the place for the stream is null");
        CUstream created;
        check(on_device().cuStreamCreate(&created, 0), "create a stream");
        *stream = reinterpret_cast<clport_stream>(created);
    });
}

clport_result clport_destroy_stream(clport_stream stream)
{
    return attempt([&] { check(on_device().cuStreamDestroy(as_stream(stream)), "destroy the stream"); });
}

clport_result clport_wait(clport_stream stream)
{
    return attempt([&] { check(on_device().cuStreamSynchronize(as_stream(stream)), "finish the stream's work"); });
}

clport_result clport_wait_for_device(void)
{
    return attempt([&] { check(on_device().cuCtxSynchronize(), "finish the device's work"); });
}
