// The OpenCL set-up that this program's files share: one device, one context, a default queue, and the kernels.
// Each part is made when it is first used.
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

// The device: a GPU before a CPU, unless CLPORT_DEVICE gives a number or part of a name.
inline cl_device_id opencl_device()
{
    static const cl_device_id chosen = [] {
        const char *setting = getenv("CLPORT_DEVICE"), *wanted = setting ? setting : "";
        const bool is_number = *wanted && strlen(wanted) <= 2 && strspn(wanted, "0123456789") == strlen(wanted);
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
        cl_int status;
        cl_context made = clCreateContext(NULL, 1, &device, show, NULL, &status);
        opencl_require(status, "make an OpenCL context");
        return made;
    }();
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

// A size in three dimensions.
#ifdef __VECTOR_TYPES_H__
typedef dim3 opencl_size;
#else
struct opencl_size {
    unsigned x, y, z;
    constexpr opencl_size(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
#endif

// How to run a kernel: how many work-groups, of what size, with how much further local memory, in which queue.
struct opencl_launch {
    opencl_size groups, group_size;
    size_t local_bytes;
    cl_command_queue queue;
    opencl_launch(opencl_size groups, opencl_size group_size, size_t local_bytes = 0, cl_command_queue queue = NULL)
        : groups(groups), group_size(group_size), local_bytes(local_bytes), queue(queue)
    {
    }
};

// The options with which a program's warps become sub-groups, if the GPU's pass the test that its source holds.
inline std::string opencl_sub_group_options(const char *source, const std::string &options)
{
    static const std::string found = [&]() -> std::string {
        cl_device_id device = opencl_device();
        if (opencl_is_nvidia() || opencl_query<cl_device_type>(device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU)
            return "";
        size_t bytes = 0;
        clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &bytes);
        std::string extensions(bytes, ' ');
        clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, bytes, &extensions[0], NULL);
        if (extensions.find("cl_intel_subgroups") == std::string::npos &&
            extensions.find("cl_khr_subgroup_shuffle") == std::string::npos)
            return "";
        const std::string more = " -DCLPORT_SUB_GROUPS -cl-std=CL2.0 -cl-uniform-work-group-size";
        cl_program program = clCreateProgramWithSource(opencl_context(), 1, &source, NULL, NULL);
        cl_int passed = clBuildProgram(program, 1, &device, (options + more).c_str(), NULL, NULL) == CL_SUCCESS;
        cl_kernel test = passed ? clCreateKernel(program, "clport_test_sub_groups", NULL) : NULL;
        cl_mem result = clCreateBuffer(opencl_context(), CL_MEM_COPY_HOST_PTR, sizeof passed, &passed, NULL);
        const size_t shapes[][3] = {{128, 1, 1}, {100, 1, 1}, {16, 16, 1}, {5, 3, 5},
                                    {1, 64, 1},  {48, 2, 1},  {20, 1, 1}};
        passed = test && !clSetKernelArg(test, 0, sizeof result, &result);
        for (const size_t *shape : shapes)
            passed = passed && !clEnqueueNDRangeKernel(opencl_queue(), test, 3, NULL, shape, shape, 0, NULL, NULL);
        if (passed)
            clEnqueueReadBuffer(opencl_queue(), result, CL_TRUE, 0, sizeof passed, &passed, 0, NULL, NULL);
        clReleaseMemObject(result);
        clReleaseProgram(program);
        return passed ? more : "";
    }();
    return found;
}

// With CLPORT_BINARIES=DIR, a program is loaded from DIR/NAME-HASH.bin. If that is missing, its whole source is written
// to DIR/NAME-HASH.cl for a compiler to make it from.
inline cl_program opencl_create_program(const std::string &name, const std::string &source, const std::string &options)
{
    const char *folder = getenv("CLPORT_BINARIES"), *start = source.c_str();
    if (folder && *folder) {
        const std::string text = "// clport binary 1, options: " + options + "\n" + source;
        unsigned long long hash = 0xcbf29ce484222325;
        for (unsigned char byte : text)
            hash = (hash ^ byte) * 0x100000001b3;
        char part[4096];
        snprintf(part, sizeof part, "%s/%s-%016llx", folder, name.substr(0, name.find('.')).c_str(), hash);
        const std::string stem = part;
        if (FILE *file = fopen((stem + ".bin").c_str(), "rb")) {
            std::vector<unsigned char> binary;
            while (size_t count = fread(part, 1, sizeof part, file))
                binary.insert(binary.end(), part, part + count);
            fclose(file);
            const cl_device_id device = opencl_device();
            const unsigned char *data = binary.data();
            const size_t bytes = binary.size();
            cl_int status;
            cl_program made = clCreateProgramWithBinary(opencl_context(), 1, &device, &bytes, &data, NULL, &status);
            opencl_require(status, ("load " + stem + ".bin on this device").c_str());
            return made;
        }
        FILE *file = fopen((stem + ".cl").c_str(), "wb");
        if (file && (fputs(text.c_str(), file) >= 0) & (fclose(file) == 0))
            fprintf(stderr, "%s.bin is missing, so the driver builds the source. Make it from %s.cl.\n", stem.c_str(),
                    stem.c_str());
        else
            perror((stem + ".cl").c_str());
    }
    return clCreateProgramWithSource(opencl_context(), 1, &start, NULL, NULL);
}

// One .cl file, with the kernels and variables that the table at the end of its host file lists.
struct opencl_program {
    struct Kernel {
        opencl_program *program;
        const char *name;
        // The parameters after those of its host function: a variable's name, or null for local memory.
        std::vector<const char *> more;
        Kernel &global(const char *variable)
        {
            more.push_back(variable);
            return *this;
        }
        Kernel &constant(const char *variable) { return global(variable); }
        Kernel &dynamic_shared() { return global(NULL); }
    };
    struct Variable {
        std::string first_value;
        cl_mem buffer;
    };
    struct Known {
        std::recursive_mutex lock;
        std::map<const void *, Kernel> kernels;
        std::map<const void *, Variable> variables;
    };
    const char *name, *source;
    bool is_fast = false, has_doubles = false;
    std::map<std::string, const void *> variables{};
    bool uses_warps = false;
    // By the text that they have in front.
    std::map<std::string, cl_program> builds{};

    static Known &known()
    {
        static Known *all = new Known;
        return *all;
    }

    void architecture(int value) { opencl_architecture = value; }
    void fast_math() { is_fast = true; }
    void needs_double() { has_doubles = true; }
    void has_warps() { uses_warps = true; }
    template <class F> Kernel &kernel(F *function, const char *kernel_name)
    {
        return known().kernels[(const void *)function] = {this, kernel_name, {}};
    }
    template <class T> void variable(const T &twin, const char *variable_name, const char * = NULL)
    {
        variables[variable_name] = (const void *)&twin;
        known().variables[(const void *)&twin] = {std::string((const char *)&twin, sizeof twin), NULL};
    }

    cl_program build(const std::string &preface)
    {
        cl_program &built = builds[preface];
        if (built)
            return built;
        cl_device_id device = opencl_device();
        if (has_doubles && !opencl_query<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG)) {
            fprintf(stderr, "%s needs double precision, which %s lacks.\n", name, opencl_label(device).c_str());
            exit(EXIT_FAILURE);
        }
        std::string options = "-w";
        // NVIDIA's own queries give the compute capability.
        if (opencl_is_nvidia())
            options += " -DCLPORT_NVIDIA=" + std::to_string(10 * opencl_query<cl_uint>(device, 0x4000) +
                                                            opencl_query<cl_uint>(device, 0x4001));
        const char *forms = getenv("CLPORT_FORMS");
        const bool is_portable = forms && strcmp(forms, "portable") == 0;
        if (is_portable)
            options += " -DCLPORT_PORTABLE";
        if (opencl_query<cl_device_type>(device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU)
            options += " -DCLPORT_CPU";
        if (is_fast)
            options += " -DCLPORT_FAST_MATH -cl-mad-enable -cl-denorms-are-zero";
        else if (opencl_query<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) &
                 CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
            options += " -cl-fp32-correctly-rounded-divide-sqrt";
        options += uses_warps && !is_portable ? opencl_sub_group_options(source, options) : "";
#ifdef CLPORT_BUILD_OPTIONS
        options += " " CLPORT_BUILD_OPTIONS;
#endif
        // Intel's CPU driver vectorises best from get_global_id. This holds for launches without a global offset.
        const bool is_intel_cpu = opencl_query<cl_device_type>(device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU &&
                                  opencl_label(device).find("(Intel(R) OpenCL") != std::string::npos;
        const char *indices =
            is_intel_cpu ? "#define get_local_id(d) (get_global_id(d) - get_group_id(d) * get_local_size(d))\n#line 1\n"
                         : "";
        built = opencl_create_program(name, indices + preface + source, options);
        if (clBuildProgram(built, 1, &device, options.c_str(), NULL, NULL) != CL_SUCCESS) {
            size_t bytes = 0;
            clGetProgramBuildInfo(built, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
            std::string log(bytes, ' ');
            clGetProgramBuildInfo(built, device, CL_PROGRAM_BUILD_LOG, bytes, &log[0], NULL);
            fprintf(stderr, "The driver of %s cannot build %s:\n%s\n", opencl_label(device).c_str(), name, log.c_str());
            exit(EXIT_FAILURE);
        }
        return built;
    }

    static cl_mem buffer_for(const void *twin)
    {
        std::lock_guard<std::recursive_mutex> guard(known().lock);
        auto found = known().variables.find(twin);
        opencl_require(found == known().variables.end() ? CL_INVALID_VALUE : CL_SUCCESS, "find a device variable");
        auto &[value, buffer] = found->second;
        if (!buffer)
            buffer = clCreateBuffer(opencl_context(), CL_MEM_COPY_HOST_PTR, value.size(), &value[0], NULL);
        return buffer;
    }
};
#define OPENCL_PROGRAM()                                                                                               \
    static void opencl_describe(opencl_program &);                                                                     \
    __attribute__((constructor(200))) static void opencl_register()                                                    \
    {                                                                                                                  \
        opencl_describe(*new opencl_program{clport_source_name, clport_source});                                       \
    }                                                                                                                  \
    static void opencl_describe(opencl_program &program)

// The buffer of a device variable, which the host knows by a twin that holds its first value.
template <class T> cl_mem opencl_variable(const T &twin) { return opencl_program::buffer_for((const void *)&twin); }

// Waits for all work, and lets the device variables start afresh.
inline cl_int opencl_reset()
{
    cl_int status = opencl_finish_all();
    for (auto &[twin, variable] : opencl_program::known().variables) {
        if (variable.buffer)
            clReleaseMemObject(variable.buffer);
        variable.buffer = NULL;
    }
    return status;
}

// The kernel that a host function stands for. Each thread has its own, since it holds the arguments.
template <class F> cl_kernel opencl_kernel(F *function, const opencl_launch &launch)
{
    // NVIDIA's compiler leaves enough registers for more than 256 threads only if it is told the size.
    const opencl_size size = launch.group_size;
    const unsigned long threads = 1ul * size.x * size.y * size.z;
    const bool is_told = threads > 256 && threads <= 1024 && size.z <= 64 && opencl_is_nvidia();
    static thread_local auto &made = *new std::map<std::pair<F *, unsigned long>, cl_kernel>;
    cl_kernel &kernel = made[{function, is_told ? threads << 32 | size.y << 16 | size.x : 0}];
    if (!kernel) {
        char preface[128] = "\n";
        if (is_told)
            snprintf(preface, sizeof preface,
                     "#define __kernel kernel __attribute__((reqd_work_group_size(%u, %u, %u)))\n", size.x, size.y,
                     size.z);
        opencl_program::Known &known = opencl_program::known();
        std::lock_guard<std::recursive_mutex> guard(known.lock);
        auto found = known.kernels.find((const void *)function);
        opencl_require(found == known.kernels.end() ? CL_INVALID_KERNEL_NAME : CL_SUCCESS,
                       "run a kernel that was not translated");
        cl_int status;
        kernel = clCreateKernel(found->second.program->build(preface), found->second.name, &status);
        opencl_require(status, (std::string("find the kernel ") + found->second.name).c_str());
    }
    return kernel;
}

// Sets that kernel's last arguments, and runs it.
template <class F> void opencl_enqueue(F *function, const opencl_launch &launch)
{
    cl_kernel kernel = opencl_kernel(function, launch);
    const opencl_program::Kernel &facts = opencl_program::known().kernels.at((const void *)function);
    cl_uint index = 0;
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof index, &index, NULL);
    index -= facts.more.size();
    for (const char *variable : facts.more) {
        if (variable) {
            cl_mem buffer = opencl_program::buffer_for(facts.program->variables.at(variable));
            clSetKernelArg(kernel, index++, sizeof buffer, &buffer);
        } else {
            clSetKernelArg(kernel, index++, launch.local_bytes ? (launch.local_bytes + 15) / 16 * 16 : 16, NULL);
        }
    }
    // A driver that is still at work crashes as the program ends, and takes itself apart before atexit would run.
    static thread_local struct Ending {
        ~Ending() { opencl_finish_all(); }
    } ending;
    const size_t local[] = {launch.group_size.x, launch.group_size.y, launch.group_size.z};
    const size_t global[] = {local[0] * launch.groups.x, local[1] * launch.groups.y, local[2] * launch.groups.z};
    // The limits are those that the program was written for.
    cl_int status = CL_INVALID_WORK_GROUP_SIZE;
    if (global[0] && global[1] && global[2] && local[0] * local[1] * local[2] <= 1024 && local[2] <= 64 &&
        launch.groups.y <= 65535 && launch.groups.z <= 65535)
        status = clEnqueueNDRangeKernel(opencl_queue(launch.queue), kernel, 3, NULL, global, local, 0, NULL, NULL);
    if (status != CL_SUCCESS) {
        fprintf(stderr, "The kernel %s did not run: %s\n", facts.name, opencl_error_string(status));
        opencl_note(status);
    }
}

// The kernels were made for this value of a macro, and would not follow a change of it.
constexpr bool opencl_same_text(const char *one, const char *other)
{
    return *one == ' '     ? opencl_same_text(one + 1, other)
           : *other == ' ' ? opencl_same_text(one, other + 1)
                           : *one == *other && (!*one || opencl_same_text(one + 1, other + 1));
}
#define CLPORT_TEXT_(...) #__VA_ARGS__
#define CLPORT_TEXT(...) CLPORT_TEXT_(__VA_ARGS__)
#define CLPORT_FIXED(name, ...)                                                                                        \
    static_assert(opencl_same_text(CLPORT_TEXT(name), CLPORT_TEXT(__VA_ARGS__)),                                       \
                  "the kernels were translated with " #name "=" #__VA_ARGS__                                           \
                  ": translate again with the new value, or with --variant to have both")
#define CLPORT_UNDEFINED(name)                                                                                         \
    static_assert(opencl_same_text(CLPORT_TEXT(name), #name),                                                          \
                  "the kernels were translated without " #name ": translate again with -D" #name                       \
                  ", or with --variant to have both")

// The end of the set-up.
#endif
