// Builds a hot kernel again, in the background, with its block's shape and its steady integer arguments as constants.
// Launches that fit use that build once it is there. It is dropped unless it rounds as the general kernel does, so no
// result depends on when it arrives. Only PTX can be read for that; CPU drivers fix the block's shape by themselves.
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <sys/syscall.h>
#include <system_error>
#include <thread>
#include <unistd.h>

#include "cache.h"
#include "program.h"
#include "special_plan.h"

namespace clport::runtime
{
namespace
{

// The end of the process waits for the build that is under way.
constexpr size_t MOST_INSTRUCTIONS = 20000;

enum class Specialising { Never, InBackground, AtOnce };

Specialising specialising()
{
    static const Specialising chosen = [] {
        const char *setting = std::getenv("CLPORT_SPECIALIZE");
        const std::string word = setting ? setting : "";
        if (word != "" && word != "0" && word != "1" && word != "now")
            report("warning: CLPORT_SPECIALIZE is \"%s\", which is none of 0, 1 and now. It is taken as 1.", setting);
        return word == "0" ? Specialising::Never : word == "now" ? Specialising::AtOnce : Specialising::InBackground;
    }();
    return chosen;
}

// It holds all that its build reads, since its program may be unloaded or built again meanwhile.
struct Special {
    cl_context context;
    const Device *device;
    std::shared_ptr<const Build> general;
    std::shared_ptr<const std::string> general_ptx;
    std::string name;
    size_t parameter_count;
    Constants constants;

    std::atomic<bool> is_ready{false};
    Entry entry{};
};

std::atomic<bool> is_stopping{false};

void build_special(Special &special)
{
    Build request = *special.general;
    request.options += " -nv-line-info";
    const auto built_with = [&](const std::optional<Constants> &constants) {
        request.source = special_source(special.general->source, special.name, special.parameter_count, constants);
        return build(special.context, *special.device, request).program;
    };
    const std::string key =
        "rounding 1\n" + special.device->identity + special.general->options +
        special_source(special.general->source, special.name, special.parameter_count, special.constants);
    std::string verdict = cache_load(key);
    if (verdict == "differs")
        return;
    const ClProgram program = built_with(special.constants);
    const std::string text = program ? binary_of(program) : "";
    if (verdict.empty()) {
        if (is_stopping)
            return;
        const ClProgram reference = program ? built_with({}) : ClProgram();
        const bool is_alike =
            reference && ptx::rounds_alike(*special.general_ptx, binary_of(reference), text, special.name);
        cache_store(key, verdict = is_alike ? "alike" : "differs");
    }
    if (verdict != "alike" || !program)
        return;
    special.entry.kernel = create_kernel(program, special.name.c_str());
    special.entry.carried = ptx::carried_by(text, special.name);
    special.is_ready = special.entry.kernel != nullptr;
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
        idle_.wait(guard, [&] { return waiting_.empty(); });
    }

private:
    void serve()
    {
        std::unique_lock<std::mutex> guard(mutex_);
        for (; !waiting_.empty(); waiting_.pop_front()) {
            Special &special = *waiting_.front();
            guard.unlock();
            try {
                if (!is_stopping)
                    build_special(special);
            } catch (const std::bad_alloc &) {
                // Likewise.
            }
            guard.lock();
        }
        idle_.notify_all();
    }

    const pid_t process_ = getpid();
    std::mutex mutex_;
    std::condition_variable idle_;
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

struct Specials {
    explicit Specials(const Kernel &kernel) : plan(specialising() == Specialising::AtOnce)
    {
        const std::string &text = *kernel.program->ptx;
        is_possible = !kernel.waits_for_blocks && ptx::kernel_in(text, kernel.name).code.size() <= MOST_INSTRUCTIONS;
        for (size_t i = 0; i < kernel.parameters.size(); i++)
            if (const Parameter &it = kernel.parameters[i];
                it.kind == CLPORT_PARAMETER_VALUE && it.bytes <= 8 && ptx::takes_integer(text, kernel.name, i))
                launch.scalars.push_back({i, it.bytes, 0});
    }

    SpecialPlan plan;
    bool is_possible;
    Constants launch{};
    std::vector<std::shared_ptr<Special>> builds{};
};

Entry *special_entry(Context &context, Kernel &kernel, const Configuration &configuration, void **arguments)
{
    const Program &program = *kernel.program;
    if (!program.ptx || specialising() == Specialising::Never || binaries_folder() || !kernel.function)
        return nullptr;
    if (!kernel.specials)
        kernel.specials = std::make_shared<Specials>(kernel);
    Specials &specials = *kernel.specials;
    if (!specials.is_possible)
        return nullptr;

    const dim3 grid = configuration.grid, block = configuration.block;
    specials.launch.block = {block.x, block.y, block.z};
    for (Scalar &scalar : specials.launch.scalars)
        std::memcpy(&scalar.bits, arguments[scalar.parameter], scalar.bytes);
    const auto fitting =
        specials.plan.note(specials.launch, 1.0 * grid.x * grid.y * grid.z * block.x * block.y * block.z);
    if (!fitting)
        return nullptr;
    if (*fitting == specials.builds.size()) {
        const auto &added = specials.builds.emplace_back(
            new Special{context.service.context, &context.device, program.request, program.ptx, kernel.name,
                        kernel.parameters.size(), specials.plan.builds().back()});
        if (specialising() == Specialising::AtOnce) {
            build_special(*added);
        } else {
            static thread_local AwaitBuilds waiter;
            static_cast<void>(waiter);
            stop_specialising = stop_building;
            SpecialBuilder::only().add(added);
        }
    }
    Special &special = *specials.builds[*fitting];
    return special.is_ready && !special.entry.is_refused ? &special.entry : nullptr;
}

} // namespace clport::runtime
