// Transforms through VkFFT, which is one header.
#include <cstdio>

#include "c_random.h"
#include "fft.h"

#if __has_include(<vkFFT.h>)
#define VKFFT_BACKEND 3
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wformat-overflow"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
// It only writes the text of kernels, and takes a minute to optimise.
#pragma GCC push_options
#pragma GCC optimize("O0")
#endif
#include <vkFFT.h>
#ifndef __clang__
#pragma GCC pop_options
#endif
#pragma GCC diagnostic pop

namespace clport::fft
{
namespace
{

void check_vkfft(VkFFTResult result, cufftResult failure)
{
    if (result == VKFFT_SUCCESS)
        return;
    fprintf(stderr, "clport: VkFFT failed with status %d, which vkFFT.h explains.\n", int(result));
    throw failure;
}

// VkFFT keeps pointers to the members.
class VkfftTransform : public Transform
{
public:
    VkfftTransform(const Shape &shape, Storage storage, cl_context context, cl_device_id device)
        : context_(context), device_(device), bytes_(shape.bytes()), real_bytes_(bytes_ / 2),
          are_apart_(storage == Storage::RealApart)
    {
        clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform_, &platform_, nullptr);
        VkFFTConfiguration settings{};
        for (const long size : shape.sizes) {
            if (size > 1)
                settings.size[settings.FFTdim++] = size;
        }
        settings.numberBatches = shape.batch;
        settings.doublePrecision = shape.is_double;
        if (storage != Storage::Complex) {
            bytes_ = bytes_ / shape.sizes[0] * (shape.sizes[0] / 2 + 1);
            settings.performR2C = 1;
            // Two rows that share a transform would share their rounding errors and their NaNs.
            settings.disableMergeSequencesR2C = 1;
        }
        if (are_apart_) {
            settings.isInputFormatted = settings.inverseReturnToInputBuffer = 1;
            settings.inputBufferSize = &real_bytes_;
            for (uint64_t i = 0, stride = 1; i < 3; i++)
                settings.inputBufferStride[i] = stride *= i < settings.FFTdim ? settings.size[i] : 1;
        }
        // Otherwise it takes sines from native_sin, whose accuracy is the driver's choice.
        settings.useLUT = 1;
        settings.platform = &platform_;
        settings.context = &context_;
        settings.device = &device_;
        settings.bufferSize = &bytes_;
        const runtime::DriverRandom random;
        check_vkfft(initializeVkFFT(&application_, settings), CUFFT_SETUP_FAILED);
    }

    ~VkfftTransform() override { deleteVkFFT(&application_); }

    void run(cl_command_queue queue, cl_mem buffer, cl_mem reals, int direction) override
    {
        // It takes a buffer to have changed only if its handle is kept in another place.
        turn_ = 1 - turn_;
        buffers_[turn_] = buffer;
        reals_[turn_] = reals;
        VkFFTLaunchParams launch{};
        launch.commandQueue = &queue;
        launch.buffer = &buffers_[turn_];
        launch.inputBuffer = are_apart_ ? &reals_[turn_] : nullptr;
        check_vkfft(VkFFTAppend(&application_, direction, &launch), CUFFT_EXEC_FAILED);
    }

private:
    cl_platform_id platform_ = nullptr;
    cl_context context_;
    cl_device_id device_;
    uint64_t bytes_, real_bytes_;
    bool are_apart_;
    cl_mem buffers_[2] = {}, reals_[2] = {};
    int turn_ = 0;
    VkFFTApplication application_{};
};

} // namespace

std::unique_ptr<Transform> make_transform(const Shape &shape, Storage storage, cl_context context, cl_device_id device)
{
    return std::make_unique<VkfftTransform>(shape, storage, context, device);
}

} // namespace clport::fft

#else

std::unique_ptr<clport::fft::Transform> clport::fft::make_transform(const Shape &, Storage, cl_context, cl_device_id)
{
    fputs("clport: cuFFT needs VkFFT, and vkFFT.h was missing when clport's runtime was built.\n"
          "  Install it, as libvkfft-dev on Debian and Ubuntu, and build again.\n",
          stderr);
    throw CUFFT_SETUP_FAILED;
}

#endif
