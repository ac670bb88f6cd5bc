// CLPORT_PROFILE: how long the device works on each kernel and each kind of copy.
#ifndef CLPORT_PROFILE_H
#define CLPORT_PROFILE_H

#include "support.h"

namespace clport::runtime
{

// Times what is put into a queue while it exists, or one command that is given event(). It does nothing unless the
// program is being profiled.
class Timed
{
public:
    enum class Over { Lifetime, Command };

    Timed(cl_command_queue queue, Over over, const char *name, size_t bytes = 0);
    Timed(const Timed &) = delete;
    ~Timed();

    cl_event *event() { return queue_ ? &last_ : nullptr; }

private:
    cl_command_queue queue_ = nullptr;
    const char *name_;
    size_t bytes_;
    cl_event first_ = nullptr, last_ = nullptr;
};

} // namespace clport::runtime

#endif
