// A device reads and writes only pinned memory, so a driver moves pageable memory through a pinned buffer, at the speed
// of one thread's memcpy. Here several threads do that, each taking the next chunk.
//
// Each has a queue to wait for. Waiting for events from several threads leaves one of the driver's spinning for good.
#include "relay.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <sched.h>
#include <system_error>
#include <thread>

namespace clport::runtime
{
namespace
{

constexpr size_t CHUNK_BYTES = MB;
// Less does not pay for starting a thread.
constexpr size_t BYTES_FOR_A_LANE = 2 * MB;

size_t usable_cores()
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

cl_int transfer_now(cl_command_queue queue, cl_mem buffer, size_t offset, char *host, size_t bytes, bool is_upload)
{
    const cl_int status = is_upload
                              ? clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, bytes, host, 0, nullptr, nullptr)
                              : clEnqueueReadBuffer(queue, buffer, CL_FALSE, offset, bytes, host, 0, nullptr, nullptr);
    return status == CL_SUCCESS ? clFinish(queue) : status;
}

} // namespace

bool Relay::open(Lane &lane)
{
    if (lane.pinned)
        return true;
    lane.queue = ClQueue(clCreateCommandQueue(service_.context, service_.device.id, 0, nullptr));
    lane.buffer = ClBuffer(
        clCreateBuffer(service_.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, CHUNK_BYTES, nullptr, nullptr));
    if (lane.queue && lane.buffer)
        lane.pinned =
            static_cast<char *>(clEnqueueMapBuffer(lane.queue, lane.buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                   CHUNK_BYTES, 0, nullptr, nullptr, nullptr));
    return lane.pinned;
}

cl_int Relay::copy(cl_command_queue queue, Place place, char *host, size_t bytes, bool is_upload)
{
    if (const cl_int status = clFinish(queue))
        return status;
    // A thread that finds the lanes in use leaves its copy to the driver.
    const std::unique_lock<std::mutex> turn(turn_, std::try_to_lock);
    const size_t wanted = turn ? std::min({bytes / BYTES_FOR_A_LANE, usable_cores(), lanes_.size()}) : 0;
    size_t count = 0;
    while (wanted > 1 && count < wanted && open(lanes_[count]))
        count++;
    if (count < 2)
        return transfer_now(queue, place.buffer, place.offset, host, bytes, is_upload);

    std::atomic<size_t> next{0};
    std::atomic<cl_int> failure{CL_SUCCESS};
    const auto serve = [&](const Lane *lane) {
        for (size_t start; failure == CL_SUCCESS && (start = next.fetch_add(CHUNK_BYTES)) < bytes;) {
            const size_t size = smaller(CHUNK_BYTES, bytes - start);
            if (is_upload)
                std::memcpy(lane->pinned, host + start, size);
            if (const cl_int status =
                    transfer_now(lane->queue, place.buffer, place.offset + start, lane->pinned, size, is_upload))
                failure = status;
            else if (!is_upload)
                std::memcpy(host + start, lane->pinned, size);
        }
    };
    std::vector<std::thread> helpers;
    helpers.reserve(count);
    try {
        for (size_t i = 1; i < count; i++)
            helpers.emplace_back(serve, &lanes_[i]);
    } catch (const std::system_error &) {
        // Those that have started take all the chunks.
    }
    serve(&lanes_[0]);
    for (std::thread &helper : helpers)
        helper.join();
    return failure;
}

} // namespace clport::runtime
