// NVIDIA's driver holds up every launch in a context while it assembles PTX there, for as much as seconds. So builds in
// the background use a context of their own. Loading the result into the program's then takes milliseconds, through
// the driver's cache.
#include "special_builds.h"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <sys/syscall.h>
#include <system_error>
#include <thread>
#include <unistd.h>

#include "cache.h"

namespace clport::runtime
{
namespace
{

// The end of the process waits for the build that is under way.
constexpr size_t MOST_INSTRUCTIONS = 20000;
// Making a context slows the launches beside it. A build that an earlier process did not live to start waits this long,
// or every run of a short program would pay for a context and gain nothing.
constexpr std::chrono::seconds DELAY_OF_LATE_BUILDS{1};

std::atomic<bool> is_stopping{false};

bool is_worthwhile(const Special &special)
{
    std::vector<size_t> parameters;
    for (const Scalar &scalar : special.constants.scalars)
        parameters.push_back(scalar.parameter);
    const ptx::Function kernel = ptx::kernel_in(*special.general_ptx, special.name);
    return kernel.code.size() <= MOST_INSTRUCTIONS && ptx::gains_from_constants(kernel, special.name, parameters);
}

// `workshop` gives the context to build in, or null. It is told whether that came too late for an earlier process.
template <class Workshop> void build_special(Special &special, Workshop workshop)
{
    const Device &device = *special.device;
    const auto source_with = [&](const std::optional<Constants> &constants) {
        return special_source(special.general->source, special.name, special.parameter_count, constants);
    };
    Build request = *special.general;
    request.options += " -nv-line-info";
    request.source = source_with(special.constants);

    const std::string key = "rounding 1\n" + device.identity + request.options + request.source;
    const std::string verdict = cache_load(key);
    if (verdict == "differs")
        return;
    std::string text = verdict == "alike" ? cached_binary(device, request) : "";
    if (text.empty()) {
        const cl_context context = workshop(verdict == "late");
        if (!context)
            return;
        if (is_stopping)
            return cache_store(key, "late");
        Built built = build(context, device, request);
        text = std::move(built.ptx);
        const ClProgram reference =
            built.program ? compile_source(context, device, source_with({}), request.options).program : ClProgram();
        const bool is_alike =
            reference &&
            ptx::rounds_alike(*special.general_ptx, edited_ptx(binary_of(reference), request), text, special.name);
        cache_store(key, is_alike ? "alike" : "differs");
        if (!is_alike)
            return;
    }
    if (Built built = load(special.context, device, text, request); built.program) {
        special.entry.kernel = create_kernel(built.program, special.name.c_str());
        special.entry.packing = built.packings[special.name];
        special.entry.carried = ptx::carried_by(text, special.name);
        special.is_ready = special.entry.kernel != nullptr;
    }
}

// One thread, which lives while there is work and never takes the runtime's lock.
class SpecialBuilder
{
public:
    static SpecialBuilder &only()
    {
        static SpecialBuilder &builder = *new SpecialBuilder;
        return builder;
    }

    void add(std::shared_ptr<Special> special)
    {
        const std::lock_guard<std::mutex> guard(mutex_);
        try {
            if (waiting_.empty())
                std::thread(&SpecialBuilder::serve, this).detach();
            waiting_.push_back(std::move(special));
        } catch (const std::system_error &) {
            // The general kernel does the work.
        }
    }

    void wait()
    {
        // A forked child lacks the thread.
        if (getpid() != process_)
            return;
        std::unique_lock<std::mutex> guard(mutex_);
        changed_.notify_all();
        changed_.wait(guard, [&] { return waiting_.empty(); });
    }

private:
    bool stops_before(std::chrono::steady_clock::time_point time)
    {
        std::unique_lock<std::mutex> guard(mutex_);
        return changed_.wait_until(guard, time, [] { return is_stopping.load(); });
    }

    void serve()
    {
        std::unique_lock<std::mutex> guard(mutex_);
        std::map<cl_device_id, ClContext> workshops;
        const auto start = std::chrono::steady_clock::now();
        for (; !waiting_.empty(); waiting_.pop_front()) {
            Special &special = *waiting_.front();
            guard.unlock();
            try {
                if (!is_stopping && is_worthwhile(special))
                    build_special(special, [&](bool was_late) -> cl_context {
                        if (was_late && stops_before(start + DELAY_OF_LATE_BUILDS))
                            return nullptr;
                        const cl_device_id device = special.device->id;
                        if (!workshops[device])
                            workshops[device] =
                                ClContext(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr));
                        return workshops[device];
                    });
            } catch (const std::bad_alloc &) {
                // Likewise.
            }
            guard.lock();
        }
        workshops.clear();
        changed_.notify_all();
    }

    const pid_t process_ = getpid();
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::shared_ptr<Special>> waiting_;
};

void stop_building()
{
    is_stopping = true;
    SpecialBuilder::only().wait();
}

// exit() destroys the compiler's static objects, but first the thread-local ones of the thread that calls it.
struct AwaitBuilds {
    ~AwaitBuilds() { syscall(SYS_gettid) == getpid() ? stop_building() : SpecialBuilder::only().wait(); }
};

} // namespace

void build_at_once(Special &special)
{
    build_special(special, [&](bool) { return special.context; });
}

void build_in_background(std::shared_ptr<Special> special)
{
    static thread_local AwaitBuilds waiter;
    static_cast<void>(waiter);
    stop_specialising = stop_building;
    SpecialBuilder::only().add(std::move(special));
}

} // namespace clport::runtime
