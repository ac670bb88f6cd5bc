// Asks the OpenCL loader for devices and chooses one.
#include "device.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>

#include "connections.h"
#include "kept_signals.h"
#include "ranks.h"

namespace clport::runtime
{
namespace
{

constexpr cl_device_info COMPUTE_CAPABILITY_MAJOR_NV = 0x4000, COMPUTE_CAPABILITY_MINOR_NV = 0x4001;

// NVIDIA's driver reports 48 KB whatever the hardware has, but takes a static array up to the real limit.
size_t nvidia_shared_bytes(const Device &device)
{
    const unsigned major = device.nvidia_capability / 10, minor = device.nvidia_capability % 10;
    if (major < 7)
        return 48 * KB;
    if (major == 7)
        return minor < 5 ? 95 * KB : 63 * KB;
    if (major == 8 && minor == 0)
        return 162 * KB;
    return major == 9 || major == 10 ? 226 * KB : 98 * KB;
}

// OpenCL does not say. A CPU core runs one block at a time, and any other GPU is taken to be like NVIDIA's largest.
size_t resident_threads(const Device &device)
{
    const unsigned capability = device.nvidia_capability;
    if (!device.gpu)
        return device.block_threads;
    if (capability == 75)
        return 1024;
    return (capability > 80 && capability < 90) || capability >= 110 ? 1536 : 2048;
}

const char *generic_standard(const Device &device, const std::string &version)
{
    // NVIDIA's compiler has generic pointers without saying so.
    if (device.nvidia || version.rfind("OpenCL 2.", 0) == 0)
        return "-cl-std=CL2.0";
    if (version.rfind("OpenCL 3.", 0) == 0 && device.query<cl_bool>(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT))
        return "-cl-std=CL3.0";
    return nullptr;
}

Forms forms_asked_for()
{
    const char *setting = std::getenv("CLPORT_FORMS");
    const std::string word = setting ? setting : "";
    if (!word.empty() && word != "portable" && word != "sub-groups")
        fail(cudaErrorInvalidValue, "CLPORT_FORMS=%s is neither `portable` nor `sub-groups`.", setting);
    return word.empty() ? Forms::Best : word == "portable" ? Forms::Portable : Forms::SubGroups;
}

Device describe(cl_platform_id platform, cl_device_id id)
{
    Device device{};
    device.platform = platform;
    device.id = id;
    device.name = query_text(clGetDeviceInfo, id, CL_DEVICE_NAME);
    device.platform_name = query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
    const std::string version = query_text(clGetDeviceInfo, id, CL_DEVICE_VERSION);
    device.identity = formatted("%s\n%s\n%s\n%s", device.name.c_str(), version.c_str(),
                                query_text(clGetPlatformInfo, platform, CL_PLATFORM_VERSION).c_str(),
                                query_text(clGetDeviceInfo, id, CL_DRIVER_VERSION).c_str());

    // A simulator claims to be every type, and is neither.
    const cl_device_type type =
        device.query<cl_device_type>(CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU);
    device.gpu = type == CL_DEVICE_TYPE_GPU;
    device.cpu = type == CL_DEVICE_TYPE_CPU;
    device.nvidia = device.platform_name == "NVIDIA CUDA";
    device.pocl = device.platform_name == "Portable Computing Language";
    device.intel_cpu = device.cpu && device.platform_name.rfind("Intel(R) OpenCL", 0) == 0;
    if (device.nvidia)
        device.nvidia_capability = 10 * device.query<cl_uint>(COMPUTE_CAPABILITY_MAJOR_NV) +
                                   device.query<cl_uint>(COMPUTE_CAPABILITY_MINOR_NV);
    const std::string extensions = query_text(clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS) + " ";
    device.sub_groups = extensions.find("cl_intel_subgroups ") != std::string::npos ||
                        extensions.find("cl_khr_subgroup_shuffle ") != std::string::npos;
    device.forms = forms_asked_for();
    // Oclgrind runs kernels inside the call that waits for them, and aborts if two threads do.
    device.thread_safe = device.platform_name != "Oclgrind";

    device.doubles = device.query<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    device.exact_division =
        device.query<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    device.generic_standard = generic_standard(device, version);

    const bool knows_svm = version.rfind("OpenCL 1.", 0) != 0;
    const auto svm = knows_svm ? device.query<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) : 0;
    device.svm = svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
    const char *setting = std::getenv("CLPORT_POINTERS");
    const std::string forced = setting ? setting : "";
    device.fine_svm = svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER && forced != "coarse-svm" && forced != "offsets";
    if (device.nvidia && forced != "svm" && forced != "coarse-svm" && forced != "offsets")
        device.pointers = Pointers::Raw;
    else
        device.pointers = device.svm && forced != "offsets" ? Pointers::Svm : Pointers::Offsets;
    device.shares_memory = device.cpu && device.pointers == Pointers::Svm && forced != "coarse-svm";

    device.memory = device.query<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
    // NVIDIA's driver states a quarter of the memory, but does not enforce it.
    device.largest_buffer = device.nvidia ? device.memory : device.query<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);

    // Programs size their arrays for CUDA's limits, so a device that could do more must not say so.
    const size_t local_bytes = device.query<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
    device.shared_bytes = smaller(48 * KB, local_bytes);
    device.shared_bytes_optin = device.nvidia ? nvidia_shared_bytes(device) : smaller(227 * KB, local_bytes);
    device.block_threads = smaller(1024, device.query<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    device.resident_threads = resident_threads(device);
    size_t sizes[16] = {};
    clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, nullptr);
    for (int axis = 0; axis < 3; axis++)
        device.block_size[axis] = smaller(axis < 2 ? 1024 : 64, sizes[axis]);
    return device;
}

// A driver starts when it is asked for its devices, which takes milliseconds. `ends_at_gpu` spares those after the
// first that has a GPU.
std::vector<Device> find_devices(bool ends_at_gpu)
{
    const KeptSignals signals;
    const FewConnections connections;
    constexpr cl_uint MOST = 64;
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MOST, platforms, &platform_count) != CL_SUCCESS)
        return {};

    std::vector<Device> found;
    for (cl_uint p = 0; p < smaller(MOST, platform_count); p++) {
        cl_device_id ids[MOST];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, ids, &count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < smaller(MOST, count); d++)
            found.push_back(describe(platforms[p], ids[d]));
        if (ends_at_gpu && std::any_of(found.begin(), found.end(), [](const Device &it) { return it.gpu; }))
            break;
    }

    std::vector<Device> ordered;
    for (int rank = 0; rank < 3; rank++)
        for (const Device &device : found)
            if (rank == (device.gpu ? 0 : device.cpu ? 2 : 1))
                ordered.push_back(device);
    return ordered;
}

bool contains_ignoring_case(std::string text, std::string part)
{
    for (std::string *both : {&text, &part})
        for (char &c : *both)
            c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text.find(part) != std::string::npos;
}

// One driver's GPUs, say. Two drivers may show the same hardware, and an integrated GPU would hold the other ranks up.
bool are_alike(const Device &a, const Device &b)
{
    return a.platform == b.platform && a.gpu == b.gpu && a.cpu == b.cpu &&
           a.query<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) == b.query<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY);
}

// The first device that CLPORT_DEVICE allows, and the others that are like it.
std::vector<const Device *> find_candidates()
{
    const char *setting = std::getenv("CLPORT_DEVICE"), *wanted = setting ? setting : "";
    static const auto &devices = *new std::vector<Device>(find_devices(!*wanted));
    if (devices.empty())
        fail(cudaErrorNoDevice,
             "no OpenCL device was found.\n"
             "  Install your GPU's OpenCL driver, or to run on the CPU install PoCL (Debian and Ubuntu: "
             "`apt install pocl-opencl-icd`).");

    // Models are often named by a number, such as 4090, but no machine has a hundred devices.
    const size_t length = std::strlen(wanted);
    const bool is_index = length && length <= 2 && std::strspn(wanted, "0123456789") == length;
    std::vector<const Device *> found;
    std::string list;
    for (size_t i = 0; i < devices.size(); i++) {
        const std::string label = formatted("%s (%s)", devices[i].name.c_str(), devices[i].platform_name.c_str());
        if ((is_index ? std::strtoul(wanted, nullptr, 10) == i : contains_ignoring_case(label, wanted)) &&
            (found.empty() || are_alike(devices[i], *found.front())))
            found.push_back(&devices[i]);
        list += formatted("\n    %zu  %s", i, label.c_str());
    }
    if (found.empty())
        fail(cudaErrorNoDevice,
             "CLPORT_DEVICE=%s matches no OpenCL device.\n  Set it to the number, or part of the name, of one of "
             "these:%s",
             wanted, list.c_str());
    return found;
}

const std::vector<const Device *> &candidates()
{
    static const auto &found = *new std::vector<const Device *>(find_candidates());
    return found;
}

bool is_rank() { return local_rank().count > 1; }

// In a rank, a thread that has set no number has the one that was set last.
thread_local int thread_ordinal = -1;
int last_ordinal = 0;

} // namespace

std::string sub_group_options(const Device &device)
{
    return formatted(" -DCLPORT_SUB_GROUPS %s -cl-uniform-work-group-size",
                     device.generic_standard ? device.generic_standard : "-cl-std=CL3.0");
}

const std::vector<Device> &all_devices()
{
    static const auto &devices = *new std::vector<Device>(find_devices(false));
    return devices;
}

int ordinal_count()
{
    return static_cast<int>(is_rank() ? smaller(candidates().size(), local_rank().count) : candidates().size());
}

// A program that was written for a GPU to each rank then also runs where the ranks must share.
void require_ordinal(int ordinal)
{
    const int count = ordinal_count();
    require(ordinal >= 0 && ordinal < (is_rank() ? local_rank().count : count), cudaErrorInvalidDevice);
}

size_t slot_of(int ordinal) { return is_rank() ? 0 : ordinal; }

const Device &device_of(int ordinal)
{
    return *candidates()[(is_rank() ? local_rank().rank : ordinal) % candidates().size()];
}

const Device &chosen_device() { return device_of(current_ordinal()); }

int current_ordinal() { return thread_ordinal >= 0 ? thread_ordinal : is_rank() ? last_ordinal : 0; }

void set_ordinal(int ordinal)
{
    require_ordinal(ordinal);
    thread_ordinal = last_ordinal = ordinal;
}

OnDevice::OnDevice(size_t slot) : earlier_(thread_ordinal)
{
    if (!is_rank())
        thread_ordinal = static_cast<int>(slot);
}

OnDevice::~OnDevice() { thread_ordinal = earlier_; }

} // namespace clport::runtime
