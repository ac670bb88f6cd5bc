// Only the environment can tell NVIDIA's driver how many connections to open.
#include "connections.h"

#include <atomic>
#include <cstdlib>
#include <list>
#include <unistd.h>
#include <vector>

namespace clport::runtime
{
namespace
{

#define KERNEL_CONNECTIONS "CUDA_DEVICE_MAX_CONNECTIONS"
#define COPY_CONNECTIONS "CUDA_DEVICE_MAX_COPY_CONNECTIONS"

// The second one for kernels is the runtime's own, with which an allocation need not wait for the program's work.
char few_for_kernels[] = KERNEL_CONNECTIONS "=2", few_for_copies[] = COPY_CONNECTIONS "=1";

std::atomic<bool> expects_streams{false};

} // namespace

FewConnections::FewConnections()
{
    if (expects_streams || std::getenv(KERNEL_CONNECTIONS) || std::getenv(COPY_CONNECTIONS))
        return;
    // setenv might free the list while another thread reads it. This one is never freed.
    static auto &lists = *new std::list<std::vector<char *>>;
    std::vector<char *> &list = lists.emplace_back();
    for (char **entry = environ; entry && *entry; entry++)
        list.push_back(*entry);
    list.insert(list.end(), {few_for_kernels, few_for_copies, nullptr});
    __atomic_store_n(&environ, list.data(), __ATOMIC_RELEASE);
    is_set_ = true;
}

// The program, and those that it starts, find the environment as it was.
FewConnections::~FewConnections()
{
    if (is_set_) {
        unsetenv(COPY_CONNECTIONS);
        unsetenv(KERNEL_CONNECTIONS);
    }
}

#undef KERNEL_CONNECTIONS
#undef COPY_CONNECTIONS

} // namespace clport::runtime

void clport_expect_streams() { clport::runtime::expects_streams = true; }
