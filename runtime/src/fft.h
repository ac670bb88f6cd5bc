// What cuFFT's plans ask of VkFFT. The files of cuFFT use only the runtime's public calls, so that a program that
// makes no transform does not link them.
#ifndef CLPORT_FFT_H
#define CLPORT_FFT_H

#include <array>
#include <memory>

#include "clport/buffers.h"
#include "cufft.h"

namespace clport::fft
{

struct Shape {
    // From the one whose neighbours are adjacent. Those beyond the rank are 1.
    std::array<long, 3> sizes;
    long batch;
    bool is_double;

    long count() const { return sizes[0] * sizes[1] * sizes[2] * batch; }
    size_t bytes() const { return count() * (is_double ? 16 : 8); }
};

// Transforms packed complex numbers in place. Its failures are thrown as a cufftResult.
class Transform
{
public:
    virtual ~Transform() = default;
    virtual void run(cl_command_queue queue, cl_mem buffer, int direction) = 0;
};

std::unique_ptr<Transform> make_transform(const Shape &shape, cl_context context, cl_device_id device);

} // namespace clport::fft

#endif
