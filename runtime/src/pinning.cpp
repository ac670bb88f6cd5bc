// Gets pinned memory from the driver. That takes NVIDIA's as long for a byte as for a megabyte, so a program's small
// requests are pieces of larger slabs, each of which is cut to one size.
#include <cstring>

#include "memory.h"

namespace clport::runtime
{
namespace
{

constexpr size_t SMALLEST_PIECE = 512, LARGEST_PIECE = 64 * KB, SLAB_BYTES = 1 * MB;

// From the cl_nv_create_buffer extension.
using CreateBufferNv = cl_mem (*)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
constexpr cl_bitfield MEM_LOCATION_HOST_NV = 1;

} // namespace

Pinned Memory::pin_block(size_t bytes, Owner owner)
{
    const Device &device = service_.device;
    const cl_context context = service_.context;
    require(bytes <= device.largest_buffer, cudaErrorMemoryAllocation);
    Pinned pinned{ClBuffer(), 0, bytes, owner, false};

    if (service_.pointers() == Pointers::Svm && device.fine_svm) {
        pinned.start = address_of(clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, bytes, 0));
        pinned.device_visible = true;
    } else {
        const auto create_nv = service_.pointers() != Pointers::Raw
                                   ? nullptr
                                   : reinterpret_cast<CreateBufferNv>(
                                         clGetExtensionFunctionAddressForPlatform(device.platform, "clCreateBufferNV"));
        pinned.buffer = ClBuffer(
            create_nv ? create_nv(context, CL_MEM_READ_WRITE, MEM_LOCATION_HOST_NV, bytes, nullptr, nullptr)
                      : clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, nullptr));
        require(pinned.buffer != nullptr, cudaErrorMemoryAllocation);
        const Address on_device = create_nv ? service_.read_address(pinned.buffer) : 0;
        pinned.start = address_of(service_.map(pinned.buffer, bytes));
        pinned.device_visible = on_device == pinned.start;
    }
    require(pinned.start != 0, cudaErrorMemoryAllocation);
    return pinned;
}

Pinned Memory::pin_piece(size_t bytes)
{
    size_t size = SMALLEST_PIECE;
    while (size < bytes)
        size *= 2;
    std::vector<Address> &pieces = free_pieces_[size];
    if (pieces.empty()) {
        const Pinned &slab = slabs_.emplace_back(pin_block(SLAB_BYTES, Owner::Runtime));
        for (size_t end = SLAB_BYTES; end > 0; end -= size)
            pieces.push_back(slab.start + end - size);
    }
    Pinned piece{ClBuffer(), pieces.back(), bytes, Owner::Program, slabs_.back().device_visible};
    piece.piece_bytes = size;
    pieces.pop_back();
    return piece;
}

Pinned &Memory::pin(size_t bytes, Owner owner)
{
    // With SVM, kernels are told of whole blocks.
    const bool shares = owner == Owner::Program && bytes <= LARGEST_PIECE && service_.pointers() != Pointers::Svm;
    Pinned pinned = shares ? pin_piece(bytes) : pin_block(bytes, owner);
    const Address start = pinned.start;
    if (trace_path())
        std::memset(pointer_to(start), 0, bytes);
    generation_++;
    return pinned_.emplace(start, std::move(pinned)).first->second;
}

void Memory::release_slabs()
{
    for (const Pinned &slab : slabs_)
        if (!exiting())
            service_.unmap(slab.buffer, pointer_to(slab.start));
    slabs_.clear();
    free_pieces_.clear();
}

} // namespace clport::runtime
