// Where this process stands among those that an MPI launcher or a batch system has started on the machine.
#ifndef CLPORT_RANKS_H
#define CLPORT_RANKS_H

namespace clport::runtime
{

// A process that runs alone is rank 0 of 1.
struct LocalRank {
    int rank, count;
};

const LocalRank &local_rank();

} // namespace clport::runtime

#endif
