// PoCL's usual way of running a work-group miscompiles some kernels whose barriers stand in branches. From version 7 on
// it has a sound other way, which only its environment can choose.
#ifndef CLPORT_POCL_H
#define CLPORT_POCL_H

#include <cstdlib>
#include <cstring>

#include "device.h"

namespace clport::runtime
{

inline void guard_barriers_on_pocl(const Device &device, const char *name, const char *source)
{
    if (!device.pocl || !device.cpu || !std::strstr(source, "barrier("))
        return;
    if (std::atoi(query_text(clGetDeviceInfo, device.id, CL_DRIVER_VERSION).c_str()) >= 7)
        setenv("POCL_WORK_GROUP_METHOD", "cbs", 0);
    else if (std::strstr(source, "clport_nested_barriers();"))
        report("warning: %s has barriers in nested branches, which PoCL before version 7 sometimes miscompiles.\n"
               "  Compare the results with those of a newer PoCL, or of another device.",
               name);
}

} // namespace clport::runtime

#endif
