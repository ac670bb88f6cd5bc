// Allocations, copies and fills.
#include <algorithm>

#include "calls.h"

using namespace clport::kernels;

namespace
{

void require_allocated(CUresult result, size_t bytes, const char *where)
{
    if (result != CUDA_SUCCESS)
        fail(result, "allocate " + std::to_string(bytes) + " bytes " + where);
}

// NVIDIA's driver would follow a null host pointer.
template <class Call>
clport_result transfer(const void *to, const void *from, size_t bytes, const char *what, Call call)
{
    return attempt([&] {
        const Driver &calls = on_device();
        expect(!bytes || (to && from), "a pointer is null");
        if (bytes)
            check(call(calls), what);
    });
}

} // namespace

clport_result clport_free_memory(size_t *bytes)
{
    return attempt([&] {
        size_t total;
        expect(bytes, "the place for the size is null");
        check(on_device().cuMemGetInfo(bytes, &total), "measure the device's memory");
    });
}

void *clport_allocate(size_t bytes)
{
    CUdeviceptr address = 0;
    const clport_result result = attempt([&] {
        require_allocated(on_device().cuMemAlloc(&address, std::max<size_t>(bytes, 1)), bytes, "on the device");
    });
    return result == CLPORT_OK ? as_pointer(address) : nullptr;
}

clport_result clport_free(void *device)
{
    return attempt([&] {
        if (device)
            check(on_device().cuMemFree(device_address(device)), "free the memory");
    });
}

void *clport_allocate_host(size_t bytes)
{
    void *host = nullptr;
    const clport_result result = attempt([&] {
        const unsigned flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
        require_allocated(on_device().cuMemHostAlloc(&host, std::max<size_t>(bytes, 1), flags), bytes, "on the host");
    });
    return result == CLPORT_OK ? host : nullptr;
}

clport_result clport_free_host(void *host)
{
    return attempt([&] {
        if (host)
            check(on_device().cuMemFreeHost(host), "free the host memory");
    });
}

void *clport_map_host(void *host)
{
    CUdeviceptr address = 0;
    const clport_result result =
        attempt([&] { check(on_device().cuMemHostGetDevicePointer(&address, host, 0), "map the host memory"); });
    return result == CLPORT_OK ? as_pointer(address) : nullptr;
}

clport_result clport_upload(void *device, const void *host, size_t bytes)
{
    return transfer(device, host, bytes, "copy to the device",
                    [&](const Driver &it) { return it.cuMemcpyHtoD(device_address(device), host, bytes); });
}

clport_result clport_download(void *host, const void *device, size_t bytes)
{
    return transfer(host, device, bytes, "copy from the device",
                    [&](const Driver &it) { return it.cuMemcpyDtoH(host, device_address(device), bytes); });
}

clport_result clport_upload_async(void *device, const void *host, size_t bytes, clport_stream stream)
{
    return transfer(device, host, bytes, "copy to the device", [&](const Driver &it) {
        return it.cuMemcpyHtoDAsync(device_address(device), host, bytes, as_stream(stream));
    });
}

clport_result clport_download_async(void *host, const void *device, size_t bytes, clport_stream stream)
{
    return transfer(host, device, bytes, "copy from the device", [&](const Driver &it) {
        return it.cuMemcpyDtoHAsync(host, device_address(device), bytes, as_stream(stream));
    });
}

clport_result clport_copy_on_device(void *to, const void *from, size_t bytes, clport_stream stream)
{
    return transfer(to, from, bytes, "copy on the device", [&](const Driver &it) {
        return it.cuMemcpyDtoDAsync(device_address(to), device_address(from), bytes, as_stream(stream));
    });
}

clport_result clport_fill(void *device, unsigned char byte, size_t bytes, clport_stream stream)
{
    return transfer(device, device, bytes, "fill the memory", [&](const Driver &it) {
        return it.cuMemsetD8Async(device_address(device), byte, bytes, as_stream(stream));
    });
}
