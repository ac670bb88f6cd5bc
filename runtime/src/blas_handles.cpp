// cuBLAS's handles and copies, and the state of its old interface.
#include <atomic>
#include <cstring>

#include "blas.h"
#include "handles.h"

#include "cublas.h"

namespace clport::blas
{
namespace
{

using Contexts = Handles<cublasHandle_t, cublasContext>;

std::atomic<cublasHandle_t> old_handle;
std::atomic<cublasStatus_t> old_status;

template <class T> cublasStatus_t get_setting(cublasHandle_t handle, T cublasContext::*setting, T *value)
{
    return with_handle(handle, {}, [&](const Call &call) {
        demand(value);
        *value = call.handle.*setting;
    });
}

template <class T>
cublasStatus_t set_setting(cublasHandle_t handle, T cublasContext::*setting, T value, bool is_valid = true)
{
    return with_handle(handle, {}, [&](const Call &call) {
        demand(is_valid);
        call.handle.*setting = value;
    });
}

// Without a stream it waits.
cublasStatus_t copy_columns(int rows, int columns, size_t size, const void *from, int ld_from, void *to, int ld_to,
                            const cudaStream_t *stream)
{
    if (rows < 0 || columns < 0 || int(size) <= 0 || ld_from < std::max(rows, 1) || ld_to < std::max(rows, 1))
        return CUBLAS_STATUS_INVALID_VALUE;
    const bool is_packed = ld_from == rows && ld_to == rows;
    const size_t width = rows * size * (is_packed ? columns : 1), height = is_packed ? 1 : columns;
    const size_t pitch_to = is_packed ? width : ld_to * size, pitch_from = is_packed ? width : ld_from * size;
    if (width == 0 || height == 0)
        return CUBLAS_STATUS_SUCCESS;
    const cudaError_t error =
        stream ? cudaMemcpy2DAsync(to, pitch_to, from, pitch_from, width, height, cudaMemcpyDefault, *stream)
               : cudaMemcpy2D(to, pitch_to, from, pitch_from, width, height, cudaMemcpyDefault);
    return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

} // namespace

cublasStatus_t with_handle(cublasHandle_t handle, Type type, const std::function<void(const Call &)> &body)
{
    const auto kept = Contexts::all().find(handle);
    if (!kept)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    try {
        body({*handle, type});
        return CUBLAS_STATUS_SUCCESS;
    } catch (cublasStatus_t status) {
        return status;
    }
}

void Call::download(void *to, const void *from, size_t bytes) const
{
    // A capture must not get the copy.
    enqueue([](runtime::Context &, cl_command_queue) {});
    demand(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, handle.stream) == cudaSuccess &&
               cudaStreamSynchronize(handle.stream) == cudaSuccess,
           CUBLAS_STATUS_EXECUTION_FAILED);
}

void Call::fetch(void *to, const void *scalar, size_t bytes) const
{
    demand(scalar);
    if (handle.pointers == CUBLAS_POINTER_MODE_DEVICE)
        download(to, scalar, bytes);
    else
        memcpy(to, scalar, bytes);
}

Scalar Call::read(const void *scalar, Type as) const
{
    union {
        float narrow[2];
        double wide[2];
    } parts;
    memset(&parts, 0, sizeof parts);
    fetch(&parts, scalar, as.bytes);
    return as.is_double ? Scalar(parts.wide[0], parts.wide[1]) : Scalar(parts.narrow[0], parts.narrow[1]);
}

void Call::answer(void *result, const void *value, size_t bytes) const
{
    demand(result);
    if (handle.pointers == CUBLAS_POINTER_MODE_HOST)
        memcpy(result, value, bytes);
    else
        demand(cudaMemcpyAsync(result, value, bytes, cudaMemcpyDefault, handle.stream) == cudaSuccess,
               CUBLAS_STATUS_EXECUTION_FAILED);
}

void Call::enqueue(const std::function<void(runtime::Context &, cl_command_queue)> &body) const
{
    using namespace runtime;
    const cudaError_t error = with_context([&](Context &context) {
        Stream &stream = context.streams.find(handle.stream);
        if (stream.recorder())
            report("cuBLAS's calls cannot be captured in a graph.\n  Call them between the launches of graphs.");
        if (type.is_double && !context.device.doubles)
            fail(cudaErrorNotSupported, "%s has no double precision, which this call of cuBLAS needs.",
                 context.device.name.c_str());
        const cl_command_queue queue = context.streams.submit(stream);
        body(context, queue);
        // NVIDIA's driver starts work unasked.
        if (!context.device.nvidia)
            clFlush(queue);
    });
    demand(error == cudaSuccess,
           error == cudaErrorNotSupported ? CUBLAS_STATUS_NOT_SUPPORTED : CUBLAS_STATUS_EXECUTION_FAILED);
}

bool Call::in_one_allocation(const void *first, const void *second) const
{
    bool is_same = false;
    enqueue([&](runtime::Context &context, cl_command_queue) {
        is_same = context.memory.allocation_at(runtime::address_of(first)) ==
                  context.memory.allocation_at(runtime::address_of(second));
    });
    return is_same;
}

Located Call::locate(runtime::Context &context, cl_command_queue queue, const Operand &operand, long m, long n) const
{
    using namespace runtime;
    const long size = type.bytes, down = (m - 1) * operand.down * size, across = (n - 1) * operand.across * size;
    const Address origin = address_of(operand.pointer);
    const Address start = origin + std::min(down, 0L) + std::min(across, 0L);
    const Address end = origin + std::max(down, 0L) + std::max(across, 0L) + size;
    Allocation *allocation = context.memory.allocation_at(start);
    if (!allocation || end > allocation->start + allocation->bytes || (origin - allocation->start) % size != 0)
        fail(cudaErrorInvalidValue, "An operand of cuBLAS is misaligned, or does not lie within one allocation.\n  "
                                    "Check its sizes, and take its memory from cudaMalloc or cudaMallocManaged.");
    context.memory.lend(start, end - start, queue);
    return {context.memory.buffer_of(*allocation), (origin - allocation->start) / size};
}

} // namespace clport::blas

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle)
{
    if (!handle || cudaFree(nullptr) != cudaSuccess)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    const auto made = std::make_shared<cublasContext>();
    *handle = clport::blas::Contexts::all().add(made.get(), made);
    return CUBLAS_STATUS_SUCCESS;
}

// Programs lean on its waiting for the device, as cuBLAS's does.
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle)
{
    if (!clport::blas::Contexts::all().remove(handle))
        return CUBLAS_STATUS_NOT_INITIALIZED;
    cudaDeviceSynchronize();
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int *version)
{
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream)
{
    return clport::blas::set_setting(handle, &cublasContext::stream, stream);
}
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream)
{
    return clport::blas::get_setting(handle, &cublasContext::stream, stream);
}
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode)
{
    return clport::blas::set_setting(handle, &cublasContext::pointers, mode, unsigned(mode) <= 1);
}
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode)
{
    return clport::blas::get_setting(handle, &cublasContext::pointers, mode);
}
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode)
{
    return clport::blas::set_setting(handle, &cublasContext::math, mode);
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode)
{
    return clport::blas::get_setting(handle, &cublasContext::math, mode);
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    switch (status) {
#define CLPORT_NAME(name)                                                                                              \
    case CUBLAS_STATUS_##name:                                                                                         \
        return "CUBLAS_STATUS_" #name
        CLPORT_NAME(SUCCESS);
        CLPORT_NAME(NOT_INITIALIZED);
        CLPORT_NAME(ALLOC_FAILED);
        CLPORT_NAME(INVALID_VALUE);
        CLPORT_NAME(ARCH_MISMATCH);
        CLPORT_NAME(MAPPING_ERROR);
        CLPORT_NAME(EXECUTION_FAILED);
        CLPORT_NAME(INTERNAL_ERROR);
        CLPORT_NAME(NOT_SUPPORTED);
        CLPORT_NAME(LICENSE_ERROR);
#undef CLPORT_NAME
    }
    return "an unknown status";
}

const char *cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

cublasStatus_t cublasSetVector(int n, int size, const void *from, int inc_from, void *to, int inc_to)
{
    return clport::blas::copy_columns(1, n, size, from, inc_from, to, inc_to, nullptr);
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void *from, int ld_from, void *to, int ld_to)
{
    return clport::blas::copy_columns(rows, columns, size, from, ld_from, to, ld_to, nullptr);
}

cublasStatus_t cublasGetVector(int n, int size, const void *from, int inc_from, void *to, int inc_to)
{
    return clport::blas::copy_columns(1, n, size, from, inc_from, to, inc_to, nullptr);
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void *from, int ld_from, void *to, int ld_to)
{
    return clport::blas::copy_columns(rows, columns, size, from, ld_from, to, ld_to, nullptr);
}

cublasStatus_t cublasSetVectorAsync(int n, int size, const void *from, int inc_from, void *to, int inc_to,
                                    cudaStream_t stream)
{
    return clport::blas::copy_columns(1, n, size, from, inc_from, to, inc_to, &stream);
}

cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int size, const void *from, int ld_from, void *to, int ld_to,
                                    cudaStream_t stream)
{
    return clport::blas::copy_columns(rows, columns, size, from, ld_from, to, ld_to, &stream);
}

cublasStatus_t cublasGetVectorAsync(int n, int size, const void *from, int inc_from, void *to, int inc_to,
                                    cudaStream_t stream)
{
    return clport::blas::copy_columns(1, n, size, from, inc_from, to, inc_to, &stream);
}

cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int size, const void *from, int ld_from, void *to, int ld_to,
                                    cudaStream_t stream)
{
    return clport::blas::copy_columns(rows, columns, size, from, ld_from, to, ld_to, &stream);
}

// The old interface works without cublasInit too.
cublasHandle_t clport_blas_handle()
{
    cublasHandle_t known = clport::blas::old_handle, made;
    if (!known && cublasCreate_v2(&made) == CUBLAS_STATUS_SUCCESS &&
        !clport::blas::old_handle.compare_exchange_strong(known, made))
        cublasDestroy_v2(made);
    return clport::blas::old_handle;
}

void clport_blas_keep(cublasStatus status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        clport::blas::old_status = status;
}

cublasStatus cublasInit() { return clport_blas_handle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED; }
cublasStatus cublasShutdown() { return cublasDestroy_v2(clport::blas::old_handle.exchange(nullptr)); }
cublasStatus cublasGetError() { return clport::blas::old_status.exchange(CUBLAS_STATUS_SUCCESS); }
cublasStatus cublasSetKernelStream(cudaStream_t stream) { return cublasSetStream_v2(clport_blas_handle(), stream); }

cublasStatus cublasAlloc(int n, int size, void **memory)
{
    if (n <= 0 || size <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    return cudaMalloc(memory, size_t(n) * size) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus cublasFree(void *memory)
{
    return cudaFree(memory) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INTERNAL_ERROR;
}
