// What cuBLAS's calls share: handles, scalars, and operands as OpenCL names them.
#ifndef CLPORT_BLAS_H
#define CLPORT_BLAS_H

#include <array>
#include <complex>
#include <functional>
#include <optional>

#include "context.h"

#include "cublas_api.h"

struct cublasContext {
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t math = CUBLAS_DEFAULT_MATH;
};

namespace clport::blas
{

using Scalar = std::complex<double>;

struct Type {
    char letter;
    size_t bytes;
    bool is_complex, is_double;
};

template <class T> constexpr Type type_of{};
template <> inline constexpr Type type_of<float>{'S', 4, false, false};
template <> inline constexpr Type type_of<double>{'D', 8, false, true};
template <> inline constexpr Type type_of<cuComplex>{'C', 8, true, false};
template <> inline constexpr Type type_of<cuDoubleComplex>{'Z', 16, true, true};

// A matrix or a vector, whose element (i, j) is at pointer[i * down + j * across].
struct Operand {
    const void *pointer = nullptr;
    long down = 0, across = 0;
    bool is_conjugated = false;
};

// An allocation's buffer, and an offset in elements.
struct Located {
    cl_mem buffer;
    size_t offset;
};

// One call of a handle. Its mistakes are thrown as a cublasStatus_t.
struct Call {
    cublasContext &handle;
    Type type;

    // These three follow the pointer mode.
    void fetch(void *to, const void *scalar, size_t bytes) const;
    Scalar read(const void *scalar, Type as) const;
    void answer(void *result, const void *value, size_t bytes) const;
    // Waits for the stream.
    void download(void *to, const void *from, size_t bytes) const;

    // Runs `body` with the runtime's lock and the stream's queue.
    void enqueue(const std::function<void(runtime::Context &, cl_command_queue)> &body) const;
    bool in_one_allocation(const void *first, const void *second) const;
    // Checks that all of an m by n operand is in one allocation, and lends that to the queue.
    Located locate(runtime::Context &context, cl_command_queue queue, const Operand &operand, long m, long n) const;
};

inline void demand(bool condition, cublasStatus_t status = CUBLAS_STATUS_INVALID_VALUE)
{
    if (!condition)
        throw status;
}

cublasStatus_t with_handle(cublasHandle_t handle, Type type, const std::function<void(const Call &)> &body);

// blas_elements.cpp. These numbers are the kernels' too.
enum class Combining { Copy, Sum, Product, AddProduct, Relu, Gelu };
enum class Reducing { Dot, Magnitudes, Norm, Greatest, Least };

struct Reduced {
    Scalar value;
    long place;
};

// out = a, alpha a + beta b, a b, out + alpha a b, or a function of a + b, element by element. A sum leaves out an
// operand that is null.
void combine(const Call &call, Combining how, long m, long n, Operand out, Scalar alpha, Operand a, Scalar beta = 0,
             Operand b = {});
// Multiplies each pair (x, y) by a matrix, given row by row. Without one it exchanges the two.
void mix(const Call &call, long n, Operand x, Operand y, std::optional<std::array<Scalar, 4>> matrix);
// Between reals and a narrower cudaDataType, whose elements have so many bytes.
void convert(const Call &call, int type, size_t bytes, bool widens, long m, long n, Operand narrow, Operand wide);
Reduced reduce(const Call &call, Reducing how, long n, Operand x, Operand y = {});

// blas_clblast.cpp. A function of CLBlast's C interface, named without its prefix and its type's letter.
void *clblast_function(const runtime::Device &device, Type type, const char *name);
void check_clblast(int status, const char *name);

} // namespace clport::blas

#endif
