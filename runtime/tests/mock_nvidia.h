// Stands in for the OpenCL loader, with NVIDIA's driver first and a CPU's after it. It compiles nothing: a program's
// text is its binary, and so must be PTX. Of kernels it runs only the runtime's own, and records the launches of the
// rest.
#ifndef CLPORT_MOCK_NVIDIA_H
#define CLPORT_MOCK_NVIDIA_H

#include <cstdlib>
#include <cstring>
#include <vector>

#include "../src/support.h"

struct _cl_program {
    std::string text;
};

struct _cl_kernel {
    std::string name;
    cl_uint count;
    std::vector<std::string> arguments{};
    size_t threads = 0;

    template <class T> T at(size_t index, size_t offset = 0) const
    {
        T value;
        arguments.at(index).copy(reinterpret_cast<char *>(&value), sizeof value, offset);
        return value;
    }
};

namespace mock
{

inline std::vector<_cl_kernel> launches;
inline bool has_started_cpu = false;

template <class T> T made(cl_int *status, void *object)
{
    if (status)
        *status = CL_SUCCESS;
    return static_cast<T>(object);
}

inline cl_int answer(const void *value, size_t bytes, size_t room, void *to, size_t *size)
{
    if (to)
        std::memcpy(to, value, std::min(bytes, room));
    if (size)
        *size = bytes;
    return CL_SUCCESS;
}

inline char nvidia, cpu;

} // namespace mock

cl_int clGetPlatformIDs(cl_uint, cl_platform_id *platforms, cl_uint *count)
{
    platforms[0] = mock::made<cl_platform_id>(nullptr, &mock::nvidia);
    platforms[1] = mock::made<cl_platform_id>(nullptr, &mock::cpu);
    *count = 2;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info, size_t room, void *to, size_t *size)
{
    const char *name = static_cast<void *>(platform) == &mock::nvidia ? "NVIDIA CUDA" : "Another";
    return mock::answer(name, std::strlen(name) + 1, room, to, size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type, cl_uint, cl_device_id *devices, cl_uint *count)
{
    mock::has_started_cpu |= static_cast<void *>(platform) == &mock::cpu;
    devices[0] = mock::made<cl_device_id>(nullptr, platform);
    *count = 1;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t room, void *to, size_t *size)
{
    const bool is_gpu = static_cast<void *>(device) == &mock::nvidia;
    if (key == CL_DEVICE_NAME)
        return mock::answer(is_gpu ? "Mock GPU" : "Mock CPU", sizeof "Mock GPU", room, to, size);
    const cl_ulong type = is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    const bool is_limit = key == CL_DEVICE_GLOBAL_MEM_SIZE || key == CL_DEVICE_LOCAL_MEM_SIZE ||
                          key == CL_DEVICE_MAX_WORK_GROUP_SIZE || key == CL_DEVICE_MAX_WORK_ITEM_SIZES;
    const cl_ulong value = key == CL_DEVICE_TYPE ? type : is_limit ? 1 << 30 : 0, values[] = {value, value, value};
    return mock::answer(values, sizeof values, room, to, size);
}

cl_context clCreateContext(const cl_context_properties *, cl_uint, const cl_device_id *,
                           void (*)(const char *, const void *, size_t, void *), void *, cl_int *status)
{
    return mock::made<cl_context>(status, &mock::nvidia);
}

cl_command_queue clCreateCommandQueue(cl_context, cl_device_id, cl_command_queue_properties, cl_int *status)
{
    return mock::made<cl_command_queue>(status, &mock::nvidia);
}

// A buffer's handle is also its address.
cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t bytes, void *, cl_int *status)
{
    return mock::made<cl_mem>(status, std::calloc(bytes, 1));
}

cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem buffer, cl_bool, size_t offset, size_t bytes, void *to, cl_uint,
                           const cl_event *, cl_event *)
{
    return mock::answer(reinterpret_cast<char *>(buffer) + offset, bytes, bytes, to, nullptr);
}

cl_int clEnqueueWriteBuffer(cl_command_queue, cl_mem buffer, cl_bool, size_t offset, size_t bytes, const void *from,
                            cl_uint, const cl_event *, cl_event *)
{
    return mock::answer(from, bytes, bytes, reinterpret_cast<char *>(buffer) + offset, nullptr);
}

void *clEnqueueMapBuffer(cl_command_queue, cl_mem buffer, cl_bool, cl_map_flags, size_t, size_t, cl_uint,
                         const cl_event *, cl_event *, cl_int *status)
{
    return mock::made<void *>(status, buffer);
}

cl_program clCreateProgramWithSource(cl_context, cl_uint, const char **texts, const size_t *, cl_int *status)
{
    return mock::made<cl_program>(status, new _cl_program{texts[0]});
}

cl_program clCreateProgramWithBinary(cl_context, cl_uint, const cl_device_id *, const size_t *sizes,
                                     const unsigned char **binaries, cl_int *, cl_int *status)
{
    return mock::made<cl_program>(status, new _cl_program{{binaries[0], binaries[0] + sizes[0]}});
}

cl_int clGetProgramInfo(cl_program program, cl_program_info key, size_t room, void *to, size_t *size)
{
    const size_t bytes = program->text.size();
    return key == CL_PROGRAM_BINARIES
               ? mock::answer(program->text.data(), bytes, bytes, *static_cast<char **>(to), size)
               : mock::answer(&bytes, sizeof bytes, room, to, size);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status)
{
    const std::string &text = program->text;
    const size_t entry = text.find(std::string(".entry ") + name + "("), end = text.find(')', entry);
    cl_uint count = 0;
    for (size_t at = entry; (at = text.find(".param", at)) < end; at++)
        count++;
    return mock::made<cl_kernel>(status, new _cl_kernel{name, count});
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info, size_t room, void *to, size_t *size)
{
    return mock::answer(&kernel->count, sizeof kernel->count, room, to, size);
}

// Local memory is recorded as its size.
cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    if (!value && kernel->name == "test")
        return CL_INVALID_ARG_VALUE;
    kernel->arguments.resize(std::max<size_t>(kernel->arguments.size(), index + 1));
    kernel->arguments[index].assign(static_cast<const char *>(value ? value : &bytes), value ? bytes : sizeof bytes);
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel kernel, cl_uint, const size_t *, const size_t *global,
                              const size_t *, cl_uint, const cl_event *, cl_event *)
{
    kernel->threads = global[0];
    if (kernel->name == "read_address")
        *kernel->at<cl_ulong *>(1) = kernel->at<cl_ulong>(0);
    else if (kernel->name == "test")
        *kernel->at<cl_ulong *>(0) = kernel->at<cl_ulong>(0) + 1;
    else if (kernel->name == "copy")
        std::memcpy(kernel->at<void *>(0), kernel->at<void *>(1), kernel->at<size_t>(2));
    else if (kernel->name != "fill")
        mock::launches.push_back(*kernel);
    return CL_SUCCESS;
}

cl_int clReleaseProgram(cl_program program)
{
    delete program;
    return CL_SUCCESS;
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    delete kernel;
    return CL_SUCCESS;
}

cl_int clReleaseMemObject(cl_mem buffer)
{
    std::free(buffer);
    return CL_SUCCESS;
}

cl_int clBuildProgram(cl_program, cl_uint, const cl_device_id *, const char *, void (*)(cl_program, void *), void *)
{
    return CL_SUCCESS;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue, cl_mem, void *, cl_uint, const cl_event *, cl_event *)
{
    return CL_SUCCESS;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue, cl_uint, const cl_event *, cl_event *event)
{
    *event = nullptr;
    return CL_SUCCESS;
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue, cl_uint, const cl_event *, cl_event *) { return CL_SUCCESS; }
void *clGetExtensionFunctionAddressForPlatform(cl_platform_id, const char *) { return nullptr; }
cl_int clFlush(cl_command_queue) { return CL_SUCCESS; }
cl_int clFinish(cl_command_queue) { return CL_SUCCESS; }
cl_int clReleaseCommandQueue(cl_command_queue) { return CL_SUCCESS; }

#endif
