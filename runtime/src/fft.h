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

    // VkFFT transforms reals as they are only in rows that fit its fast path.
    bool suits_reals() const
    {
        for (long size : sizes) {
            for (const long prime : {2, 3, 5, 7}) {
                while (size % prime == 0)
                    size /= prime;
            }
            if (size > 1)
                return false;
        }
        return sizes[0] % 2 == 0 && sizes[0] >= 4 && sizes[0] <= 1024 && sizes[1] <= 2048 && sizes[2] <= 2048;
    }
};

// Packed complex numbers in place; reals in the rows of their half spectrum; or packed reals beside that.
enum class Storage { Complex, RealInPlace, RealApart };

// Its failures are thrown as a cufftResult.
class Transform
{
public:
    virtual ~Transform() = default;
    // `reals` counts only where they are apart. Their inverse transform overwrites `buffer`, as cuFFT's does.
    virtual void run(cl_command_queue queue, cl_mem buffer, cl_mem reals, int direction) = 0;
};

std::unique_ptr<Transform> make_transform(const Shape &shape, Storage storage, cl_context context, cl_device_id device);

} // namespace clport::fft

#endif
