// Launches a kernel: works out each argument, and sets those that differ from the kernel's last launch.
#include <cstring>
#include <utility>

#include "profile.h"
#include "program.h"

namespace clport::runtime
{
namespace
{

// NVIDIA's driver keeps some of the 48 KB for itself when local memory is an argument, but not when it is static.
constexpr size_t NVIDIA_LOCAL_ARGUMENT_LIMIT = 47 * KB;

// A pointer as the driver can take it: a buffer or an address, and an offset that an adapter must add.
struct Target {
    Address base;
    cl_long offset;
};

class Launch
{
public:
    Launch(Context &context, Kernel &kernel, Stream &stream, void **arguments)
        : context_(context), pointers_(context.service.pointers()), kernel_(kernel), stream_(stream),
          arguments_(arguments)
    {
    }

    Entry &run(const Configuration &configuration)
    {
        if (kernel_.provide_textures) {
            resolve_variables(kernel_);
            textures_ = kernel_.provide_textures(context_, kernel_);
            expect_textures(*kernel_.program, *textures_);
        }
        expect_width(context_.device, *kernel_.program, size_t(configuration.grid.x) * configuration.block.x);
        const Entry &direct = direct_entry(context_, kernel_);
        provide_buffers();
        const cl_command_queue queue = context_.streams.submit(stream_);
        write_spills_for(direct);
        if (textures_) {
            context_.memory.lend_all(queue);
            textures_->before(queue);
        }

        cl_int status = enqueue(configuration);
        if (lacks_resources(status) && fit_largest_block(context_, kernel_))
            status = enqueue(configuration);
        const dim3 block = configuration.block;
        if (status != CL_SUCCESS)
            fail(lacks_resources(status) ? cudaErrorLaunchOutOfResources : cudaErrorLaunchFailure,
                 "kernel `%s` did not run: the driver of %s refused blocks of %u x %u x %u threads with OpenCL error "
                 "%d.\n"
                 "  Unless an earlier kernel faulted, try smaller blocks, __launch_bounds__, or another device with "
                 "CLPORT_DEVICE.",
                 kernel_.name, context_.device.name.c_str(), block.x, block.y, block.z, status);
        // NVIDIA's driver starts work unasked, but others may hold it until the next wait.
        if (!context_.device.nvidia)
            clFlush(queue);
        if (has_log_)
            stream_.last_logged = stream_.submitted;
        if (has_heap_)
            stream_.last_heap_use = stream_.submitted;
        if (textures_)
            textures_->after();
        return *entry_;
    }

private:
    static bool lacks_resources(cl_int status)
    {
        return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE;
    }

    cl_int enqueue(const Configuration &configuration)
    {
        const size_t shared_bytes = round_up(configuration.shared_bytes ? configuration.shared_bytes : 1, 16);
        const bool shared_is_static =
            has_shared_ && context_.device.nvidia && kernel_.static_shared + shared_bytes > NVIDIA_LOCAL_ARGUMENT_LIMIT;
        const bool adapted = shared_is_static || needs_offsets();
        Entry &direct = direct_entry(context_, kernel_);
        if (adapted)
            return enqueue(adapter_entry(context_, kernel_, shared_is_static ? shared_bytes : 0), configuration, true,
                           shared_is_static ? 0 : shared_bytes);
        // A specialised kernel may need more registers than the block leaves it.
        if (Entry *special =
                special_entry(context_, kernel_, configuration.block, arguments_, configuration.threads())) {
            if (enqueue(*special, configuration, false, shared_bytes) == CL_SUCCESS)
                return CL_SUCCESS;
            special->is_refused = true;
        }
        return enqueue(direct, configuration, false, shared_bytes);
    }

    cl_int enqueue(Entry &entry, const Configuration &configuration, bool adapted, size_t local_bytes)
    {
        entry_ = &entry;
        entry.serial++;
        write_spills_for(entry);
        set_arguments(entry, adapted, local_bytes);
        if (context_.memory.has_views() || all_contexts().size() > 1)
            lend_memory();

        const bool is_special = profile_setting() && !adapted && &entry != &kernel_.direct;
        const std::string label = is_special ? kernel_.name + std::string(" (specialised)") : "";
        Timed timed(stream_.queue, Timed::Over::Command, is_special ? label.c_str() : kernel_.name);
        return enqueue_grid(stream_.queue, entry.kernel, configuration.grid, configuration.block, timed.event());
    }

    static size_t spill_size(const Parameter &parameter)
    {
        return parameter.kind == CLPORT_PARAMETER_SPILLED ? round_up(parameter.bytes, 256) : 0;
    }

    void provide_buffers()
    {
        for (const Parameter &parameter : kernel_.parameters) {
            has_log_ |= parameter.kind == CLPORT_PARAMETER_LOG;
            has_heap_ |= parameter.kind == CLPORT_PARAMETER_HEAP;
            has_shared_ |= parameter.kind == CLPORT_PARAMETER_SHARED;
            spilled_bytes_ += spill_size(parameter);
        }
        if (has_log_ && !stream_.log)
            stream_.log = &create_log(context_);
        if (has_heap_)
            device_heap(context_);
        if (spilled_bytes_ > (stream_.spill ? stream_.spill->bytes : 0)) {
            Allocation &larger = context_.memory.allocate(round_up(spilled_bytes_, 32 * KB), Owner::Runtime);
            if (stream_.spill) {
                check_wait(clFinish(stream_.queue), "clFinish");
                context_.memory.release(*stream_.spill);
            }
            stream_.spill = &larger;
        }
    }

    // The stream's order lets each launch overwrite the last one's copies.
    void write_spills_for(const Entry &entry)
    {
        if (!spilled_bytes_ || entry.packing.holds_spills || std::exchange(has_spilled_, true))
            return;
        size_t offset = 0;
        for (size_t i = 0; i < kernel_.parameters.size(); offset += spill_size(kernel_.parameters[i++])) {
            const Parameter &parameter = kernel_.parameters[i];
            const Place to = stream_.spill->place(offset);
            if (!spill_size(parameter) || context_.streams.stage_write(stream_, to, arguments_[i], parameter.bytes))
                continue;
            // The lock stays held, or another thread could get between this copy and its kernel.
            check(clEnqueueWriteBuffer(stream_.queue, to.buffer, CL_FALSE, to.offset, parameter.bytes, arguments_[i], 0,
                                       nullptr, nullptr),
                  "clEnqueueWriteBuffer");
            check_wait(clFinish(stream_.queue), "clFinish");
            context_.streams.note_completed(stream_.handle, stream_.submitted - 1);
        }
    }

    static bool is_global_pointer(const Parameter &parameter)
    {
        return parameter.kind != CLPORT_PARAMETER_VALUE && parameter.kind != CLPORT_PARAMETER_ZERO &&
               parameter.kind != CLPORT_PARAMETER_CONSTANT && parameter.kind != CLPORT_PARAMETER_SHARED &&
               parameter.kind != CLPORT_PARAMETER_REFERENCE;
    }

    // For a parameter that is a global pointer.
    Address address_for(size_t index) const
    {
        const Parameter &parameter = kernel_.parameters[index];
        Address address = 0;
        switch (parameter.kind) {
        case CLPORT_PARAMETER_GLOBAL:
            return parameter.variable->storage->start;
        case CLPORT_PARAMETER_LOG:
            return stream_.log->start;
        case CLPORT_PARAMETER_HEAP:
            return context_.heap->start;
        case CLPORT_PARAMETER_TEXTURES:
            return textures_->table;
        case CLPORT_PARAMETER_SPILLED:
            for (size_t i = 0; i < index; i++)
                address += spill_size(kernel_.parameters[i]);
            return stream_.spill->start + address;
        default:
            std::memcpy(&address, arguments_[index], sizeof address);
            return context_.memory.for_kernels(address);
        }
    }

    // The arguments may themselves lie in managed memory, so all are read before any is lent.
    void lend_memory()
    {
        std::vector<Address> pointers;
        for (size_t i = 0; i < kernel_.parameters.size(); i++)
            if (is_global_pointer(kernel_.parameters[i]))
                pointers.push_back(address_for(i));
        for (const Address pointer : pointers) {
            check_reach(context_, pointer, kernel_.name);
            context_.memory.lend_reachable(pointer, stream_.queue);
        }
        if (kernel_.follows_pointers || textures_)
            context_.memory.lend_all(stream_.queue);
    }

    // A hand-written kernel may have a __constant parameter that is no variable, and takes an argument.
    cl_mem constant_buffer(size_t index) const
    {
        if (const Variable *variable = kernel_.parameters[index].variable)
            return context_.memory.buffer_of(*variable->storage);
        const Address address = address_for(index);
        Allocation *allocation = context_.memory.allocation_at(address);
        if (address && (!allocation || allocation->start != address))
            fail(
                cudaErrorInvalidValue,
                "kernel `%s` cannot run: its argument %zu is __constant, and must be the start of a device allocation.",
                kernel_.name, index + 1);
        return allocation ? context_.memory.buffer_of(*allocation) : nullptr;
    }

    Target target_for(size_t index) const
    {
        const Address address = address_for(index);
        if (pointers_ == Pointers::Raw || (pointers_ == Pointers::Svm && context_.device.cpu))
            return {address, 0};

        Memory &memory = context_.memory;
        if (const Arena *arena = memory.arena_near(address)) {
            if (pointers_ == Pointers::Svm)
                return {address, 0};
            return {address_of(cl_mem{arena->buffer}), static_cast<cl_long>(address - arena->base)};
        }
        if (const Pinned *pinned = memory.pinned_at(address)) {
            if (!pinned->device_visible)
                fail(cudaErrorNotSupported,
                     "kernel `%s` cannot run: it is given host memory, which kernels on %s cannot reach.\n"
                     "  Copy the data to the device, or choose another device with CLPORT_DEVICE.",
                     kernel_.name, context_.device.name.c_str());
            return {address, 0};
        }
        // What is left points nowhere, which is fine if the kernel does not use it. NVIDIA's SVM ignores a null base.
        const Address base = pointers_ == Pointers::Svm && context_.device.nvidia ? memory.any_address() : 0;
        return {base, static_cast<cl_long>(address - base)};
    }

    bool needs_offsets() const
    {
        if (pointers_ != Pointers::Raw)
            for (size_t i = 0; i < kernel_.parameters.size(); i++)
                if (is_global_pointer(kernel_.parameters[i]) && target_for(i).offset)
                    return true;
        return false;
    }

    // `local_bytes` is 0 when an adapter holds the dynamic shared memory.
    void set_arguments(Entry &entry, bool adapted, size_t local_bytes)
    {
        const size_t count = kernel_.parameters.size();
        if (entry.memory_generation != context_.memory.generation()) {
            entry.arguments.assign(2 * count, {});
            if (pointers_ == Pointers::Svm && (kernel_.follows_pointers || textures_ || adapted))
                declare_all_memory(entry);
            entry.memory_generation = context_.memory.generation();
        }

        entry.packed.resize(entry.packing.bytes);

        size_t next_offset = count;
        for (size_t i = 0; i < count; i++) {
            const Parameter &parameter = kernel_.parameters[i];
            const cl_ulong zero = 0;
            if (parameter.kind == CLPORT_PARAMETER_SPILLED && entry.packing.holds_spills) {
                set(entry, i, arguments_[i], parameter.bytes);
            } else if (is_global_pointer(parameter)) {
                const Target target = target_for(i);
                set(entry, i, &target.base, sizeof target.base, pointers_ == Pointers::Svm ? As::Svm : As::Bytes);
                if (adapted)
                    set(entry, next_offset++, &target.offset, sizeof target.offset);
            } else if (parameter.kind == CLPORT_PARAMETER_VALUE) {
                set(entry, i, arguments_[i], parameter.bytes);
            } else if (parameter.kind == CLPORT_PARAMETER_REFERENCE) {
                set(entry, i, &textures_->handles[i], sizeof(cl_ulong));
            } else if (parameter.kind == CLPORT_PARAMETER_CONSTANT) {
                const cl_mem buffer = constant_buffer(i);
                set(entry, i, &buffer, sizeof buffer);
            } else if (parameter.kind == CLPORT_PARAMETER_SHARED && local_bytes) {
                set(entry, i, &local_bytes, sizeof local_bytes, As::LocalSize);
            } else {
                set(entry, i, &zero, sizeof zero);
            }
        }
        if (textures_ && pointers_ == Pointers::Raw)
            next_offset = textures_->pass_images(entry.kernel, next_offset);
        if (!entry.carried.empty())
            carry(entry, next_offset);
        if (entry.packing.bytes && std::exchange(entry.is_packed_stale, false))
            check(clSetKernelArg(entry.kernel, 0, entry.packing.bytes, entry.packed.data()), "clSetKernelArg");
    }

    void carry(Entry &entry, size_t index)
    {
        std::string bytes;
        for (const ptx::Piece &piece : entry.carried) {
            const Parameter &parameter = kernel_.parameters[piece.parameter];
            const std::string_view whole = parameter.kind == CLPORT_PARAMETER_REFERENCE
                                               ? textures_->entry_for(piece.parameter)
                                               : parameter.variable->contents;
            const std::string_view part = whole.substr(smaller(piece.offset, whole.size()), piece.BYTES);
            bytes.append(part).append(piece.BYTES - part.size(), '\0');
        }
        entry.arguments.resize(std::max(entry.arguments.size(), index + 1));
        set(entry, index, bytes.data(), bytes.size());
    }

    enum class As { Bytes, Svm, LocalSize };

    void set(Entry &entry, size_t index, const void *value, size_t bytes, As as = As::Bytes)
    {
        const ptx::Packing::Slot *packed = entry.packing.bytes ? &entry.packing.slots[index] : nullptr;
        if (packed && packed->bytes) {
            require(bytes == packed->bytes);
            entry.pack(packed->offset, value, bytes);
            return;
        }
        std::string &last = entry.arguments[index];
        if (last.size() == bytes && std::memcmp(last.data(), value, bytes) == 0)
            return;
        const auto slot = static_cast<cl_uint>(packed ? packed->index : index);
        cl_int status;
        if (as == As::Svm)
            status = clSetKernelArgSVMPointer(entry.kernel, slot, pointer_to(*static_cast<const Address *>(value)));
        else if (as == As::LocalSize)
            status = clSetKernelArg(entry.kernel, slot, *static_cast<const size_t *>(value), nullptr);
        else
            status = clSetKernelArg(entry.kernel, slot, bytes, value);
        if (status != CL_SUCCESS)
            fail(cudaErrorInvalidValue,
                 "kernel `%s` cannot run: the driver refused its argument %zu, of %zu bytes, with OpenCL error %d.\n"
                 "  Make %s and the host code agree, or translate the program again.",
                 kernel_.name, index + 1, bytes, status, kernel_.program->name);
        last.assign(static_cast<const char *>(value), bytes);
    }

    // A driver need make resident only the SVM that it has been told a kernel uses.
    void declare_all_memory(const Entry &entry)
    {
        const std::vector<void *> blocks = context_.memory.svm_blocks();
        if (!blocks.empty())
            check(clSetKernelExecInfo(entry.kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, blocks.size() * sizeof(void *),
                                      blocks.data()),
                  "clSetKernelExecInfo");
    }

    Context &context_;
    const Pointers pointers_;
    Kernel &kernel_;
    Stream &stream_;
    void **const arguments_;
    bool has_log_ = false, has_heap_ = false, has_shared_ = false, has_spilled_ = false;
    Entry *entry_ = nullptr;
    size_t spilled_bytes_ = 0;
    std::unique_ptr<LaunchTextures> textures_;
};

} // namespace

size_t dynamic_shared_limit(const Device &device, const Kernel &kernel)
{
    if (kernel.max_dynamic_shared >= 0)
        return kernel.max_dynamic_shared;
    return kernel.static_shared < device.shared_bytes ? device.shared_bytes - kernel.static_shared : 0;
}

Entry &launch(Context &context, Kernel &kernel, const Configuration &configuration, Stream &stream, void **arguments)
{
    return Launch(context, kernel, stream, arguments).run(configuration);
}

} // namespace clport::runtime
