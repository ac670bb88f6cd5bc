// Times two things in CUDA and in hand-written OpenCL, to show what the driver costs without clport: launching an
// empty kernel, and raising one base to many powers.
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

const int LAUNCHES = 1000, ROUNDS = 21, POWERS = 512, THREADS = 256;

__global__ void nothing(int) {}

__global__ void powers(float *out, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += powf(0.5f + threadIdx.x * 1e-3f, i);
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

const char *SOURCE = R"(
__kernel void nothing(int unused) {}

__kernel void powers(__global float *out, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += pow(0.5f + (uint)get_local_id(0) * 1e-3f, (float)i);
    out[get_global_id(0)] = sum;
})";

template <class Work> double median_microseconds(Work work)
{
    std::vector<double> times;
    for (int round = 0; round < ROUNDS; round++) {
        const auto start = std::chrono::steady_clock::now();
        work();
        times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[ROUNDS / 2];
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

    const cl_kernel empty = clCreateKernel(program, "nothing", nullptr);
    const double opencl_launches = median_microseconds([&] {
        for (int i = 0; i < LAUNCHES; i++) {
            clSetKernelArg(empty, 0, sizeof i, &i);
            enqueue(empty, local);
        }
        clFinish(queue);
    });
    const double cuda_launches = median_microseconds([&] {
        for (int i = 0; i < LAUNCHES; i++)
            nothing<<<1, THREADS>>>(i);
        cudaDeviceSynchronize();
    });
    printf("launch %.2f %.2f\n", opencl_launches / LAUNCHES, cuda_launches / LAUNCHES);

    const cl_kernel kernel = clCreateKernel(program, "powers", nullptr);
    clSetKernelArg(kernel, 0, sizeof results, &results);
    clSetKernelArg(kernel, 1, sizeof POWERS, &POWERS);
    const double opencl_powers = median_microseconds([&] {
        enqueue(kernel, global);
        clFinish(queue);
    });
    const double cuda_powers = median_microseconds([&] {
        powers<<<blocks, THREADS>>>(out, POWERS);
        cudaDeviceSynchronize();
    });
    float first[2] = {};
    cudaMemcpy(first, out, sizeof(float), cudaMemcpyDeviceToHost);
    clEnqueueReadBuffer(queue, results, CL_TRUE, 0, sizeof(float), first + 1, 0, nullptr, nullptr);
    require(first[0] > 1 && std::abs(first[0] - first[1]) < 1e-4, "comparing the results");
    printf("powers %.0f %.0f\n", opencl_powers, cuda_powers);
    return 0;
}
