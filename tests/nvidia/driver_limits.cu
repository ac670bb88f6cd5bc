// Times things in CUDA and in hand-written OpenCL, in turns, to show what the driver costs without clport: launching an
// empty kernel with an integer, with a wait after each, with six buffers and with 4 KB of arguments; raising one base
// to many powers; `tanh` of small and large values in one warp; and summing constant memory.
//
//     nvcc -O2 -arch=native driver_limits.cu -lOpenCL -o driver_limits && ./driver_limits [BLOCKS]
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

const int LAUNCHES = 1000, ROUNDS = 21, TERMS = 512, THREADS = 256, TABLE = 1024;

__constant__ int table[TABLE];

struct Large {
    int values[1000];
};

__global__ void nothing(int) {}
__global__ void large(Large) {}
__global__ void buffers(float *, float *, float *, float *, float *, float *) {}

__global__ void powers(float *out, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += powf(0.5f + threadIdx.x * 1e-3f, i);
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void tangents(float *out, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += tanhf(threadIdx.x % 2 + i * 1e-3f);
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void columns(int *out)
{
    int sum = 0;
    for (int column = 0; column < 4; column++)
        for (int at = column; at < TABLE; at += 4)
            sum += table[at];
    if (sum)
        *out = sum;
}

const char *SOURCE = R"(
__kernel void nothing(int unused) {}

typedef struct { int values[1000]; } Large;
__kernel void large(Large unused) {}

typedef __global float *Buffer;
__kernel void buffers(Buffer a, Buffer b, Buffer c, Buffer d, Buffer e, Buffer f) {}

__kernel void powers(__global float *out, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += pow(0.5f + (uint)get_local_id(0) * 1e-3f, (float)i);
    out[get_global_id(0)] = sum;
}

__kernel void tangents(__global float *out, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += tanh((uint)get_local_id(0) % 2 + i * 1e-3f);
    out[get_global_id(0)] = sum;
}

__kernel void columns(__global int *out, __constant int *table)
{
    int sum = 0;
    for (int column = 0; column < 4; column++)
        for (int at = column; at < 1024; at += 4)
            sum += table[at];
    if (sum)
        *out = sum;
})";

template <class Work, class Wait> double mean_microseconds(int repeats, Work work, Wait wait)
{
    // The device takes a while to turn from the other side's context.
    work();
    wait();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; i++)
        work();
    wait();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / repeats;
}

static double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s failed\n", what);
        exit(1);
    }
}

// The first GPU, or else any device.
static cl_device_id opencl_device()
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_device_id device = nullptr;
    clGetPlatformIDs(8, platforms, &count);
    for (const cl_device_type type : {cl_device_type(CL_DEVICE_TYPE_GPU), cl_device_type(CL_DEVICE_TYPE_ALL)})
        for (cl_uint i = 0; i < std::min(count, 8u); i++)
            if (clGetDeviceIDs(platforms[i], type, 1, &device, nullptr) == CL_SUCCESS)
                return device;
    require(false, "finding a device");
    return device;
}

int main(int argc, char **argv)
{
    const unsigned blocks = argc > 1 ? atoi(argv[1]) : 4096;
    const size_t local = THREADS, global = local * blocks;

    const cl_device_id device = opencl_device();
    char name[256] = "";
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, nullptr);
    const cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    const cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    const cl_program program = clCreateProgramWithSource(context, 1, &SOURCE, nullptr, nullptr);
    require(clBuildProgram(program, 1, &device, "", nullptr, nullptr) == CL_SUCCESS, "building");
    const cl_mem results = clCreateBuffer(context, CL_MEM_READ_WRITE, global * sizeof(float), nullptr, nullptr);
    const auto enqueue = [&](cl_kernel kernel, size_t items) {
        require(!clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &local, 0, nullptr, nullptr), "a launch");
    };
    float *out;
    cudaMalloc(&out, global * sizeof(float));
    printf("%s, in microseconds, by hand in OpenCL and in CUDA\n", name);

    const auto kernel_with = [&](const char *kernel_name, auto... arguments) {
        const cl_kernel kernel = clCreateKernel(program, kernel_name, nullptr);
        cl_uint index = 0;
        (clSetKernelArg(kernel, index++, sizeof arguments, &arguments), ...);
        return kernel;
    };
    const auto compare = [&](const char *label, int repeats, auto in_opencl, auto in_cuda) {
        std::vector<double> opencl, cuda;
        for (int round = 0; round < ROUNDS; round++) {
            opencl.push_back(mean_microseconds(repeats, in_opencl, [&] { clFinish(queue); }));
            cuda.push_back(mean_microseconds(repeats, in_cuda, cudaDeviceSynchronize));
        }
        printf("%s %.2f %.2f\n", label, median(opencl), median(cuda));
    };

    int count = 0;
    const cl_kernel empty = kernel_with("nothing", count);
    const auto launch_in_opencl = [&] {
        clSetKernelArg(empty, 0, sizeof count, &++count);
        enqueue(empty, local);
    };
    const auto launch_in_cuda = [&] { nothing<<<1, THREADS>>>(++count); };
    compare("launch", LAUNCHES, launch_in_opencl, launch_in_cuda);
    compare(
        "wait", LAUNCHES / 10, [&] { launch_in_opencl(), clFinish(queue); },
        [&] { launch_in_cuda(), cudaDeviceSynchronize(); });

    const cl_kernel six = kernel_with("buffers", results, results, results, results, results, results);
    compare(
        "buffers", LAUNCHES, [&] { enqueue(six, local); },
        [&] { buffers<<<1, THREADS>>>(out, out, out, out, out, out); });

    // OpenCL promises to take only 1 KB.
    size_t most_bytes = 0;
    clGetDeviceInfo(device, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof most_bytes, &most_bytes, nullptr);
    if (const Large values = {}; sizeof values <= most_bytes) {
        const cl_kernel kernel = kernel_with("large", values);
        compare("large", LAUNCHES, [&] { enqueue(kernel, local); }, [&] { large<<<1, THREADS>>>(values); });
    }

    const auto compare_sums = [&](const char *label, void (*in_cuda)(float *, int)) {
        const cl_kernel kernel = kernel_with(label, results, TERMS);
        compare(label, 1, [&] { enqueue(kernel, global); }, [&] { in_cuda<<<blocks, THREADS>>>(out, TERMS); });
        float first[2] = {};
        cudaMemcpy(first, out, sizeof(float), cudaMemcpyDeviceToHost);
        clEnqueueReadBuffer(queue, results, CL_TRUE, 0, sizeof(float), first + 1, 0, nullptr, nullptr);
        require(first[0] > 1 && std::abs(first[1] / first[0] - 1) < 1e-4, "comparing the results");
    };
    compare_sums("powers", powers);
    compare_sums("tangents", tangents);

    // The table holds zeros, on which no time depends.
    std::vector<int> zeros(TABLE);
    const cl_mem constants = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof table, zeros.data(), nullptr);
    const cl_kernel column = kernel_with("columns", results, constants);
    compare("columns", 1, [&] { enqueue(column, global); }, [&] { columns<<<blocks, THREADS>>>((int *)out); });
    return 0;
}
