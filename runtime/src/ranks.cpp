// Reads the launchers' environment variables, which unlike MPI's calls can be asked before MPI_Init.
#include "ranks.h"

#include <cstdlib>

namespace clport::runtime
{
namespace
{

// An MPI's own launcher comes first: inside a batch job, it passes on the job's variables unchanged to every rank.
constexpr struct {
    const char *rank, *count;
} LAUNCHERS[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"}, // MPICH and Intel MPI
    {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
    {"JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_LOCAL_SIZE"},
    {"FLUX_TASK_LOCAL_ID", nullptr},
    {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"}, // a list such as 4(x2),3, which starts with the first node's
};

// The number that a variable starts with, or -1.
int number_in(const char *variable)
{
    const char *text = variable ? std::getenv(variable) : nullptr;
    const long number = text && *text >= '0' && *text <= '9' ? std::strtol(text, nullptr, 10) : -1;
    return number < 1000000 ? static_cast<int>(number) : -1;
}

LocalRank find_local_rank()
{
    for (const auto &launcher : LAUNCHERS)
        if (const int rank = number_in(launcher.rank); rank >= 0) {
            const int count = number_in(launcher.count);
            return {rank, count > rank ? count : rank + 1};
        }
    return {0, 1};
}

} // namespace

const LocalRank &local_rank()
{
    static const LocalRank found = find_local_rank();
    return found;
}

} // namespace clport::runtime
