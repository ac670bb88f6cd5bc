// The exceptions that report the runtime's errors.
#pragma once

#include <cuda_runtime.h>
#include <new>
#include <string>
#include <system_error>

namespace thrust
{
namespace system
{

using std::error_category;
using std::error_code;
using std::system_error;

inline const error_category &cuda_category()
{
    struct Category : error_category {
        const char *name() const noexcept override { return "cuda"; }
        std::string message(int code) const override
        {
            return std::string(cudaGetErrorName(cudaError_t(code))) + ": " + cudaGetErrorString(cudaError_t(code));
        }
    };
    static const Category category;
    return category;
}

} // namespace system

using system::cuda_category;
using system::error_category;
using system::error_code;
using system::system_error;

namespace detail
{

// An error that is thrown is no longer the runtime's last.
inline void check(cudaError_t status, const char *doing)
{
    if (status != cudaSuccess) {
        cudaGetLastError();
        throw system_error(status, cuda_category(), doing);
    }
}

inline void *allocate(size_t count, size_t size)
{
    void *memory = nullptr;
    if (count > ~size_t() / size || (count > 0 && cudaMalloc(&memory, count * size) != cudaSuccess)) {
        cudaGetLastError();
        throw std::bad_alloc();
    }
    return memory;
}

} // namespace detail
} // namespace thrust
