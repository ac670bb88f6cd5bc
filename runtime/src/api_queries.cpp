// The CUDA calls that describe the device and kernels.
//
// Limits come from the OpenCL device. The compute capability is the one the program was translated for, so that host
// code never picks a kernel that was not translated. A feature that the runtime lacks is reported as absent.
#include <cstdio>

#include "program.h"
#include "texture_limits.h"

using namespace clport::runtime;

namespace
{

// From the cl_nv_device_attribute_query and cl_khr_device_uuid extensions.
constexpr cl_device_info REGISTERS_PER_BLOCK_NV = 0x4002, KERNEL_EXEC_TIMEOUT_NV = 0x4005,
                         ASYNC_ENGINE_COUNT_NV = 0x4007, PCI_BUS_ID_NV = 0x4008, PCI_SLOT_ID_NV = 0x4009,
                         PCI_DOMAIN_ID_NV = 0x400a, UUID_KHR = 0x106a;

// Programs divide by it, and Intel's CPU driver says 0 for other makers' processors.
int megahertz_of(const Device &device)
{
    int megahertz = device.query<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
    if (std::FILE *info = !megahertz && device.cpu ? std::fopen("/proc/cpuinfo", "re") : nullptr) {
        for (char line[256]; !megahertz && std::fgets(line, sizeof line, info);)
            std::sscanf(line, "cpu MHz : %d", &megahertz);
        std::fclose(info);
    }
    return megahertz ? megahertz : 1000;
}

cudaDeviceProp describe(const Device &device)
{
    cudaDeviceProp p{};
    std::snprintf(p.name, sizeof p.name, "%s", device.name.c_str());
    p.uuid = device.query<cudaUUID_t>(UUID_KHR);
    p.computeMode = cudaComputeModeDefault;
    p.clockRate = megahertz_of(device) * 1000;
    p.integrated = device.query<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY);
    p.ECCEnabled = device.query<cl_bool>(CL_DEVICE_ERROR_CORRECTION_SUPPORT);

    p.totalGlobalMem = device.memory;
    p.totalConstMem = smaller(64 * KB, device.query<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE));
    p.l2CacheSize = static_cast<int>(smaller(INT_MAX, device.query<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)));
    p.globalL1CacheSupported = p.localL1CacheSupported = p.l2CacheSize > 0;
    p.sharedMemPerBlock = device.shared_bytes;
    p.sharedMemPerBlockOptin = p.sharedMemPerMultiprocessor = device.shared_bytes_optin;
    p.memPitch = INT_MAX;
    describe_texture_limits(p);
    p.unifiedAddressing = device.pointers != Pointers::Offsets;
    p.canMapHostMemory = can_map(device);
    p.managedMemory = 1;
    p.concurrentManagedAccess = p.canUseHostPointerForRegisteredMem = device.shares_memory;

    p.warpSize = 32;
    p.multiProcessorCount = device.query<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
    p.maxThreadsPerBlock = static_cast<int>(device.block_threads);
    p.maxThreadsPerMultiProcessor = static_cast<int>(device.resident_threads);
    for (int axis = 0; axis < 3; axis++) {
        p.maxThreadsDim[axis] = static_cast<int>(device.block_size[axis]);
        p.maxGridSize[axis] = axis == 0 ? INT_MAX : 65535;
    }
    p.maxBlocksPerMultiProcessor = device.gpu ? 32 : 1;
    p.regsPerBlock = 65536;
    p.streamPrioritiesSupported = 1;
    p.persistingL2CacheMaxSize = p.l2CacheSize / 4 * 3;
    p.accessPolicyMaxWindowSize = 128 * MB - 4 * KB;
    p.singleToDoublePrecisionPerfRatio = 2;
    p.deviceOverlap = p.asyncEngineCount = p.concurrentKernels = p.cooperativeLaunch = 1;

    if (device.nvidia) {
        p.regsPerBlock = device.query<cl_uint>(REGISTERS_PER_BLOCK_NV);
        p.kernelExecTimeoutEnabled = device.query<cl_bool>(KERNEL_EXEC_TIMEOUT_NV);
        p.asyncEngineCount = device.query<cl_uint>(ASYNC_ENGINE_COUNT_NV);
        p.pciBusID = device.query<cl_uint>(PCI_BUS_ID_NV);
        p.pciDeviceID = device.query<cl_uint>(PCI_SLOT_ID_NV);
        p.pciDomainID = device.query<cl_uint>(PCI_DOMAIN_ID_NV);
    }
    p.regsPerMultiprocessor = p.regsPerBlock;
    return p;
}

cudaDeviceProp properties_of(int ordinal)
{
    require_ordinal(ordinal);
    static auto &described = *new std::map<size_t, cudaDeviceProp>;
    if (!described.count(slot_of(ordinal)))
        described[slot_of(ordinal)] = describe(device_of(ordinal));
    cudaDeviceProp p = described[slot_of(ordinal)];
    p.major = translated_architecture() / 100;
    p.minor = translated_architecture() / 10 % 10;
    return p;
}

int attribute_of(const cudaDeviceProp &p, cudaDeviceAttr attribute)
{
    switch (attribute) {
#define CLPORT_ATTRIBUTE(name, number, value)                                                                          \
    case name:                                                                                                         \
        return static_cast<int>(value);
#include "clport/attribute_table.h"
#undef CLPORT_ATTRIBUTE
    }
    fail(cudaErrorInvalidValue);
}

template <class T> T kernel_info(Context &context, Kernel &kernel, cl_kernel_work_group_info key)
{
    T value{};
    check(clGetKernelWorkGroupInfo(direct_entry(context, kernel).kernel, context.device.id, key, sizeof value, &value,
                                   nullptr),
          "clGetKernelWorkGroupInfo");
    return value;
}

cudaError_t answer(int *to, int value)
{
    return guarded([&] {
        require(to);
        *to = value;
    });
}

} // namespace

cudaError_t cudaDriverGetVersion(int *version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int *version) { return answer(version, CUDART_VERSION); }

cudaError_t cudaGetDeviceCount(int *count)
{
    return guarded([&] {
        require(count);
        *count = 0;
        *count = ordinal_count();
    });
}

cudaError_t cudaGetDevice(int *device)
{
    return guarded([&] {
        chosen_device();
        require(device);
        *device = current_ordinal();
    });
}

cudaError_t cudaSetDevice(int device)
{
    wants_context = true;
    return guarded([&] { set_ordinal(device); });
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted)
{
    return cudaGetDevice(wanted ? device : nullptr);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device)
{
    return guarded([&] {
        require(properties);
        *properties = properties_of(device);
    });
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int length, int device)
{
    return guarded([&] {
        const cudaDeviceProp p = properties_of(device);
        require(text && length > 0);
        std::snprintf(text, length, "%04X:%02X:%02X.0", p.pciDomainID, p.pciBusID, p.pciDeviceID);
    });
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *text)
{
    return guarded([&] {
        unsigned domain = 0, bus = 0, slot = 0;
        require(device && text);
        if (std::sscanf(text, "%x:%x:%x", &domain, &bus, &slot) != 3) {
            domain = 0;
            require(std::sscanf(text, "%x:%x", &bus, &slot) == 2);
        }
        for (*device = 0;; ++*device) {
            const cudaDeviceProp p = properties_of(*device);
            if (unsigned(p.pciDomainID) == domain && unsigned(p.pciBusID) == bus && unsigned(p.pciDeviceID) == slot)
                return;
        }
    });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device)
{
    return guarded([&] {
        require(value);
        *value = attribute_of(properties_of(device), attribute);
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *function)
{
    return with_context([&](Context &context) {
        Kernel &kernel = find_kernel(function);
        require(attributes);
        size_t threads = kernel_info<size_t>(context, kernel, CL_KERNEL_WORK_GROUP_SIZE);
        // NVIDIA's driver answers 256 whatever a kernel can do, but the kernel has been built to meet its bounds.
        if (kernel.max_threads)
            threads =
                context.service.pointers() == Pointers::Raw ? kernel.max_threads : smaller(threads, kernel.max_threads);

        cudaFuncAttributes found{};
        found.maxThreadsPerBlock = static_cast<int>(smaller(threads, context.device.block_threads));
        found.sharedSizeBytes = kernel.static_shared;
        found.localSizeBytes = kernel_info<cl_ulong>(context, kernel, CL_KERNEL_PRIVATE_MEM_SIZE);
        for (const Parameter &parameter : kernel.parameters)
            if (parameter.kind == CLPORT_PARAMETER_CONSTANT && parameter.variable)
                found.constSizeBytes += parameter.variable->bytes;
        // OpenCL does not tell, and programs divide by it. This many lets the largest number of threads be resident.
        found.numRegs = 32;
        found.ptxVersion = found.binaryVersion = translated_architecture() / 10;
        found.maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(context.device, kernel));
        found.preferredShmemCarveout = kernel.carveout;
        *attributes = found;
    });
}

cudaError_t cudaFuncSetAttribute(const void *function, cudaFuncAttribute attribute, int value)
{
    return with_context([&](Context &context) {
        Kernel &kernel = find_kernel(function);
        if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
            require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
            kernel.carveout = value;
            return;
        }
        require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0);
        if (kernel.static_shared + value > context.device.shared_bytes_optin)
            fail(cudaErrorInvalidValue,
                 "kernel `%s` asks for %zu bytes of shared memory, and %s has %zu.\n  Ask for less, or choose another "
                 "device with CLPORT_DEVICE.",
                 kernel.name, kernel.static_shared + value, context.device.name.c_str(),
                 context.device.shared_bytes_optin);
        kernel.max_dynamic_shared = value;
    });
}

// Tuning hints, for which OpenCL has no counterpart.

cudaError_t cudaFuncSetCacheConfig(const void *function, cudaFuncCache)
{
    return with_context([&](Context &) { find_kernel(function); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void *function, cudaSharedMemConfig)
{
    return with_context([&](Context &) { find_kernel(function); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int block_size,
                                                          size_t shared_bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size, shared_bytes,
                                                                  cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function, int block_size,
                                                                   size_t shared_bytes, unsigned int flags)
{
    return with_context([&](Context &context) {
        const Kernel &kernel = find_kernel(function);
        require(blocks && block_size > 0 && !(flags & ~cudaOccupancyDisableCachingOverride));
        const cudaDeviceProp p = properties_of(current_ordinal());
        *blocks = 0;
        if (block_size > p.maxThreadsPerBlock || (kernel.max_threads && size_t(block_size) > kernel.max_threads) ||
            shared_bytes > dynamic_shared_limit(context.device, kernel))
            return;
        *blocks = static_cast<int>(resident_blocks(context, kernel, block_size, shared_bytes));
    });
}
