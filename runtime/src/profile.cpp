// The times come from OpenCL's events, which are read once they have completed, so the program never waits for them.
// The trace is in the Trace Event Format of Chrome, with a thread for each queue.
#include "profile.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <unistd.h>
#include <utility>
#include <vector>

#include "ranks.h"

namespace clport::runtime
{
namespace
{

constexpr int PROFILE_VERSION = 1;

struct Span {
    std::string name;
    size_t bytes;
    // Without `first`, it starts when `last` does.
    cl_event first, last;
};

struct Total {
    size_t count = 0, bytes = 0;
    double nanoseconds = 0;
};

cl_ulong time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr);
    return time;
}

class Profile
{
public:
    static Profile &only()
    {
        static Profile &made = *new Profile;
        return made;
    }

    void add(cl_command_queue queue, Span span)
    {
        const std::lock_guard held(lock_);
        Lane &lane = lanes_.try_emplace(queue, Lane{lanes_.size(), {}}).first->second;
        lane.waiting.push_back(std::move(span));
        collect(lane);
    }

private:
    struct Lane {
        size_t number;
        std::deque<Span> waiting;
    };

    Profile()
    {
        if (std::strcmp(profile_setting(), "1") != 0) {
            const LocalRank &rank = local_rank();
            const std::string path = profile_setting() + (rank.count > 1 ? formatted(".%d", rank.rank) : "");
            if ((trace_ = std::fopen(path.c_str(), "we")))
                std::fprintf(trace_, "{\"otherData\": {\"clport profile\": %d}, \"traceEvents\": [", PROFILE_VERSION);
            else
                report("CLPORT_PROFILE: %s cannot be written: %s", path.c_str(), std::strerror(errno));
        }
        // The driver is loaded by now, so this runs before it is taken down.
        std::atexit([] { only().finish(); });
    }

    void collect(Lane &lane)
    {
        for (; !lane.waiting.empty(); lane.waiting.pop_front()) {
            const Span &span = lane.waiting.front();
            cl_int state = CL_QUEUED;
            clGetEventInfo(span.last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
            if (state > CL_COMPLETE)
                return;
            if (state == CL_COMPLETE)
                count(span, lane.number);
            if (span.first)
                clReleaseEvent(span.first);
            clReleaseEvent(span.last);
        }
    }

    void count(const Span &span, size_t lane)
    {
        const cl_ulong start =
            span.first ? time_of(span.first, CL_PROFILING_COMMAND_END) : time_of(span.last, CL_PROFILING_COMMAND_START);
        const cl_ulong end = std::max(start, time_of(span.last, CL_PROFILING_COMMAND_END));
        if (trace_)
            std::fprintf(trace_,
                         "%s\n{\"name\": \"%s\", \"ph\": \"X\", \"pid\": 0, \"tid\": %zu, \"ts\": %s, \"dur\": %s, "
                         "\"args\": {\"bytes\": %zu}}",
                         totals_.empty() ? "" : ",", span.name.c_str(), lane, microseconds(start).c_str(),
                         microseconds(end - start).c_str(), span.bytes);
        Total &total = totals_[span.name];
        total.count++;
        total.bytes += span.bytes;
        total.nanoseconds += end - start;
    }

    // %f would follow the program's locale.
    static std::string microseconds(unsigned long long nanoseconds)
    {
        return formatted("%llu.%03llu", nanoseconds / 1000, nanoseconds % 1000);
    }

    void finish()
    {
        if (getpid() != process_)
            return;
        const std::lock_guard held(lock_);
        size_t unfinished = 0;
        int patience = 200;
        for (auto &[queue, lane] : lanes_) {
            // A marker behind a blocking copy may be a moment late. Work that never ends must not hold up the exit.
            for (collect(lane); !lane.waiting.empty() && patience-- > 0; collect(lane))
                usleep(1000);
            unfinished += lane.waiting.size();
        }
        if (trace_ && (std::fputs("\n]}\n", trace_) < 0 || std::fclose(std::exchange(trace_, nullptr))))
            report("CLPORT_PROFILE: the trace is incomplete: %s", std::strerror(errno));

        std::vector<std::pair<std::string, Total>> rows(totals_.begin(), totals_.end());
        std::stable_sort(rows.begin(), rows.end(),
                         [](const auto &a, const auto &b) { return a.second.nanoseconds > b.second.nanoseconds; });
        std::string table = formatted("%12s %10s %12s %8s  %s\n", "total, ms", "calls", "each, us", "GB/s", "what");
        for (const auto &[name, it] : rows) {
            const std::string rate = it.bytes && it.nanoseconds ? formatted("%.1f", it.bytes / it.nanoseconds) : "-";
            table += formatted("%12.3f %10zu %12.1f %8s  %s\n", it.nanoseconds / 1e6, it.count,
                               it.nanoseconds / 1e3 / it.count, rate.c_str(), name.c_str());
        }
        if (unfinished)
            table += formatted("%zu more had not finished when the program ended.\n", unfinished);
        std::fprintf(stderr, "clport: time on the device\n%s", table.c_str());
    }

    const pid_t process_ = getpid();
    std::mutex lock_;
    std::map<cl_command_queue, Lane> lanes_;
    std::map<std::string, Total> totals_;
    FILE *trace_ = nullptr;
};

} // namespace

Timed::Timed(cl_command_queue queue, Over over, const char *name, size_t bytes) : name_(name), bytes_(bytes)
{
    if (!profile_setting())
        return;
    // The stream may be destroyed while a copy waits.
    clRetainCommandQueue(queue_ = queue);
    if (over == Over::Lifetime)
        clEnqueueMarkerWithWaitList(queue, 0, nullptr, &first_);
}

Timed::~Timed()
{
    if (!queue_)
        return;
    if (first_ && clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &last_) != CL_SUCCESS)
        clReleaseEvent(first_);
    clFlush(queue_);
    if (last_)
        Profile::only().add(queue_, {name_, bytes_, first_, last_});
    clReleaseCommandQueue(queue_);
}

} // namespace clport::runtime
