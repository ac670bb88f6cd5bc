// The CUDA calls that allocate and free memory, and ask about it.
#include "context.h"

using namespace clport::runtime;

namespace
{

constexpr size_t PITCH_ALIGNMENT = 512;

// Gives a size that no device has in place of one that overflows.
size_t saturating_product(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

[[noreturn]] void fail_to_map(const Context &context)
{
    fail(cudaErrorNotSupported,
         "kernels on %s cannot reach host memory.\n  Copy the data to the device, or choose another device with "
         "CLPORT_DEVICE.",
         context.device.name.c_str());
}

} // namespace

cudaError_t cudaMalloc(void **pointer, size_t bytes)
{
    return with_context([&](Context &context) {
        require(pointer);
        *pointer = nullptr;
        *pointer = allocate_for_program(context, bytes);
    });
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    if (!pitch || width > INT_MAX)
        return guarded([] { fail(cudaErrorInvalidValue); });
    *pitch = round_up(width, PITCH_ALIGNMENT);
    return cudaMalloc(pointer, saturating_product(*pitch, height));
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pitched, cudaExtent extent)
{
    if (!pitched)
        return guarded([] { fail(cudaErrorInvalidValue); });
    pitched->xsize = extent.width;
    pitched->ysize = extent.height;
    return cudaMallocPitch(&pitched->ptr, &pitched->pitch, extent.width,
                           saturating_product(extent.height, extent.depth));
}

cudaError_t cudaFree(void *pointer)
{
    return with_context([&](Context &context) {
        if (!pointer)
            return;
        synchronize_device(context);
        Allocation *allocation = context.memory.allocation_at(address_of(pointer));
        require(allocation && allocation->start == address_of(pointer) && allocation->owner == Owner::Program);
        context.memory.release(*allocation);
    });
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) { return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault); }

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned int flags)
{
    return with_context([&](Context &context) {
        require(pointer && !(flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)));
        *pointer = nullptr;
        if (bytes)
            *pointer = pointer_to(context.memory.pin(bytes, Owner::Program).start);
    });
}

cudaError_t cudaHostGetDevicePointer(void **device_pointer, void *host_pointer, unsigned int flags)
{
    return with_context([&](Context &context) {
        const Pinned *pinned = context.memory.pinned_at(address_of(host_pointer));
        require(device_pointer && pinned && flags == 0);
        if (!pinned->device_visible && pinned->registered)
            fail(cudaErrorNotSupported,
                 "kernels on %s cannot reach registered memory.\n  Allocate it with cudaHostAlloc, or copy the data to "
                 "the device.",
                 context.device.name.c_str());
        if (!pinned->device_visible)
            fail_to_map(context);
        *device_pointer = host_pointer;
    });
}

cudaError_t cudaFreeHost(void *pointer)
{
    return with_context([&](Context &context) {
        if (!pointer)
            return;
        context.streams.synchronize_all();
        Pinned *pinned = context.memory.pinned_at(address_of(pointer));
        require(pinned && pinned->start == address_of(pointer) && pinned->owner == Owner::Program &&
                !pinned->registered);
        context.memory.release(*pinned);
    });
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned int flags)
{
    return with_context([&](Context &context) {
        require(pointer && bytes && bytes <= UINTPTR_MAX - address_of(pointer) &&
                !context.memory.arena_near(address_of(pointer)));
        require(!(flags & ~(cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterReadOnly)));
        context.memory.register_host(address_of(pointer), bytes);
    });
}

cudaError_t cudaHostUnregister(void *pointer)
{
    return with_context([&](Context &context) {
        context.streams.synchronize_all();
        Pinned *pinned = context.memory.pinned_at(address_of(pointer));
        require(pinned, cudaErrorHostMemoryNotRegistered);
        require(pinned->start == address_of(pointer) && pinned->registered);
        context.memory.release(*pinned);
    });
}

// OpenCL does not say what other processes use, so this counts only our own allocations.
cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    return with_context([&](Context &context) {
        const size_t total = context.device.memory, used = context.memory.bytes_in_use() - bytes_set_aside(context);
        if (free_bytes)
            *free_bytes = used < total ? total - used : 0;
        if (total_bytes)
            *total_bytes = total;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer)
{
    return with_context([&](Context &context) {
        require(attributes);
        void *same = const_cast<void *>(pointer);
        if (context.memory.allocation_at(address_of(pointer)))
            *attributes = {cudaMemoryTypeDevice, current_ordinal(), same, nullptr};
        else if (const Pinned *pinned = context.memory.pinned_at(address_of(pointer)))
            *attributes = {cudaMemoryTypeHost, current_ordinal(), pinned->device_visible ? same : nullptr, same};
        else
            *attributes = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    });
}
