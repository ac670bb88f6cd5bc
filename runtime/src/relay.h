// Large copies between pageable memory and a device that has memory of its own.
#ifndef CLPORT_RELAY_H
#define CLPORT_RELAY_H

#include <array>
#include <mutex>

#include "service.h"

namespace clport::runtime
{

class Relay
{
public:
    explicit Relay(const Service &service) : service_(service) {}

    // Whether copy() is faster than the driver's own call, as measured on NVIDIA's.
    bool pays(size_t bytes, bool is_upload) const
    {
        return service_.device.nvidia && bytes >= (is_upload ? 4 : 16) * MB;
    }

    // Waits for the work in the queue, and then copies. Needs no lock, but a thread-safe driver.
    cl_int copy(cl_command_queue queue, Place place, char *host, size_t bytes, bool is_upload);

private:
    // What one thread works with. It is made when first needed.
    struct Lane {
        ClQueue queue;
        ClBuffer buffer;
        char *pinned = nullptr;
    };
    bool open(Lane &lane);

    const Service &service_;
    std::mutex turn_;
    std::array<Lane, 8> lanes_;
};

} // namespace clport::runtime

#endif
