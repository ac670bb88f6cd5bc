// Fills, strided copies and self-tests, through the kernels in service_kernels.cl.
#include "service.h"

#include "cache.h"
#include "compiler.h"
#include "connections.h"
#include "kept_signals.h"

namespace clport::runtime
{
namespace
{

#define CLPORT_KERNELS(name, ...) const char name[] = #__VA_ARGS__;
#include "service_kernels.cl"
#undef CLPORT_KERNELS

constexpr size_t SMALL_BUFFER_BYTES = 64;

ClContext create_context(const Device &device)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                reinterpret_cast<cl_context_properties>(device.platform), 0};
    const KeptSignals signals;
    const FewConnections connections;
    cl_int status;
    ClContext context(clCreateContext(properties, 1, &device.id, nullptr, nullptr, &status));
    if (status != CL_SUCCESS)
        fail(cudaErrorDevicesUnavailable,
             "%s cannot be opened (OpenCL error %d).\n"
             "  Check that no other process has it or all its memory, or choose another device with CLPORT_DEVICE.",
             device.name.c_str(), status);
    return context;
}

cl_uint widest_unit(size_t multiple) { return multiple % 16 == 0 ? 16 : multiple % 4 == 0 ? 4 : 1; }

// Enough work-items to fill any device, for kernels that loop over their range.
size_t strided_items(size_t bytes) { return smaller(bytes, MB); }

} // namespace

Service::Service(const Device &chosen)
    : device(chosen), context(create_context(chosen)), queue_(create_queue(0)), pointers_(chosen.pointers)
{
    if (pointers_ == Pointers::Raw && !passes("raw addresses", &Service::test_raw_addresses))
        pointers_ = device.svm ? Pointers::Svm : Pointers::Offsets;
}

ClQueue Service::create_queue(cl_command_queue_properties properties) const
{
    cl_int status;
    ClQueue queue(clCreateCommandQueue(context, device.id, properties, &status));
    check(status, "clCreateCommandQueue");
    return queue;
}

void Service::read(Place from, void *to, size_t bytes)
{
    check_wait(clEnqueueReadBuffer(queue_, from.buffer, CL_TRUE, from.offset, bytes, to, 0, nullptr, nullptr),
               "clEnqueueReadBuffer");
}

void Service::write(Place to, const void *from, size_t bytes)
{
    check(clEnqueueWriteBuffer(queue_, to.buffer, CL_FALSE, to.offset, bytes, from, 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
    check_wait(clFinish(queue_), "clFinish");
}

void Service::clear(Place to, size_t bytes)
{
    enqueue_fill(queue_, to, 0, bytes);
    check_wait(clFinish(queue_), "clFinish");
}

void *Service::map(cl_mem buffer, size_t bytes)
{
    return clEnqueueMapBuffer(queue_, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr,
                              nullptr);
}

void Service::unmap(cl_mem buffer, void *mapped)
{
    clEnqueueUnmapMemObject(queue_, buffer, mapped, 0, nullptr, nullptr);
    clFinish(queue_);
}

Address Service::read_address(cl_mem buffer)
{
    build_memory_kernels();
    if (!address_)
        address_ = small_buffer();
    const cl_mem result = address_;
    const cl_int status = enqueue(queue_, read_address_, 1, 1, {buffer, result});
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY)
        return 0;
    check(status, "clEnqueueNDRangeKernel");
    cl_ulong address = 0;
    read({result, 0}, &address, sizeof address);
    return address;
}

// On NVIDIA's driver a kernel starts sooner than a copy does, and moves data as fast within the device.
bool Service::copies_faster(Address to, Address from, size_t bytes, bool both_on_device) const
{
    return pointers_ == Pointers::Raw && (bytes <= 64 * KB || (both_on_device && (to | from) % 16 == 0));
}

void Service::enqueue_copy(cl_command_queue queue, Address to, Address from, size_t bytes)
{
    build_memory_kernels();
    const cl_uint unit = widest_unit(to | from);
    check(enqueue(queue, copy_, (bytes + unit - 1) / unit, group_size(), {to, from, bytes, unit}),
          "clEnqueueNDRangeKernel");
}

void Service::enqueue_fill(cl_command_queue queue, Place to, unsigned char value, size_t bytes)
{
    // NVIDIA's clEnqueueFillBuffer goes wrong from 2^31 elements of count or offset.
    if (!device.nvidia) {
        const cl_uint4 wide = {{value * 0x01010101u, value * 0x01010101u, value * 0x01010101u, value * 0x01010101u}};
        const size_t pattern = widest_unit(to.offset | bytes);
        check(clEnqueueFillBuffer(queue, to.buffer, &wide, pattern, to.offset, bytes, 0, nullptr, nullptr),
              "clEnqueueFillBuffer");
        return;
    }
    build_memory_kernels();
    const cl_ulong start = to.offset, end = start + bytes;
    check(
        enqueue(queue, fill_, (end + 15) / 16 - start / 16, group_size(), {to.buffer, start, end, value * 0x01010101u}),
        "clEnqueueNDRangeKernel");
}

void Service::enqueue_fill_rows(cl_command_queue queue, Place to, size_t pitch, unsigned char value, size_t width,
                                size_t height)
{
    build_memory_kernels();
    check(enqueue(queue, fill_rows_, strided_items(width * height), group_size(),
                  {to.buffer, to.offset, pitch, width, width * height, cl_uint{value}}),
          "clEnqueueNDRangeKernel");
}

// clEnqueueCopyBufferRect refuses two pitches within one buffer, and allocations share buffers.
void Service::enqueue_copy_rows(cl_command_queue queue, Place to, size_t to_pitch, Place from, size_t from_pitch,
                                size_t width, size_t height)
{
    build_memory_kernels();
    check(enqueue(queue, copy_rows_, strided_items(width * height), group_size(),
                  {to.buffer, to.offset, to_pitch, from.buffer, from.offset, from_pitch, width, width * height}),
          "clEnqueueNDRangeKernel");
}

bool Service::has_flat_memory() { return device.cpu && passes("flat memory", &Service::test_flat_memory); }

bool Service::has_warp_sub_groups(const char *source, const std::string &options)
{
    // PoCL's sub-groups hang or crash in the test itself.
    if (device.nvidia || device.pocl || !device.sub_groups || device.forms != Forms::Best)
        return device.sub_groups && device.forms == Forms::SubGroups;
    // A failure is remembered too, since it costs a build and only speed depends on it.
    const std::string key = "self-test 1\nsub-groups\n" + device.identity;
    std::string verdict = cache_load(key);
    if (verdict.empty())
        cache_store(key, verdict = test_sub_groups(source, options) ? "passed" : "failed");
    return verdict == "passed";
}

cl_int Service::enqueue(cl_command_queue queue, cl_kernel kernel, size_t items, size_t group,
                        std::initializer_list<Argument> arguments)
{
    cl_uint index = 0;
    for (const Argument &argument : arguments)
        if (const cl_int status = clSetKernelArg(kernel, index++, argument.bytes, argument.data))
            return status;
    items = round_up(items, group);
    return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr);
}

ClBuffer Service::small_buffer() const
{
    char zeros[SMALL_BUFFER_BYTES] = {};
    cl_int status;
    ClBuffer buffer(clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, &status));
    check(status, "clCreateBuffer");
    return buffer;
}

void Service::build_memory_kernels()
{
    if (fill_)
        return;
    const Built built = build(context, device, {MEMORY_KERNELS, "-w"});
    if (!built.program)
        fail(cudaErrorInitializationError,
             "the driver of %s cannot build the runtime's own kernels.\n  Choose another device with CLPORT_DEVICE. "
             "The driver says:\n%s",
             device.name.c_str(), built.log.c_str());
    read_address_ = create_kernel(built.program, "read_address");
    copy_ = create_kernel(built.program, "copy");
    fill_ = create_kernel(built.program, "fill");
    fill_rows_ = create_kernel(built.program, "fill_rows");
    copy_rows_ = create_kernel(built.program, "copy_rows");
}

size_t Service::group_size() const { return smaller(device.block_size[0], 256); }

// Only success is remembered, since a failure may have had a passing cause.
bool Service::passes(const char *name, bool (Service::*test)())
{
    const std::string key = formatted("self-test 1\n%s\n%s", name, device.identity.c_str());
    if (cache_load(key) == "passed")
        return true;
    if (!(this->*test)())
        return false;
    cache_store(key, "passed");
    return true;
}

bool Service::test_raw_addresses()
{
    const Built built = build(context, device, {RAW_ADDRESS_TEST, "-w", true});
    if (!built.program)
        return false;
    const ClKernel kernel = create_kernel(built.program, "test");
    const ClBuffer buffer = small_buffer();
    // A driver that still saw a pointer would take an address for a cl_mem and crash. Null shows that safely: only a
    // pointer parameter accepts it in place of a value.
    if (clSetKernelArg(kernel, 0, sizeof(cl_mem), nullptr) == CL_SUCCESS)
        return false;
    const cl_ulong offset = 24, base = read_address(buffer), inside = base + offset;
    if (!base || enqueue(queue_, kernel, 1, 1, {inside, cl_ulong{0}}) != CL_SUCCESS)
        return false;
    cl_ulong written = 0;
    read({buffer, offset}, &written, sizeof written);
    return written == inside + 1;
}

bool Service::test_sub_groups(const char *source, const std::string &options)
{
    const Built built = build_from_source(context, device, source, options + sub_group_options(device));
    if (!built.program)
        return false;
    const ClKernel kernel = create_kernel(built.program, "clport_test_sub_groups");
    const ClBuffer result = small_buffer();
    const cl_mem argument = result;
    cl_int passed = 1;
    write({result, 0}, &passed, sizeof passed);
    clSetKernelArg(kernel, 0, sizeof argument, &argument);
    const size_t shapes[][3] = {{128, 1, 1}, {100, 1, 1}, {16, 16, 1}, {5, 3, 5}, {1, 64, 1}, {48, 2, 1}, {20, 1, 1}};
    for (const size_t *shape : shapes)
        if (clEnqueueNDRangeKernel(queue_, kernel, 3, nullptr, shape, shape, 0, nullptr, nullptr) != CL_SUCCESS)
            return false;
    read({result, 0}, &passed, sizeof passed);
    return passed;
}

bool Service::test_flat_memory()
{
    const Built built = build(context, device, {FLAT_MEMORY_TEST, "-w"});
    if (!built.program)
        return false;
    const ClKernel kernel = create_kernel(built.program, "test");
    const ClBuffer scratch = small_buffer(), result = small_buffer();
    if (enqueue(queue_, kernel, 8, 8, {cl_mem{scratch}, cl_mem{result}}) != CL_SUCCESS)
        return false;
    cl_uint failures = 0;
    read({result, 0}, &failures, sizeof failures);
    return failures == 0;
}

} // namespace clport::runtime
