// The OpenCL set-up that this program's files share: one device, one context, a default queue, and the kernels.
// Each part is made by the time it is first used.
#ifndef OPENCL_HOST_H
#define OPENCL_HOST_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <map>
#include <mutex>
#include <string>
#include <vector>

// The program was translated with these defined, so it must take the same #if arms now.
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 11
#define __CUDACC_VER_MINOR__ 8
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

// What a status means.
inline const char *opencl_error_string(cl_int status)
{
    static thread_local char text[32];
    snprintf(text, sizeof text, "OpenCL error %d", status);
    switch (status) {
    case CL_SUCCESS:
        return "no error";
    case CL_INVALID_VALUE:
    case CL_INVALID_MEM_OBJECT:
        return "invalid argument";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        return "out of memory";
    case CL_INVALID_DEVICE:
        return "invalid device ordinal";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
    case CL_INVALID_GLOBAL_WORK_SIZE:
        return "invalid configuration argument";
    }
    return text;
}

// Remembers the status of this thread's last call that failed.
inline thread_local cl_int opencl_last_error = CL_SUCCESS;
inline cl_int opencl_note(cl_int status) { return status == CL_SUCCESS ? status : opencl_last_error = status; }

// Gives that status.
inline cl_int opencl_peek_error() { return opencl_last_error; }

// Gives that status, and forgets it.
inline cl_int opencl_take_error()
{
    cl_int status = opencl_last_error;
    opencl_last_error = CL_SUCCESS;
    return status;
}

// Ends the program if a step of the set-up has failed.
inline void opencl_require(cl_int status, const char *step)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "Cannot %s: %s\n", step, opencl_error_string(status));
        exit(EXIT_FAILURE);
    }
}

// Asks a device for a number.
template <class T> T opencl_query(cl_device_id device, cl_device_info which)
{
    T value = {};
    clGetDeviceInfo(device, which, sizeof value, &value, NULL);
    return value;
}

// A device's name, and in parentheses that of its platform.
inline std::string opencl_label(cl_device_id device)
{
    char name[256] = "", platform[256] = "";
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    clGetPlatformInfo(opencl_query<cl_platform_id>(device, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME, sizeof platform,
                      platform, NULL);
    return std::string(name) + " (" + platform + ")";
}

// Some drivers take over SIGUSR1 as they start. This gives it back to the program at the end of its scope.
// It does without <signal.h>, since programs have variables named `signal`.
struct opencl_kept_signal {
    static int exchange(int number, const void *action, void *old) __asm__("sigaction");
    long action[32];
    opencl_kept_signal() { exchange(10, NULL, action); }
    ~opencl_kept_signal() { exchange(10, action, NULL); }
};

// The device: a GPU before a CPU, unless CLPORT_DEVICE gives a number or part of a name.
inline cl_device_id opencl_device()
{
    static const cl_device_id chosen = [] {
        const char *setting = getenv("CLPORT_DEVICE"), *wanted = setting ? setting : "";
        const bool is_number = *wanted && strlen(wanted) <= 2 && strspn(wanted, "0123456789") == strlen(wanted);
        const opencl_kept_signal kept;
        cl_platform_id platforms[16];
        cl_uint platform_count = 0;
        clGetPlatformIDs(16, platforms, &platform_count);
        int number = 0;
        for (cl_device_type type : {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU}) {
            for (cl_uint p = 0; p < platform_count && p < 16; p++) {
                cl_device_id devices[64];
                cl_uint count = 0;
                clGetDeviceIDs(platforms[p], type, 64, devices, &count);
                for (cl_uint d = 0; d < count && d < 64; d++, number++)
                    if (is_number ? number == atoi(wanted)
                                  : strcasestr(opencl_label(devices[d]).c_str(), wanted) != NULL)
                        return devices[d];
            }
        }
        if (number)
            fprintf(stderr, "CLPORT_DEVICE=%s matches no OpenCL device.\n", wanted);
        else
            fprintf(stderr, "There is no OpenCL device. Install your GPU's driver, or PoCL to run on the CPU.\n");
        exit(EXIT_FAILURE);
    }();
    return chosen;
}

// Whether the driver is NVIDIA's.
inline bool opencl_is_nvidia()
{
    static const bool is_it = opencl_label(opencl_device()).find("(NVIDIA") != std::string::npos;
    return is_it;
}

// What to do once there is a context.
inline void (*opencl_after_start)();

// The context. It shows the errors that the driver has words for.
inline cl_context opencl_context()
{
    static const cl_context context = [] {
        const char *check = getenv("CLPORT_CHECK"), *trace = getenv("CLPORT_TRACE");
        if ((check && *check && strcmp(check, "0") != 0) || (trace && *trace))
            fprintf(stderr,
                    "CLPORT_CHECK and CLPORT_TRACE do nothing in this port. They need a port with the runtime.\n");
        if (const char *profile = getenv("CLPORT_PROFILE"); profile && *profile && strcmp(profile, "0") != 0)
            fprintf(stderr, "CLPORT_PROFILE does nothing in this port. It needs a port with the runtime.\n");
        cl_device_id device = opencl_device();
        auto show = [](const char *message, const void *, size_t, void *) { fprintf(stderr, "OpenCL: %s\n", message); };
        const opencl_kept_signal kept;
        cl_int status;
        cl_context made = clCreateContext(NULL, 1, &device, show, NULL, &status);
        opencl_require(status, "make an OpenCL context");
        return made;
    }();
    if (void (*work)() = __atomic_exchange_n(&opencl_after_start, nullptr, __ATOMIC_ACQ_REL))
        work();
    return context;
}

// The queues. The default one and the others wait for each other's work, unless those are independent.
struct opencl_queues {
    struct Other {
        bool is_independent, has_new_work, is_behind;
    };
    std::mutex lock;
    cl_command_queue main;
    std::map<cl_command_queue, Other> others;

    static opencl_queues &all()
    {
        // First, since what follows the start may use a queue.
        opencl_context();
        static opencl_queues *queues = new opencl_queues{{}, make(), {}};
        return *queues;
    }

    cl_int finish()
    {
        std::lock_guard<std::mutex> guard(lock);
        cl_int status = clFinish(main);
        for (auto &other : others)
            status = status == CL_SUCCESS ? clFinish(other.first) : status;
        return status;
    }

    static cl_command_queue make()
    {
        cl_int status;
        cl_command_queue queue =
            clCreateCommandQueue(opencl_context(), opencl_device(), CL_QUEUE_PROFILING_ENABLE, &status);
        opencl_require(status, "make an OpenCL queue");
        return queue;
    }

    static void order(cl_command_queue first, cl_command_queue then)
    {
        cl_event done;
        if (clEnqueueMarkerWithWaitList(first, 0, NULL, &done) != CL_SUCCESS)
            return;
        clFlush(first);
        clEnqueueBarrierWithWaitList(then, 1, &done, NULL);
        clReleaseEvent(done);
    }
};

// The queue for the next command: the one given, or else the default one.
inline cl_command_queue opencl_queue(cl_command_queue queue = NULL)
{
    opencl_queues &all = opencl_queues::all();
    std::lock_guard<std::mutex> guard(all.lock);
    for (auto &[other, state] : all.others) {
        if (state.is_independent || (queue && queue != other))
            continue;
        if (queue ? state.is_behind : state.has_new_work)
            opencl_queues::order(queue ? all.main : other, queue ? other : all.main);
        state.has_new_work = queue != NULL;
        state.is_behind = queue == NULL;
    }
    return queue ? queue : all.main;
}

// Makes a further queue.
enum { OPENCL_INDEPENDENT = 1 };
inline cl_int opencl_create_queue(cl_command_queue *queue, unsigned flags = 0)
{
    opencl_queues &all = opencl_queues::all();
    std::lock_guard<std::mutex> guard(all.lock);
    *queue = opencl_queues::make();
    all.others[*queue] = {flags == OPENCL_INDEPENDENT, false, true};
    return CL_SUCCESS;
}

// Waits for a queue's work, and releases it.
inline cl_int opencl_release_queue(cl_command_queue queue)
{
    clFinish(queue);
    opencl_queues &all = opencl_queues::all();
    std::lock_guard<std::mutex> guard(all.lock);
    return all.others.erase(queue) ? clReleaseCommandQueue(queue) : CL_INVALID_COMMAND_QUEUE;
}

// Waits for a queue's work.
inline cl_int opencl_finish(cl_command_queue queue) { return clFinish(queue ? queue : opencl_queue()); }

// Waits for the work of all queues.
inline cl_int opencl_finish_all() { return opencl_note(opencl_queues::all().finish()); }

// A place in a buffer, so many bytes from its start.
struct opencl_place {
    cl_mem buffer;
    cl_ulong offset;
    opencl_place() = default;
    constexpr opencl_place(cl_mem buffer, cl_ulong offset = 0) : buffer(buffer), offset(offset) {}
};

// Sets bytes of a buffer. The pattern is wide, since NVIDIA's driver goes wrong from 2^31 repeats or offsets on.
inline cl_int opencl_fill_buffer(cl_mem buffer, size_t offset, int value, size_t bytes, cl_command_queue queue = NULL)
{
    unsigned char pattern[128];
    memset(pattern, value, sizeof pattern);
    queue = opencl_queue(queue);
    cl_int status = CL_SUCCESS;
    for (size_t end = offset + bytes, count; offset < end && status == CL_SUCCESS; offset += count) {
        size_t width = sizeof pattern;
        while (offset % width || width > end - offset)
            width /= 2;
        count = width < sizeof pattern ? width : (end - offset) / width * width;
        status = offset / width > INT_MAX
                     ? clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, count, pattern, 0, NULL, NULL)
                     : clEnqueueFillBuffer(queue, buffer, pattern, width, offset, count, 0, NULL, NULL);
    }
    return opencl_note(status);
}

// Exchanges a new buffer for one with room around it. Programs read a little outside theirs, and mostly get away with
// it.
inline cl_mem opencl_with_margins(cl_mem buffer, size_t bytes)
{
    const cl_buffer_region inside = {bytes < 256 * 1024 ? (bytes + 4095) / 4096 * 4096 : 256 * 1024, bytes};
    cl_mem whole = clCreateBuffer(opencl_context(), CL_MEM_READ_WRITE, bytes + 2 * inside.origin, NULL, NULL);
    if (!whole)
        return buffer;
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &inside, NULL);
    clReleaseMemObject(whole);
    if (part)
        clReleaseMemObject(buffer);
    return part ? part : buffer;
}

// Clears a new buffer. Programs count on finding zeros in fresh device memory, and many drivers leave anything there.
inline cl_mem opencl_zeroed(cl_mem buffer, cl_int *status = NULL)
{
    size_t bytes = 0;
    if (!buffer || clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL) != CL_SUCCESS)
        return NULL;
    // A simulator, which claims to be of every type, is there to find such reads.
    if (~opencl_query<cl_device_type>(opencl_device(), CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU))
        buffer = opencl_with_margins(buffer, bytes);
    if (opencl_fill_buffer(buffer, 0, 0, bytes) == CL_SUCCESS && clFinish(opencl_queue()) == CL_SUCCESS)
        return buffer;
    // Some drivers find only now that there is no room.
    clReleaseMemObject(buffer);
    if (status)
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

// Makes such a buffer, and gives the status. No bytes make no buffer.
template <class Buffer> cl_int opencl_create_buffer(Buffer *buffer, size_t bytes)
{
    cl_int status = CL_SUCCESS;
    *buffer = bytes ? opencl_zeroed(clCreateBuffer(opencl_context(), CL_MEM_READ_WRITE, bytes, NULL, &status), &status)
                    : NULL;
    return opencl_note(status);
}

// Pinned host memory, which copies reach fastest, is a mapped buffer.
inline std::mutex opencl_pinned_lock;
inline std::map<void *, cl_mem> &opencl_pinned = *new std::map<void *, cl_mem>;
template <class T> cl_int opencl_allocate_pinned(T **pointer, size_t bytes, unsigned = 0)
{
    *pointer = NULL;
    cl_int status = CL_SUCCESS;
    cl_mem buffer = bytes ? clCreateBuffer(opencl_context(), CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &status) : NULL;
    if (!buffer)
        return opencl_note(status);
    *pointer = (T *)clEnqueueMapBuffer(opencl_queue(), buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL,
                                       NULL, &status);
    std::lock_guard<std::mutex> guard(opencl_pinned_lock);
    opencl_pinned[(void *)*pointer] = buffer;
    return status;
}

// Frees it, once no copy can be using it.
inline cl_int opencl_free_pinned(void *pointer)
{
    std::lock_guard<std::mutex> guard(opencl_pinned_lock);
    auto found = opencl_pinned.extract(pointer);
    if (!found)
        return pointer ? CL_INVALID_VALUE : CL_SUCCESS;
    opencl_finish_all();
    clEnqueueUnmapMemObject(opencl_queue(), found.mapped(), pointer, 0, NULL, NULL);
    return clReleaseMemObject(found.mapped());
}

// An event is null until it is first marked.
inline cl_int opencl_init_event(cl_event *event, unsigned = 0)
{
    *event = NULL;
    return CL_SUCCESS;
}

// Releases an event.
inline cl_int opencl_release_event(cl_event event) { return event ? clReleaseEvent(event) : CL_SUCCESS; }

// Makes an event stand for all the work that is in a queue now.
inline cl_int opencl_mark(cl_event &event, cl_command_queue queue = NULL)
{
    opencl_release_event(event);
    queue = opencl_queue(queue);
    cl_int status = clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
    return status == CL_SUCCESS ? clFlush(queue) : status;
}

// Waits for an event.
inline cl_int opencl_wait(cl_event event) { return event ? clWaitForEvents(1, &event) : CL_SUCCESS; }

// Makes a queue's later work wait for an event.
inline cl_int opencl_queue_after(cl_command_queue queue, cl_event event, unsigned = 0)
{
    return event ? clEnqueueBarrierWithWaitList(opencl_queue(queue), 1, &event, NULL) : CL_SUCCESS;
}

// The time between two events that are complete.
inline cl_int opencl_elapsed_ms(float *ms, cl_event start, cl_event stop)
{
    cl_ulong from = 0, to = 0;
    cl_int status = clGetEventProfilingInfo(start, CL_PROFILING_COMMAND_END, sizeof from, &from, NULL);
    if (status == CL_SUCCESS)
        status = clGetEventProfilingInfo(stop, CL_PROFILING_COMMAND_END, sizeof to, &to, NULL);
    if (status == CL_SUCCESS)
        *ms = (float)((cl_long)(to - from) * 1e-6);
    return status;
}

// The program sees one device, number 0.
inline cl_int opencl_count_devices(int *count)
{
    *count = opencl_device() ? 1 : 0;
    return CL_SUCCESS;
}

// Gives the device's number.
inline cl_int opencl_get_device(int *number)
{
    *number = 0;
    return CL_SUCCESS;
}

// Starts the device.
inline cl_int opencl_set_device(int number)
{
    return opencl_note(number == 0 && opencl_context() ? CL_SUCCESS : CL_INVALID_DEVICE);
}

// The compute capability that the kernels were translated for, times 100.
inline int opencl_architecture = 700;

// The device's limits, where they are no higher than those that the program was written for.
struct opencl_properties {
    char name[256];
    size_t totalGlobalMem, totalConstMem, sharedMemPerBlock;
    int major, minor, clockRate, warpSize, multiProcessorCount, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
};
inline cl_int opencl_get_properties(opencl_properties *it, int number)
{
    cl_device_id device = opencl_device();
    auto at_most = [](size_t value, size_t limit) { return value < limit ? value : limit; };
    size_t sizes[3] = {};
    clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof it->name, it->name, NULL);
    it->totalGlobalMem = opencl_query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    it->totalConstMem = at_most(opencl_query<cl_ulong>(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), 65536);
    it->sharedMemPerBlock = at_most(opencl_query<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE), 49152);
    it->major = opencl_architecture / 100;
    it->minor = opencl_architecture / 10 % 10;
    // Some drivers say 0, and programs divide by it.
    const cl_uint megahertz = opencl_query<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    it->clockRate = (megahertz ? megahertz : 1000) * 1000;
    it->warpSize = 32;
    it->multiProcessorCount = opencl_query<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
    it->maxThreadsPerBlock = (int)at_most(opencl_query<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1024);
    for (int axis = 0; axis < 3; axis++) {
        it->maxThreadsDim[axis] = (int)at_most(sizes[axis], axis < 2 ? 1024 : 64);
        it->maxGridSize[axis] = axis == 0 ? INT_MAX : 65535;
    }
    return number == 0 ? CL_SUCCESS : CL_INVALID_DEVICE;
}

// The end of the set-up.
#endif
