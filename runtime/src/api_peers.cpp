// The CUDA calls for one device's access to another's memory. Only devices that share the host's memory have it.
#include "context.h"

using namespace clport::runtime;

namespace
{

bool can_access(int device, int peer)
{
    require_ordinal(device);
    require_ordinal(peer);
    return slot_of(device) != slot_of(peer) && device_of(device).shares_memory && device_of(peer).shares_memory;
}

} // namespace

cudaError_t cudaDeviceCanAccessPeer(int *answer, int device, int peer)
{
    return guarded([&] {
        const bool can = can_access(device, peer);
        require(answer);
        *answer = can;
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags)
{
    return with_context([&](Context &context) {
        const bool can = can_access(current_ordinal(), peer);
        require(!flags);
        require(can, cudaErrorPeerAccessUnsupported);
        require(context.peers.insert(slot_of(peer)).second, cudaErrorPeerAccessAlreadyEnabled);
    });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    return with_context([&](Context &context) {
        require_ordinal(peer);
        require(context.peers.erase(slot_of(peer)), cudaErrorPeerAccessNotEnabled);
    });
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int device, int peer)
{
    return guarded([&] {
        const bool can = can_access(device, peer);
        require(device != peer, cudaErrorInvalidDevice);
        require(value && attribute >= cudaDevP2PAttrPerformanceRank &&
                attribute <= cudaDevP2PAttrCudaArrayAccessSupported);
        *value = attribute != cudaDevP2PAttrPerformanceRank && can;
    });
}
