// CLPORT_CHECK: blames a launch for whatever goes wrong while it runs, and for changes to the bytes around allocations.
#include "watch.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <optional>
#include <unistd.h>

namespace clport::runtime
{
namespace
{

// With more allocations than this, a kernel that follows no pointers has only those guarded that it is given.
constexpr size_t MOST_GUARDED = 128;

std::string site_text(const Site &site)
{
    if (site.file)
        return formatted("%s:%d", site.file, site.line);
    Dl_info found;
    link_map *file;
    if (!site.caller || !dladdr1(site.caller, &found, reinterpret_cast<void **>(&file), RTLD_DL_LINKMAP))
        return "an unknown place";
    // addr2line takes this. A return address lies just after the call.
    return formatted("%s+%#zx", found.dli_fname, address_of(site.caller) - file->l_addr - 1);
}

// On a CPU a kernel's fault is the process's. While this exists, it says so before the process dies.
class CrashNote
{
public:
    explicit CrashNote(const std::string &launch)
        : text_("clport: " + launch +
                ", crashed with an illegal memory access.\n  Running the program under `oclgrind` can find the line.\n")
    {
        std::fflush(stdout);
        current_ = this;
        struct sigaction action = {};
        action.sa_sigaction = handle;
        action.sa_flags = SA_SIGINFO | SA_ONSTACK;
        sigaction(SIGSEGV, &action, &before_[0]);
        sigaction(SIGBUS, &action, &before_[1]);
    }

    ~CrashNote()
    {
        sigaction(SIGSEGV, &before_[0], nullptr);
        sigaction(SIGBUS, &before_[1], nullptr);
    }

private:
    // The instruction faults again afterwards, and whoever dealt with that before does so now.
    static void handle(int signal, siginfo_t *, void *)
    {
        if (!current_->is_shown_.exchange(true))
            static_cast<void>(!write(STDERR_FILENO, current_->text_.data(), current_->text_.size()));
        sigaction(signal, &current_->before_[signal == SIGBUS], nullptr);
    }

    static inline CrashNote *current_;
    const std::string text_;
    std::atomic<bool> is_shown_{false};
    struct sigaction before_[2];
};

// The zones on both sides of allocations, which the allocator keeps free.
class Guards
{
public:
    Guards(Context &context, Stream &stream, const Kernel &kernel, void **arguments)
        : memory_(context.memory), queue_(stream.queue), bytes_(context.memory.guard_bytes()),
          given_(pointers_given(context, kernel, arguments))
    {
        if (!bytes_) {
            report("CLPORT_CHECK cannot find writes outside allocations on %s, whose buffers have no room around them.",
                   context.device.name.c_str());
            return;
        }
        const auto &all = context.memory.allocations();
        for (const auto &[start, allocation] : all)
            if (all.size() <= MOST_GUARDED || kernel.follows_pointers || !name_of(allocation).empty())
                sizes_[start] = allocation.bytes;

        // No byte is like its neighbours, and none is 0 or 255, so few writes go unseen.
        for (size_t i = 0; i < bytes_; i++)
            pattern_ += static_cast<char>(0x81 + i * 37 % 113);
        for (const Allocation *allocation : guarded()) {
            context.memory.lend(allocation->start - bytes_, allocation->bytes + 2 * bytes_, queue_);
            for (const Place zone : zones_of(*allocation))
                check(clEnqueueWriteBuffer(queue_, zone.buffer, CL_FALSE, zone.offset, bytes_, pattern_.data(), 0,
                                           nullptr, nullptr),
                      "clEnqueueWriteBuffer");
        }
        check_wait(clFinish(queue_), "clFinish");
    }

    // Says what has been overwritten, if anything.
    std::string damage() const
    {
        const std::vector<const Allocation *> all = guarded();
        std::string found(2 * bytes_ * all.size(), '\0'), text;
        char *next = found.data();
        for (const Allocation *allocation : all)
            for (const Place zone : zones_of(*allocation))
                check(clEnqueueReadBuffer(queue_, zone.buffer, CL_FALSE, zone.offset, bytes_,
                                          std::exchange(next, next + bytes_), 0, nullptr, nullptr),
                      "clEnqueueReadBuffer");
        check_wait(clFinish(queue_), "clFinish");

        for (size_t zone = 0; zone < 2 * all.size(); zone++) {
            const char *bytes = &found[zone * bytes_];
            size_t first = 0, end = bytes_;
            while (first < end && bytes[first] == pattern_[first])
                first++;
            while (first < end && bytes[end - 1] == pattern_[end - 1])
                end--;
            if (first == end)
                continue;
            const Allocation &allocation = *all[zone / 2];
            const long origin = zone % 2 ? allocation.bytes : -bytes_;
            const std::string name = name_of(allocation);
            text += formatted("\n  It wrote %s of an allocation of %zu bytes%s, at bytes %ld to %ld.",
                              zone % 2 ? "past the end" : "before the start", allocation.bytes,
                              name.empty() ? "" : (" (" + name + ")").c_str(), origin + static_cast<long>(first),
                              origin + static_cast<long>(end) - 1);
        }
        return text;
    }

private:
    // A launch may free some of the runtime's own.
    std::vector<const Allocation *> guarded() const
    {
        std::vector<const Allocation *> left;
        for (const auto &[start, bytes] : sizes_)
            if (const Allocation *found = memory_.allocation_at(start);
                found && found->start == start && found->bytes == bytes)
                left.push_back(found);
        return left;
    }

    std::array<Place, 2> zones_of(const Allocation &allocation) const
    {
        return {allocation.place(-bytes_), allocation.place(allocation.bytes)};
    }

    // Empty unless the kernel is given a pointer into the allocation or its zones.
    std::string name_of(const Allocation &allocation) const
    {
        for (const Given &pointer : given_)
            if (pointer.address - (allocation.start - bytes_) < allocation.bytes + 2 * bytes_)
                return pointer.name;
        return {};
    }

    Memory &memory_;
    const cl_command_queue queue_;
    const size_t bytes_;
    const std::vector<Given> given_;
    std::map<Address, size_t> sizes_;
    std::string pattern_;
};

} // namespace

bool is_watching() { return is_checking() || trace_path(); }

std::vector<Given> pointers_given(Context &context, const Kernel &kernel, void **arguments)
{
    std::vector<Given> found;
    for (size_t i = 0; i < kernel.parameters.size(); i++) {
        const Parameter &parameter = kernel.parameters[i];
        if (parameter.variable && parameter.kind != CLPORT_PARAMETER_REFERENCE)
            found.push_back({parameter.variable->name, parameter.variable->storage->start});
        const bool is_pointer = parameter.kind == CLPORT_PARAMETER_POINTER;
        for (size_t at = 0; at + sizeof(Address) <= parameter.bytes; at += sizeof(Address)) {
            Address address;
            std::memcpy(&address, static_cast<const char *>(arguments[i]) + at, sizeof address);
            if (is_pointer)
                found.push_back({formatted("argument%zu", i + 1), address});
            else if (kernel.follows_pointers &&
                     (context.memory.allocation_at(address) || context.memory.pinned_at(address)))
                found.push_back({formatted("argument%zu+%zu", i + 1, at), address});
        }
    }
    return found;
}

void watch_launch(Context &context, Stream &stream, const KernelCall &call, const std::function<void()> &launch)
{
    Kernel &kernel = find_kernel(call.function);
    const std::string which = formatted("kernel `%s`, launched at %s", kernel.name, site_text(call.site).c_str());
    // Other streams may be copying into the same allocations, which would show in the checksums.
    if (trace_path())
        context.streams.drain_queues();

    std::string damage;
    try {
        if (trace_path())
            begin_trace_line(kernel);
        validate(context, call);
        context.streams.submit(stream);
        resolve_variables(kernel);
        // A driver may set up signal handlers of its own as it builds. What is built depends on a launch's textures.
        if (!kernel.provide_textures)
            direct_entry(context, kernel);
        std::optional<Guards> guards;
        std::optional<CrashNote> note;
        if (is_checking())
            guards.emplace(context, stream, kernel, call.arguments);
        if (is_checking() && context.device.cpu)
            note.emplace(which);

        launch();
        check_wait(clFinish(stream.queue), "clFinish");
        note.reset();
        context.streams.note_completed(stream.handle, stream.submitted);
        if (guards && !(damage = guards->damage()).empty() && sticky_error() == cudaSuccess)
            set_sticky_error(cudaErrorIllegalAddress);
        require(sticky_error() == cudaSuccess, sticky_error());
        if (trace_path())
            end_trace_line(context, stream, kernel, call.arguments);
    } catch (const Failure &failure) {
        if (trace_path())
            end_failed_trace_line(failure.error);
        if (is_checking())
            report("%s, failed: %s.%s", which.c_str(), cudaGetErrorString(failure.error), damage.c_str());
        throw;
    }
}

} // namespace clport::runtime
