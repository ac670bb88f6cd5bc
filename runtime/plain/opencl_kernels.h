// Builds a plain port's programs and launches their kernels. A port gets these paragraphs inside its opencl_host.h.
#pragma once
#include "opencl_host.h"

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

// Builds a program. Some compilers seed rand() and draw from it, so they are lent another state than the program's.
inline cl_int opencl_build(cl_program program, const std::string &options)
{
    const cl_device_id device = opencl_device();
    int lent[8];
    char *own = initstate((unsigned)clock() ^ (unsigned)(size_t)lent, (char *)lent, sizeof lent);
    const cl_int status = clBuildProgram(program, 1, &device, options.c_str(), NULL, NULL);
    setstate(own);
    return status;
}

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
        cl_int passed = opencl_build(program, options + more) == CL_SUCCESS;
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

// Whether the driver is Intel's for CPUs.
inline bool opencl_is_intel_cpu()
{
    static const bool is_it = opencl_query<cl_device_type>(opencl_device(), CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU &&
                              opencl_label(opencl_device()).find("(Intel(R) OpenCL") != std::string::npos;
    return is_it;
}

// PoCL's usual way of running a work-group miscompiles some kernels whose barriers stand in branches.
inline void opencl_guard_barriers(const char *name, const char *source)
{
    char version[256] = "";
    clGetDeviceInfo(opencl_device(), CL_DRIVER_VERSION, sizeof version, version, NULL);
    if (!strstr(opencl_label(opencl_device()).c_str(), "(Portable Computing Language") || !strstr(source, "barrier("))
        return;
    if (atoi(version) >= 7)
        setenv("POCL_WORK_GROUP_METHOD", "cbs", 0);
    else if (strstr(source, "clport_nested_barriers();"))
        fprintf(stderr,
                "warning: %s has barriers in nested branches, which PoCL before version 7 sometimes miscompiles.\n"
                "  Compare the results with those of a newer PoCL, or of another device.\n",
                name);
}

// Intel's CPU driver vectorises CUDA's usual index well only if it is a global id that fits an int. So its last term is
// spelled through that, and the compiler cancels the rest. This holds for up to 2^31 items along x, without a global
// offset.
inline std::string opencl_with_global_ids(std::string source)
{
    for (const std::string axis : {"(2)", "(1)", "(0)"}) {
        const std::string bound = axis == "(0)" ? "__builtin_assume(get_global_id(0) < 0x80000000), " : "";
        const std::string local = "get_local_id" + axis, group = "get_group_id" + axis, size = "get_local_size" + axis;
        for (size_t at = 1; (at = source.find(local, at)) != source.npos; at++) {
            const size_t start = source.find_last_of(";,{}", at) + 1;
            const std::string sum = source.substr(start, source.find_first_of(";,{}", at) - start);
            const bool starts_word = !isalnum((unsigned char)source[at - 1]) && source[at - 1] != '_';
            if (starts_word && sum.find(group) != sum.npos && sum.find(size) != sum.npos)
                source.replace(at, local.size(),
                               "(" + bound + "get_global_id" + axis + " - " + group + " * " + size + ")");
        }
    }
    return source;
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
        Kernel &read_only(const char *variable) { return global(variable); }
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
    // By the text that they have in front, and by whether they are for over 2^31 items along x.
    std::map<std::pair<std::string, bool>, cl_program> builds{};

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

    // Programs time their first launch, so a port's only file of kernels is built ahead. NVIDIA's driver gets a build
    // for each large size of group, and those are not known yet.
    static void build_ahead()
    {
        std::lock_guard<std::recursive_mutex> guard(known().lock);
        opencl_program *only = NULL;
        for (auto &[function, kernel] : known().kernels) {
            if (only && only != kernel.program)
                return;
            only = kernel.program;
        }
        if (only && only->suits_device() && !opencl_is_nvidia())
            only->build("\n", false);
    }

    bool suits_device() const
    {
        return !has_doubles || opencl_query<cl_device_fp_config>(opencl_device(), CL_DEVICE_DOUBLE_FP_CONFIG);
    }

    cl_program build(const std::string &preface, bool is_wide)
    {
        // First, since making the context may build this very program.
        opencl_context();
        cl_program &built = builds[{preface, is_wide}];
        if (built)
            return built;
        cl_device_id device = opencl_device();
        if (!suits_device()) {
            fprintf(stderr, "%s needs double precision, which %s lacks.\n", name, opencl_label(device).c_str());
            exit(EXIT_FAILURE);
        }
        opencl_guard_barriers(name, source);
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
        const std::string text = opencl_is_intel_cpu() && !is_wide ? opencl_with_global_ids(source) : source;
        built = opencl_create_program(name, preface + text, options);
        if (opencl_build(built, options) != CL_SUCCESS) {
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
        opencl_after_start = opencl_program::build_ahead;                                                              \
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
    const bool is_wide = 1ul * launch.groups.x * size.x > 0x80000000 && opencl_is_intel_cpu();
    static thread_local auto &made = *new std::map<std::pair<F *, unsigned long>, cl_kernel>;
    cl_kernel &kernel = made[{function, is_told ? threads << 32 | size.y << 16 | size.x : is_wide}];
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
        kernel = clCreateKernel(found->second.program->build(preface, is_wide), found->second.name, &status);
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
