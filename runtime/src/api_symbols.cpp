// The CUDA calls for device variables. Each finds the variable's device address, and the rest is an ordinary copy.
#include "program.h"

namespace clport::runtime
{
namespace
{

Variable &loaded_variable(Context &context, const void *symbol, size_t offset, size_t bytes, cudaMemcpyKind kind,
                          cudaMemcpyKind direction)
{
    Variable &variable = find_variable(context, symbol);
    require(offset <= variable.bytes && bytes <= variable.bytes - offset);
    require(kind == direction || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    load_variables(context, *variable.program);
    return variable;
}

// Without a `stream` the copy is synchronous.
cudaError_t copy_to_symbol(const void *symbol, const void *from, size_t bytes, size_t offset, cudaMemcpyKind kind,
                           const cudaStream_t *stream)
{
    Variable *variable;
    void *to;
    cudaError_t error = with_context([&](Context &context) {
        variable = &loaded_variable(context, symbol, offset, bytes, kind, cudaMemcpyHostToDevice);
        to = pointer_to(variable->storage->start + offset);
        // Pinned memory is read by the time that a synchronous copy returns, and pageable memory by any but a graph's.
        const Address source = address_of(from);
        const bool is_read = !owner_of(source) || (!stream && context.memory.pinned_at(source));
        if (!is_read || context.memory.for_copies(source) != source ||
            (stream && context_of(*stream).streams.find(*stream).recorder()))
            lose_contents(*variable);
    });
    if (error == cudaSuccess)
        error = stream ? cudaMemcpyAsync(to, from, bytes, kind, *stream) : cudaMemcpy(to, from, bytes, kind);
    return error != cudaSuccess ? error : guarded([&] {
        if (variable->is_known && bytes) {
            variable->contents.resize(variable->bytes);
            variable->contents.replace(offset, bytes, static_cast<const char *>(from), bytes);
        }
    });
}

cudaError_t locate_source(void **pointer, const void *symbol, size_t offset, size_t bytes, cudaMemcpyKind kind)
{
    return with_context([&](Context &context) {
        const Variable &variable = loaded_variable(context, symbol, offset, bytes, kind, cudaMemcpyDeviceToHost);
        *pointer = pointer_to(variable.storage->start + offset);
    });
}

} // namespace

cudaError_t locate_symbol(void **pointer, const void *symbol, size_t offset, size_t bytes, cudaMemcpyKind kind,
                          cudaMemcpyKind direction)
{
    return with_context([&](Context &context) {
        Variable &variable = loaded_variable(context, symbol, offset, bytes, kind, direction);
        require(pointer);
        lose_contents(variable);
        *pointer = pointer_to(variable.storage->start + offset);
    });
}

} // namespace clport::runtime

using namespace clport::runtime;

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, cudaMemcpyKind kind)
{
    return copy_to_symbol(symbol, from, bytes, offset, kind, nullptr);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy_to_symbol(symbol, from, bytes, offset, kind, &stream);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind)
{
    void *from;
    const cudaError_t error = locate_source(&from, symbol, offset, bytes, kind);
    return error != cudaSuccess ? error : cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream)
{
    void *from;
    const cudaError_t error = locate_source(&from, symbol, offset, bytes, kind);
    return error != cudaSuccess ? error : cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    return locate_symbol(pointer, symbol, 0, 0, cudaMemcpyDefault, cudaMemcpyDefault);
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    return with_context([&](Context &context) {
        require(bytes);
        *bytes = find_variable(context, symbol).bytes;
    });
}
