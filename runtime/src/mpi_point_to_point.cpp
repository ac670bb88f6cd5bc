// MPI's sends and receives, and its packing, on device memory.
#include <algorithm>

#include "mpi_exchange.h"

namespace clport::runtime::mpi
{

const char point_to_point_calls = 0;

namespace
{

// At the edge of a domain the partner is MPI_PROC_NULL, and the buffer may well lie outside the array.
int count_for(int rank, int count) { return rank < 0 && known_family() && rank == family().nobody ? 0 : count; }

// Runs a blocking call that receives, and gives it a status even if the program has none.
template <class Call> int receive(Exchange &exchange, void *status, Call call)
{
    if (exchange.is_empty())
        return call(status);
    Status spare{};
    status = status_or(status, spare);
    return exchange.run([&] { return call(status); }, status);
}

// Replaces the part of a packed buffer that `count` elements take from `position` on.
void *replace_packed(Exchange &exchange, const void *buffer, int size, int position, int count, Handle type, Use use)
{
    if (!is_device_memory(buffer))
        return const_cast<void *>(buffer);
    const Offset bytes = std::min<Offset>(count * Datatype(type).size, size - position);
    return exchange.replace(buffer, {{position, bytes, Datatype(family().byte)}}, use);
}

} // namespace

// Each mode of sending has a blocking, an immediate and a persistent call.
#define SENDS(blocking, immediate)                                                                                     \
    CLPORT_MPI_CALL MPI_##blocking(const void *from, int count, Handle type, int rank, int tag, Handle comm)           \
    {                                                                                                                  \
        Exchange exchange(__func__);                                                                                   \
        from = exchange.replace(from, count_for(rank, count), type, Read);                                             \
        return exchange.run([&] { return CLPORT_MPI(blocking, from, count, type, rank, tag, comm); });                 \
    }                                                                                                                  \
    CLPORT_MPI_CALL MPI_##immediate(const void *from, int count, Handle type, int rank, int tag, Handle comm,          \
                                    void *request)                                                                     \
    {                                                                                                                  \
        Exchange exchange(__func__);                                                                                   \
        from = exchange.replace(from, count_for(rank, count), type, Read);                                             \
        return exchange.start(request,                                                                                 \
                              [&] { return CLPORT_MPI(immediate, from, count, type, rank, tag, comm, request); });     \
    }                                                                                                                  \
    CLPORT_MPI_CALL MPI_##blocking##_init(const void *from, int count, Handle type, int rank, int tag, Handle comm,    \
                                          void *request)                                                               \
    {                                                                                                                  \
        Exchange exchange(__func__);                                                                                   \
        from = exchange.replace(from, count_for(rank, count), type, Read);                                             \
        return exchange.attach(CLPORT_MPI(blocking##_init, from, count, type, rank, tag, comm, request), request,      \
                               true);                                                                                  \
    }

SENDS(Send, Isend)
SENDS(Bsend, Ibsend)
SENDS(Ssend, Issend)
SENDS(Rsend, Irsend)
#undef SENDS

CLPORT_MPI_CALL MPI_Recv(void *to, int count, Handle type, int rank, int tag, Handle comm, void *status)
{
    Exchange exchange(__func__);
    to = exchange.replace(to, count_for(rank, count), type, Receive);
    return receive(exchange, status, [&](void *s) { return CLPORT_MPI(Recv, to, count, type, rank, tag, comm, s); });
}

CLPORT_MPI_CALL MPI_Irecv(void *to, int count, Handle type, int rank, int tag, Handle comm, void *request)
{
    Exchange exchange(__func__);
    to = exchange.replace(to, count_for(rank, count), type, Receive);
    return exchange.start(request, [&] { return CLPORT_MPI(Irecv, to, count, type, rank, tag, comm, request); });
}

CLPORT_MPI_CALL MPI_Recv_init(void *to, int count, Handle type, int rank, int tag, Handle comm, void *request)
{
    Exchange exchange(__func__);
    to = exchange.replace(to, count_for(rank, count), type, Receive);
    return exchange.attach(CLPORT_MPI(Recv_init, to, count, type, rank, tag, comm, request), request, true);
}

CLPORT_MPI_CALL MPI_Mrecv(void *to, int count, Handle type, void *message, void *status)
{
    Exchange exchange(__func__);
    to = exchange.replace(to, count, type, Receive);
    return receive(exchange, status, [&](void *s) { return CLPORT_MPI(Mrecv, to, count, type, message, s); });
}

CLPORT_MPI_CALL MPI_Imrecv(void *to, int count, Handle type, void *message, void *request)
{
    Exchange exchange(__func__);
    to = exchange.replace(to, count, type, Receive);
    return exchange.start(request, [&] { return CLPORT_MPI(Imrecv, to, count, type, message, request); });
}

CLPORT_MPI_CALL MPI_Sendrecv(const void *from, int from_count, Handle from_type, int target, int from_tag, void *to,
                             int to_count, Handle to_type, int source, int to_tag, Handle comm, void *status)
{
    Exchange exchange(__func__);
    from = exchange.replace(from, count_for(target, from_count), from_type, Read);
    to = exchange.replace(to, count_for(source, to_count), to_type, Receive);
    return receive(exchange, status, [&](void *s) {
        return CLPORT_MPI(Sendrecv, from, from_count, from_type, target, from_tag, to, to_count, to_type, source,
                          to_tag, comm, s);
    });
}

CLPORT_MPI_CALL MPI_Sendrecv_replace(void *buffer, int count, Handle type, int target, int from_tag, int source,
                                     int to_tag, Handle comm, void *status)
{
    Exchange exchange(__func__);
    buffer = exchange.replace(buffer, count, type, Update);
    return exchange.run([&] {
        return CLPORT_MPI(Sendrecv_replace, buffer, count, type, target, from_tag, source, to_tag, comm, status);
    });
}

CLPORT_MPI_CALL MPI_Pack(const void *from, int count, Handle type, void *to, int size, int *position, Handle comm)
{
    Exchange exchange(__func__);
    from = exchange.replace(from, count, type, Read);
    to = replace_packed(exchange, to, size, *position, count, type, Write);
    return exchange.run([&] { return CLPORT_MPI(Pack, from, count, type, to, size, position, comm); });
}

CLPORT_MPI_CALL MPI_Unpack(const void *from, int size, int *position, void *to, int count, Handle type, Handle comm)
{
    Exchange exchange(__func__);
    from = replace_packed(exchange, from, size, *position, count, type, Read);
    to = exchange.replace(to, count, type, Write);
    return exchange.run([&] { return CLPORT_MPI(Unpack, from, size, position, to, count, type, comm); });
}

} // namespace clport::runtime::mpi
