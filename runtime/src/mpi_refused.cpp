// The other MPI calls that take a buffer. With host memory they go on to the library, and with device memory they end
// the program with a message.
//
// None has more than 13 arguments, and each argument fills one register or one slot of the stack. So one signature
// serves for all: the words beyond a call's own are passed on, and never looked at.
#include <atomic>

#include "mpi_exchange.h"

namespace clport::runtime::mpi
{

const char refused_calls = 0;

namespace
{

// Marks the arguments, counted from 0, that are buffers.
constexpr unsigned at(int first, int second = -1, int third = -1)
{
    return 1u << first | (second < 0 ? 0 : 1u << second) | (third < 0 ? 0 : 1u << third);
}

using Word = const void *;

__attribute__((noinline)) int on_host_only(const char *name, std::atomic<void *> &function, unsigned buffers,
                                           const Word (&w)[13])
{
    for (int i = 0; buffers >> i; i++)
        if (buffers >> i & 1 && is_device_memory(w[i]))
            refuse(name);
    if (!function)
        function = find_function(name);
    return invoke(function, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12]);
}

} // namespace

#define REFUSED(name, buffers)                                                                                         \
    CLPORT_MPI_CALL name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k,       \
                         Word l, Word m)                                                                               \
    {                                                                                                                  \
        static std::atomic<void *> function;                                                                           \
        return on_host_only(#name, function, buffers, {a, b, c, d, e, f, g, h, i, j, k, l, m});                        \
    }

// MPI 4 has a twin of most calls for large counts.
#define LARGE(name, buffers) REFUSED(MPI_##name##_c, buffers)
#define BOTH(name, buffers) REFUSED(MPI_##name, buffers) LARGE(name, buffers)
#define SENDS(blocking, immediate) LARGE(blocking, at(0)) LARGE(immediate, at(0)) LARGE(blocking##_init, at(0))
// clang-format off
// Open MPI had persistent collectives before the standard did.
#define COLLECTIVE(blocking, immediate, buffers)                                                                       \
    LARGE(blocking, buffers) LARGE(immediate, buffers)                                                                 \
    BOTH(blocking##_init, buffers) REFUSED(MPIX_##blocking##_init, buffers)
#define FILES(verb)                                                                                                    \
    BOTH(File_##verb, at(1)) BOTH(File_i##verb, at(1)) BOTH(File_##verb##_all, at(1)) BOTH(File_i##verb##_all, at(1))  \
    BOTH(File_##verb##_shared, at(1)) BOTH(File_i##verb##_shared, at(1)) BOTH(File_##verb##_ordered, at(1))            \
    BOTH(File_##verb##_all_begin, at(1)) BOTH(File_##verb##_ordered_begin, at(1))                                      \
    BOTH(File_##verb##_at, at(2)) BOTH(File_i##verb##_at, at(2)) BOTH(File_##verb##_at_all, at(2))                     \
    BOTH(File_i##verb##_at_all, at(2)) BOTH(File_##verb##_at_all_begin, at(2))
// clang-format on

FILES(read)
FILES(write)

BOTH(Win_create, at(0))
REFUSED(MPI_Win_attach, at(1))
BOTH(Put, at(0))
BOTH(Rput, at(0))
BOTH(Get, at(0))
BOTH(Rget, at(0))
BOTH(Accumulate, at(0))
BOTH(Raccumulate, at(0))
BOTH(Get_accumulate, at(0, 3))
BOTH(Rget_accumulate, at(0, 3))
REFUSED(MPI_Fetch_and_op, at(0, 1))
REFUSED(MPI_Compare_and_swap, at(0, 1, 2))

BOTH(Buffer_attach, at(0))
BOTH(Comm_attach_buffer, at(1))
BOTH(Session_attach_buffer, at(1))
BOTH(Pack_external, at(1, 4))
BOTH(Unpack_external, at(1, 4))
BOTH(Isendrecv, at(0, 5))
BOTH(Isendrecv_replace, at(0))
REFUSED(MPI_Psend_init, at(0))
REFUSED(MPI_Precv_init, at(0))

SENDS(Send, Isend)
SENDS(Bsend, Ibsend)
SENDS(Ssend, Issend)
SENDS(Rsend, Irsend)
SENDS(Recv, Irecv)
LARGE(Mrecv, at(0))
LARGE(Imrecv, at(0))
LARGE(Sendrecv, at(0, 5))
LARGE(Sendrecv_replace, at(0))
LARGE(Pack, at(0, 3))
LARGE(Unpack, at(0, 3))
LARGE(Reduce_local, at(0, 1))

COLLECTIVE(Bcast, Ibcast, at(0))
COLLECTIVE(Gather, Igather, at(0, 3))
COLLECTIVE(Gatherv, Igatherv, at(0, 3))
COLLECTIVE(Scatter, Iscatter, at(0, 3))
COLLECTIVE(Scatterv, Iscatterv, at(0, 4))
COLLECTIVE(Allgather, Iallgather, at(0, 3))
COLLECTIVE(Allgatherv, Iallgatherv, at(0, 3))
COLLECTIVE(Alltoall, Ialltoall, at(0, 3))
COLLECTIVE(Alltoallv, Ialltoallv, at(0, 4))
COLLECTIVE(Alltoallw, Ialltoallw, at(0, 4))
COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, at(0, 3))
COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, at(0, 3))
COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, at(0, 3))
COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, at(0, 4))
COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, at(0, 4))
COLLECTIVE(Reduce, Ireduce, at(0, 1))
COLLECTIVE(Allreduce, Iallreduce, at(0, 1))
COLLECTIVE(Scan, Iscan, at(0, 1))
COLLECTIVE(Exscan, Iexscan, at(0, 1))
COLLECTIVE(Reduce_scatter, Ireduce_scatter, at(0, 1))
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, at(0, 1))

#undef FILES
#undef COLLECTIVE
#undef SENDS
#undef BOTH
#undef LARGE
#undef REFUSED

} // namespace clport::runtime::mpi
