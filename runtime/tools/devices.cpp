// clport-devices: lists the OpenCL devices as a translated program sees them, and marks the one it would use.
#include <algorithm>
#include <cstdio>

#include "../src/device.h"

using namespace clport::runtime;

namespace
{

const char *name_of(Pointers pointers)
{
    switch (pointers) {
    case Pointers::Raw:
        return "raw addresses";
    case Pointers::Svm:
        return "SVM";
    case Pointers::Offsets:
        break;
    }
    return "buffer and offset";
}

} // namespace

int main()
{
    // When there is no device to choose, this prints why and what to do.
    const Device *chosen = nullptr;
    if (guarded([&] { chosen = &chosen_device(); }) != cudaSuccess)
        return 1;

    const std::vector<Device> &devices = all_devices();
    int name_width = 6, platform_width = 8;
    for (const Device &device : devices) {
        name_width = std::max(name_width, static_cast<int>(device.name.size()));
        platform_width = std::max(platform_width, static_cast<int>(device.platform_name.size()));
    }
    std::printf("   #  %-*s  %-*s  Type     Memory  fp64  Pointers\n", name_width, "Device", platform_width,
                "Platform");
    for (size_t i = 0; i < devices.size(); i++) {
        const Device &device = devices[i];
        const char *type = device.gpu ? "GPU" : device.cpu ? "CPU" : "other";
        std::printf("%c %2zu  %-*s  %-*s  %-5s  %5.1f GB  %-4s  %s\n", device.id == chosen->id ? '*' : ' ', i,
                    name_width, device.name.c_str(), platform_width, device.platform_name.c_str(), type,
                    static_cast<double>(device.memory) / GB, device.doubles ? "yes" : "no", name_of(device.pointers));
    }
    std::printf("\nPrograms use the device marked *. To choose another, set CLPORT_DEVICE to its number or part of its "
                "name.\n");
    return 0;
}
