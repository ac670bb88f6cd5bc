// cuFFT's plans. Data in the basic layout at the start of an allocation is transformed where the result belongs. All
// other data goes through a packed complex array of the plan's.
#include <atomic>
#include <cstdio>
#include <optional>
#include <string>

#include "c_random.h"
#include "fft.h"
#include "handles.h"

namespace clport::fft
{
namespace
{

#define CLPORT_KERNELS(name, ...) const char name[] = #__VA_ARGS__;
#include "fft_kernels.cl"
#undef CLPORT_KERNELS

// These numbers are the kernels' too.
enum class Form { Complex, Real, Half };

// The distances along the three sizes and the batch, in elements.
using Strides = std::array<long, 4>;

void insist(bool condition, cufftResult failure)
{
    if (!condition)
        throw failure;
}

struct Side {
    Form form;
    // Absent for cuFFT's basic layout.
    std::optional<Strides> given;

    long width(const Shape &shape) const { return form == Form::Half ? shape.sizes[0] / 2 + 1 : shape.sizes[0]; }
    size_t element_bytes(const Shape &shape) const { return (shape.is_double ? 8 : 4) * (form == Form::Real ? 1 : 2); }

    // In place, a row of reals has the room of its spectrum.
    Strides strides(const Shape &shape, bool in_place) const
    {
        const long row = form == Form::Real && in_place ? 2 * (shape.sizes[0] / 2 + 1) : width(shape);
        return given.value_or(Strides{1, row, row * shape.sizes[1], row * shape.sizes[1] * shape.sizes[2]});
    }

    bool is_basic(const Shape &shape, bool in_place) const
    {
        const Strides own = strides(shape, in_place), basic = Side{form, {}}.strides(shape, in_place);
        for (int i = 0; i < 4; i++) {
            if (own[i] != basic[i] && (i < 3 ? shape.sizes[i] : shape.batch) > 1)
                return false;
        }
        return form == Form::Complex || shape.suits_reals();
    }
};

struct Plan {
    cudaStream_t stream = nullptr;
    std::optional<cufftType> type;
    Shape shape{};
    Side in{}, out{};
    cl_context context = nullptr;
    cl_device_id device = nullptr;
    std::map<Storage, std::unique_ptr<Transform>> transforms;
    cl_mem packed = nullptr;
    cl_program program = nullptr;

    // Null if each transform is of one number.
    Transform *transform(Storage storage)
    {
        std::unique_ptr<Transform> &made = transforms[storage];
        if (!made && shape.count() > shape.batch)
            made = make_transform(shape, storage, context, device);
        return made.get();
    }

    Storage storage(bool in_place) const
    {
        return in.form == Form::Complex ? Storage::Complex : in_place ? Storage::RealInPlace : Storage::RealApart;
    }
    bool is_basic(bool in_place) const { return in.is_basic(shape, in_place) && out.is_basic(shape, in_place); }

    ~Plan()
    {
        if (packed)
            clReleaseMemObject(packed);
        if (program)
            clReleaseProgram(program);
    }
};

using Plans = Handles<cufftHandle, Plan>;
std::atomic<cufftHandle> last_handle;

template <class Body> cufftResult with_plan(cufftHandle handle, Body body)
{
    const std::shared_ptr<Plan> plan = Plans::all().find(handle);
    try {
        insist(plan != nullptr, CUFFT_INVALID_PLAN);
        body(*plan);
        return CUFFT_SUCCESS;
    } catch (cufftResult failure) {
        return failure;
    }
}

Side side_of(Form form, int rank, const int *sizes, long stride, long distance)
{
    if (!sizes)
        return {form, {}};
    insist(stride > 0 && distance >= 0, CUFFT_INVALID_VALUE);
    Strides strides{stride, 0, 0, distance};
    for (int i = 1; i < rank; i++) {
        insist(sizes[rank - i] > 0, CUFFT_INVALID_SIZE);
        strides[i] = strides[i - 1] * sizes[rank - i];
    }
    return {form, strides};
}

// A program's array as a buffer, and an offset in bytes.
std::pair<cl_mem, size_t> locate(const Plan &plan, const Side &side, const Strides &strides, void *data,
                                 cl_command_queue queue)
{
    const Shape &shape = plan.shape;
    const long last = (side.width(shape) - 1) * strides[0] + (shape.sizes[1] - 1) * strides[1] +
                      (shape.sizes[2] - 1) * strides[2] + (shape.batch - 1) * strides[3];
    std::pair<cl_mem, size_t> place;
    insist(clport_find_buffer(data, (last + 1) * side.element_bytes(shape), queue, &place.first, &place.second) ==
               cudaSuccess,
           CUFFT_EXEC_FAILED);
    insist(place.second % side.element_bytes(shape) == 0, CUFFT_INVALID_VALUE);
    return place;
}

void move_data(Plan &plan, const char *name, const Side &side, const Strides &strides, std::pair<cl_mem, size_t> place,
               cl_command_queue queue)
{
    const Shape &shape = plan.shape;
    if (!plan.packed)
        plan.packed = clCreateBuffer(plan.context, CL_MEM_READ_WRITE, shape.bytes(), nullptr, nullptr);
    insist(plan.packed, CUFFT_ALLOC_FAILED);
    if (!plan.program) {
        const std::string real = shape.is_double ? "double" : "float";
        const std::string source = "typedef " + real + " R; typedef " + real + "2 R2;\n" + LAYOUT_KERNELS;
        const char *text = source.c_str();
        plan.program = clCreateProgramWithSource(plan.context, 1, &text, nullptr, nullptr);
        const runtime::DriverRandom random;
        clBuildProgram(plan.program, 1, &plan.device, "", nullptr, nullptr);
    }
    const cl_kernel kernel = clCreateKernel(plan.program, name, nullptr);
    insist(kernel, CUFFT_INTERNAL_ERROR);
    const Strides sizes{shape.sizes[0], shape.sizes[1], shape.sizes[2], shape.batch};
    cl_uint next = 0;
    const auto set = [&](const auto &...all) { (clSetKernelArg(kernel, next++, sizeof all, &all), ...); };
    set(plan.packed, place.first, place.second / side.element_bytes(shape), sizes, strides, side.form);
    const size_t items = (shape.count() + 255) / 256 * 256;
    const cl_int status = clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
    clReleaseKernel(kernel);
    insist(status == CL_SUCCESS, CUFFT_EXEC_FAILED);
}

cufftResult execute(cufftHandle handle, cufftType type, void *in, void *out, int direction)
{
    return with_plan(handle, [&](Plan &plan) {
        insist(plan.type.has_value(), CUFFT_INVALID_PLAN);
        insist(plan.type == type, CUFFT_INVALID_TYPE);
        insist(in && out && (direction == CUFFT_FORWARD || direction == CUFFT_INVERSE), CUFFT_INVALID_VALUE);
        cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
        cudaStreamIsCapturing(plan.stream, &capture);
        if (capture != cudaStreamCaptureStatusNone)
            fputs("clport: cuFFT's calls cannot be captured in a graph.\n  Call them between the launches of graphs.\n",
                  stderr);
        const cl_command_queue queue = clport_stream_queue(plan.stream);
        insist(queue, CUFFT_EXEC_FAILED);

        const Strides from_strides = plan.in.strides(plan.shape, in == out),
                      to_strides = plan.out.strides(plan.shape, in == out);
        const auto from = locate(plan, plan.in, from_strides, in, queue),
                   to = locate(plan, plan.out, to_strides, out, queue);
        const bool is_complex = plan.in.form == Form::Complex;
        const bool is_direct = plan.is_basic(in == out) && to.second == 0 && (is_complex || from.second == 0) &&
                               (in == out || from.first != to.first);
        Transform *transform = plan.transform(is_direct ? plan.storage(in == out) : Storage::Complex);
        if (!is_direct)
            move_data(plan, "pack", plan.in, from_strides, from, queue);
        else if (in != out && is_complex)
            insist(cudaMemcpyAsync(out, in, plan.shape.bytes(), cudaMemcpyDeviceToDevice, plan.stream) == cudaSuccess,
                   CUFFT_EXEC_FAILED);
        const auto [spectrum, reals] =
            plan.out.form == Form::Real ? std::pair(from.first, to.first) : std::pair(to.first, from.first);
        if (transform)
            transform->run(queue, is_direct ? spectrum : plan.packed, reals, direction);
        if (!is_direct)
            move_data(plan, "unpack", plan.out, to_strides, to, queue);
        insist(clport_status(CL_SUCCESS) == cudaSuccess, CUFFT_EXEC_FAILED);
    });
}

template <class Make> cufftResult new_plan(cufftHandle *plan, Make make)
{
    cufftResult result = cufftCreate(plan);
    if (result == CUFFT_SUCCESS && (result = make(*plan)) != CUFFT_SUCCESS)
        cufftDestroy(*plan);
    return result;
}

} // namespace
} // namespace clport::fft

cufftResult cufftGetVersion(int *version)
{
    if (!version)
        return CUFFT_INVALID_VALUE;
    *version = CUFFT_VERSION;
    return CUFFT_SUCCESS;
}

cufftResult cufftCreate(cufftHandle *plan)
{
    if (!plan)
        return CUFFT_INVALID_VALUE;
    *plan = clport::fft::Plans::all().add(++clport::fft::last_handle, std::make_shared<clport::fft::Plan>());
    return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle plan)
{
    return clport::fft::Plans::all().remove(plan) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream)
{
    return clport::fft::with_plan(plan, [&](clport::fft::Plan &it) { it.stream = stream; });
}

cufftResult cufftMakePlanMany(cufftHandle handle, int rank, int *n, int *in_sizes, int in_stride, int in_distance,
                              int *out_sizes, int out_stride, int out_distance, cufftType type, int batch,
                              size_t *work_bytes)
{
    namespace fft = clport::fft;
    using fft::Form;
    return fft::with_plan(handle, [&](fft::Plan &plan) {
        const bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z, to_real = type == CUFFT_C2R || type == CUFFT_Z2D;
        fft::insist(!plan.type, CUFFT_INVALID_PLAN);
        fft::insist(from_real || to_real || type == CUFFT_C2C || type == CUFFT_Z2Z, CUFFT_INVALID_TYPE);
        fft::insist(n && rank >= 1 && rank <= 3, CUFFT_INVALID_VALUE);
        fft::insist(batch > 0, CUFFT_INVALID_SIZE);
        plan.shape = {{1, 1, 1}, batch, type >= CUFFT_Z2Z};
        double count = batch;
        for (int i = 0; i < rank; i++) {
            count *= plan.shape.sizes[i] = n[rank - 1 - i];
            // VkFFT's kernels count in 32 bits.
            fft::insist(count > 0 && count < 0x1p32, CUFFT_INVALID_SIZE);
        }
        const bool is_advanced = in_sizes && out_sizes;
        plan.in = fft::side_of(from_real ? Form::Real
                               : to_real ? Form::Half
                                         : Form::Complex,
                               rank, is_advanced ? in_sizes : nullptr, in_stride, in_distance);
        plan.out = fft::side_of(to_real     ? Form::Real
                                : from_real ? Form::Half
                                            : Form::Complex,
                                rank, is_advanced ? out_sizes : nullptr, out_stride, out_distance);

        const cl_command_queue queue = clport_stream_queue(plan.stream);
        fft::insist(queue && clport_status(CL_SUCCESS) == cudaSuccess, CUFFT_SETUP_FAILED);
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof plan.context, &plan.context, nullptr);
        clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof plan.device, &plan.device, nullptr);
        // The likeliest one is made now, so that its failure and its time show where programs expect them.
        plan.transforms.clear();
        plan.transform(plan.is_basic(false) ? plan.storage(false) : fft::Storage::Complex);
        plan.type = type;
        if (work_bytes)
            *work_bytes = 0;
    });
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t *work_bytes)
{
    return cufftMakePlanMany(plan, 1, &nx, nullptr, 0, 0, nullptr, 0, 0, type, batch, work_bytes);
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t *work_bytes)
{
    int n[] = {nx, ny};
    return cufftMakePlanMany(plan, 2, n, nullptr, 0, 0, nullptr, 0, 0, type, 1, work_bytes);
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t *work_bytes)
{
    int n[] = {nx, ny, nz};
    return cufftMakePlanMany(plan, 3, n, nullptr, 0, 0, nullptr, 0, 0, type, 1, work_bytes);
}

cufftResult cufftPlan1d(cufftHandle *plan, int nx, cufftType type, int batch)
{
    return clport::fft::new_plan(plan, [&](cufftHandle it) { return cufftMakePlan1d(it, nx, type, batch, nullptr); });
}

cufftResult cufftPlan2d(cufftHandle *plan, int nx, int ny, cufftType type)
{
    return clport::fft::new_plan(plan, [&](cufftHandle it) { return cufftMakePlan2d(it, nx, ny, type, nullptr); });
}

cufftResult cufftPlan3d(cufftHandle *plan, int nx, int ny, int nz, cufftType type)
{
    return clport::fft::new_plan(plan, [&](cufftHandle it) { return cufftMakePlan3d(it, nx, ny, nz, type, nullptr); });
}

cufftResult cufftPlanMany(cufftHandle *plan, int rank, int *n, int *in_sizes, int in_stride, int in_distance,
                          int *out_sizes, int out_stride, int out_distance, cufftType type, int batch)
{
    return clport::fft::new_plan(plan, [&](cufftHandle it) {
        return cufftMakePlanMany(it, rank, n, in_sizes, in_stride, in_distance, out_sizes, out_stride, out_distance,
                                 type, batch, nullptr);
    });
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *in, cufftComplex *out, int direction)
{
    return clport::fft::execute(plan, CUFFT_C2C, in, out, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal *in, cufftComplex *out)
{
    return clport::fft::execute(plan, CUFFT_R2C, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *in, cufftReal *out)
{
    return clport::fft::execute(plan, CUFFT_C2R, in, out, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleComplex *out, int direction)
{
    return clport::fft::execute(plan, CUFFT_Z2Z, in, out, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *in, cufftDoubleComplex *out)
{
    return clport::fft::execute(plan, CUFFT_D2Z, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleReal *out)
{
    return clport::fft::execute(plan, CUFFT_Z2D, in, out, CUFFT_INVERSE);
}
