// The machine's OpenCL devices, what each can do, and the choice of the one that a program runs on.
#ifndef CLPORT_DEVICE_LIST_H
#define CLPORT_DEVICE_LIST_H

#include <vector>

#include "support.h"

namespace clport::runtime
{

// How a device pointer in the program becomes something that the driver takes.
enum class Pointers {
    Raw,    // it is a buffer's real address, and is passed as an integer
    Svm,    // it is shared virtual memory
    Offsets // it is a made-up address that stands for a buffer and an offset, so kernels cannot load one from memory
};

// What CLPORT_FORMS asks for in place of the forms of warp functions, PTX and the like that suit the device.
enum class Forms { Best, Portable, SubGroups };

struct Device {
    cl_platform_id platform;
    cl_device_id id;
    std::string name, platform_name;
    std::string identity; // changes whenever compiled binaries might
    bool gpu, cpu, nvidia, pocl, intel_cpu, thread_safe;
    unsigned nvidia_capability; // 90 for compute capability 9.0
    Forms forms;
    bool sub_groups; // with shuffles, by the driver's own account
    bool doubles, exact_division, fine_svm;
    const char *generic_standard; // the -cl-std option that gives generic pointers, or null
    Pointers pointers;            // the best that the driver claims
    bool svm;
    bool shares_memory; // its kernels can use any of the process's memory
    size_t memory, largest_buffer;
    size_t shared_bytes;       // for a block by default
    size_t shared_bytes_optin; // after cudaFuncSetAttribute
    size_t block_threads, block_size[3];
    size_t resident_threads; // on one multiprocessor

    template <class T> T query(cl_device_info key) const
    {
        T value{};
        return clGetDeviceInfo(id, key, sizeof value, &value, nullptr) == CL_SUCCESS ? value : T{};
    }
};

// Whether kernels can reach pinned memory.
inline bool can_map(const Device &device) { return device.pointers == Pointers::Raw || device.fine_svm; }

// The build options under which clport/lanes.clh uses sub-groups.
std::string sub_group_options(const Device &device);

// Lets other threads in during an OpenCL call that waits. Any state may have changed afterwards.
template <class Call> cl_int without_lock(const Device &device, Call call)
{
    if (!device.thread_safe)
        return call();
    unlock();
    const cl_int status = call();
    lock();
    return status;
}

// GPUs first and CPUs last, otherwise in the loader's order. CLPORT_DEVICE counts in this order.
const std::vector<Device> &all_devices();

// CUDA's device numbers. A lone process has one for the first device that CLPORT_DEVICE allows, and one for each other
// that is like it. The ranks on a machine take turns among those devices, and have one each. A rank may use the number
// of any rank on the machine, since programs pick one by their rank, but each stands for its own device.
//
// These fail with advice if there is no device.
int ordinal_count();
void require_ordinal(int ordinal);
const Device &device_of(int ordinal);
// Counts the devices that this process uses, from 0.
size_t slot_of(int ordinal);
// That of this thread's number.
const Device &chosen_device();
int current_ordinal();
void set_ordinal(int ordinal);

// Makes a slot's device this thread's for a while.
class OnDevice
{
public:
    explicit OnDevice(size_t slot);
    ~OnDevice();
    OnDevice(const OnDevice &) = delete;

private:
    const int earlier_;
};

} // namespace clport::runtime

#endif
