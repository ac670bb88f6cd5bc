// MPI's collectives on device memory. For each, one function replaces the buffers that this rank uses, and serves the
// blocking and the immediate call. Arguments that count only at the root may hold anything elsewhere.
//
// Programs name more room to receive into than is sent, and a neighbour may be absent. So except in a reduction, a
// buffer that will be written is read first.
#include "context.h"
#include "mpi_exchange.h"

namespace clport::runtime::mpi
{

const char collective_calls = 0;

namespace
{

// How a buffer is divided among ranks: evenly, or by counts and displacements in elements or in bytes.
struct Shares {
    int count;
    Handle type;
    const int *counts = nullptr, *displacements = nullptr;
    const void *types = nullptr; // one for each rank, in which case displacements are in bytes
    const Offset *wide_displacements = nullptr;

    Blocks blocks(int ranks) const
    {
        if (!counts)
            return count > 0 ? Blocks{{0, Offset{count} * ranks, Datatype(type)}} : Blocks{};
        Blocks all;
        for (int i = 0; i < ranks; i++) {
            if (counts[i] <= 0)
                continue;
            const Datatype elements(types ? handle_at(types, i) : type);
            const Offset displacement = wide_displacements ? wide_displacements[i] : displacements[i];
            all.push_back({displacement * (types ? 1 : elements.extent), counts[i], elements});
        }
        return all;
    }
};

Shares even(int count, Handle type) { return {count, type}; }
Shares varying(const int *counts, const int *displacements, Handle type) { return {0, type, counts, displacements}; }

Shares typed(const int *counts, const int *displacements, const void *types)
{
    return {0, 0, counts, displacements, types};
}

Shares typed(const int *counts, const Offset *displacements, const void *types)
{
    return {0, 0, counts, nullptr, types, displacements};
}

enum class Among { One, All, Sources, Targets };

class Collective : public Exchange
{
public:
    Collective(const char *call, Handle comm) : Exchange(call), comm_(comm) {}

    void broadcast(void *&buffer, Shares shares, int root)
    {
        if (involves_device(buffer, shares))
            divide(buffer, shares, Among::One, rank() == root ? Read : Update);
    }

    void gather(void *&from, Shares sent, void *&to, Shares received, int root)
    {
        divide(from, sent, Among::One, Read);
        if (is_root(root, to))
            divide(to, received, Among::All, Update);
    }

    void scatter(void *&from, Shares sent, void *&to, Shares received, int root)
    {
        if (is_root(root, from))
            divide(from, sent, Among::All, Read);
        divide(to, received, Among::One, Update);
    }

    void to_all(void *&from, Shares sent, Among targets, void *&to, Shares received, Among sources)
    {
        divide(from, sent, targets, Read);
        divide(to, received, sources, Update);
    }

    void reduce(void *&from, void *&to, Shares shares, int root)
    {
        divide(from, shares, Among::One, Read);
        if (is_root(root, to))
            reduce_into(from, to, shares);
    }

    void reduce_to_all(void *&from, void *&to, Shares shares)
    {
        divide(from, shares, Among::One, Read);
        reduce_into(from, to, shares);
    }

    // `counts` is null if each rank gets `count`.
    void reduce_scatter(void *&from, void *&to, const int *counts, int count, Handle type)
    {
        if (!involves_device(from, even(1, type)) && !involves_device(to, even(1, type)))
            return;
        Offset total = 0;
        for (int i = 0, all = ranks(Among::All); i < all; i++)
            total += counts ? counts[i] : count;
        const int own = counts ? counts[rank()] : count;
        if (address_of(from) == family().in_place) {
            to = replace(to, {{0, total, Datatype(type)}}, Read);
            write_only(own, type);
        } else {
            from = replace(from, total, type, Read);
            to = replace(to, own, type, Write);
        }
    }

private:
    bool is_intercommunicator() const
    {
        int answer = 0;
        CLPORT_MPI(Comm_test_inter, comm_, &answer);
        return answer;
    }

    // With MPI_BOTTOM that takes a look at the datatypes, of which a rank that sits an operation out need have none.
    bool involves_device(const void *buffer, const Shares &shares, Among among = Among::One) const
    {
        if (buffer && is_device_memory(buffer)) {
            family();
            if (is_intercommunicator())
                refuse(call(), " on an intercommunicator");
            return true;
        }
        if (buffer || !has_context() || !known_family() || is_intercommunicator())
            return false;
        for (const Block &block : shares.blocks(ranks(among)))
            if (is_device_memory(pointer_to(block.start + block.type.first)))
                return true;
        return false;
    }

    // Whether `buffer`, which only the root uses, needs a look.
    bool is_root(int root, const void *buffer) const
    {
        if (buffer ? !involves_device(buffer, {}) : !has_context() || !known_family() || is_intercommunicator())
            return false;
        return rank() == root;
    }

    void divide(void *&buffer, const Shares &shares, Among among, Use use)
    {
        if (involves_device(buffer, shares, among))
            buffer = replace(buffer, shares.blocks(ranks(among)), use);
    }

    void reduce_into(const void *from, void *&to, Shares shares)
    {
        if (involves_device(to, shares))
            divide(to, shares, Among::One, address_of(from) == family().in_place ? Update : Write);
    }

    int rank() const
    {
        int own = 0;
        CLPORT_MPI(Comm_rank, comm_, &own);
        return own;
    }

    int ranks(Among among) const
    {
        int count = 1, topology = 0, targets = 0, weighted = 0;
        if (among == Among::All)
            CLPORT_MPI(Comm_size, comm_, &count);
        if (among == Among::One || among == Among::All)
            return count;
        CLPORT_MPI(Topo_test, comm_, &topology);
        if (topology == family().cartesian) {
            CLPORT_MPI(Cartdim_get, comm_, &count);
            return 2 * count;
        }
        if (topology == family().graph) {
            CLPORT_MPI(Graph_neighbors_count, comm_, rank(), &count);
            return count;
        }
        CLPORT_MPI(Dist_graph_neighbors_count, comm_, &count, &targets, &weighted);
        return among == Among::Sources ? count : targets;
    }

    const Handle comm_;
};

} // namespace

#define LIST(...) __VA_ARGS__
#define COLLECTIVE(blocking, immediate, parameters, arguments, replacement)                                            \
    CLPORT_MPI_CALL MPI_##blocking(LIST parameters, Handle comm)                                                       \
    {                                                                                                                  \
        Collective collective(__func__, comm);                                                                         \
        collective.replacement;                                                                                        \
        return collective.run([&] { return CLPORT_MPI(blocking, LIST arguments, comm); });                             \
    }                                                                                                                  \
    CLPORT_MPI_CALL MPI_##immediate(LIST parameters, Handle comm, void *request)                                       \
    {                                                                                                                  \
        Collective collective(__func__, comm);                                                                         \
        collective.replacement;                                                                                        \
        return collective.start(request, [&] { return CLPORT_MPI(immediate, LIST arguments, comm, request); });        \
    }

// Below, n is a count, d a displacement and t a datatype: 1 for what is sent, and 2 for what is received.
using Ints = const int *;

// clang-format off
COLLECTIVE(Bcast, Ibcast, (void *buffer, int n, Handle t, int root), (buffer, n, t, root),
           broadcast(buffer, even(n, t), root))

COLLECTIVE(Gather, Igather, (void *from, int n1, Handle t1, void *to, int n2, Handle t2, int root),
           (from, n1, t1, to, n2, t2, root), gather(from, even(n1, t1), to, even(n2, t2), root))
COLLECTIVE(Gatherv, Igatherv, (void *from, int n1, Handle t1, void *to, Ints n2, Ints d2, Handle t2, int root),
           (from, n1, t1, to, n2, d2, t2, root), gather(from, even(n1, t1), to, varying(n2, d2, t2), root))
COLLECTIVE(Scatter, Iscatter, (void *from, int n1, Handle t1, void *to, int n2, Handle t2, int root),
           (from, n1, t1, to, n2, t2, root), scatter(from, even(n1, t1), to, even(n2, t2), root))
COLLECTIVE(Scatterv, Iscatterv, (void *from, Ints n1, Ints d1, Handle t1, void *to, int n2, Handle t2, int root),
           (from, n1, d1, t1, to, n2, t2, root), scatter(from, varying(n1, d1, t1), to, even(n2, t2), root))

// These exist among all ranks and among neighbours. The latter's Alltoallw has wider displacements.
#define TO_ALL(gather, igather, all, iall, targets, sources, Displacement)                                             \
    COLLECTIVE(gather, igather, (void *from, int n1, Handle t1, void *to, int n2, Handle t2),                          \
               (from, n1, t1, to, n2, t2), to_all(from, even(n1, t1), Among::One, to, even(n2, t2), sources))          \
    COLLECTIVE(gather##v, igather##v, (void *from, int n1, Handle t1, void *to, Ints n2, Ints d2, Handle t2),          \
               (from, n1, t1, to, n2, d2, t2),                                                                         \
               to_all(from, even(n1, t1), Among::One, to, varying(n2, d2, t2), sources))                               \
    COLLECTIVE(all, iall, (void *from, int n1, Handle t1, void *to, int n2, Handle t2),                                \
               (from, n1, t1, to, n2, t2), to_all(from, even(n1, t1), targets, to, even(n2, t2), sources))             \
    COLLECTIVE(all##v, iall##v, (void *from, Ints n1, Ints d1, Handle t1, void *to, Ints n2, Ints d2, Handle t2),      \
               (from, n1, d1, t1, to, n2, d2, t2),                                                                     \
               to_all(from, varying(n1, d1, t1), targets, to, varying(n2, d2, t2), sources))                           \
    COLLECTIVE(all##w, iall##w, (void *from, Ints n1, const Displacement *d1, const void *t1,                          \
                                 void *to, Ints n2, const Displacement *d2, const void *t2),                           \
               (from, n1, d1, t1, to, n2, d2, t2),                                                                     \
               to_all(from, typed(n1, d1, t1), targets, to, typed(n2, d2, t2), sources))

TO_ALL(Allgather, Iallgather, Alltoall, Ialltoall, Among::All, Among::All, int)
TO_ALL(Neighbor_allgather, Ineighbor_allgather, Neighbor_alltoall, Ineighbor_alltoall, Among::Targets, Among::Sources,
       Offset)

COLLECTIVE(Reduce, Ireduce, (void *from, void *to, int n, Handle t, Handle op, int root), (from, to, n, t, op, root),
           reduce(from, to, even(n, t), root))
COLLECTIVE(Allreduce, Iallreduce, (void *from, void *to, int n, Handle t, Handle op), (from, to, n, t, op),
           reduce_to_all(from, to, even(n, t)))
COLLECTIVE(Scan, Iscan, (void *from, void *to, int n, Handle t, Handle op), (from, to, n, t, op),
           reduce_to_all(from, to, even(n, t)))
// The first rank's result is left as it was.
COLLECTIVE(Exscan, Iexscan, (void *from, void *to, int n, Handle t, Handle op), (from, to, n, t, op),
           to_all(from, even(n, t), Among::One, to, even(n, t), Among::One))
COLLECTIVE(Reduce_scatter, Ireduce_scatter, (void *from, void *to, Ints n, Handle t, Handle op), (from, to, n, t, op),
           reduce_scatter(from, to, n, 0, t))
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, (void *from, void *to, int n, Handle t, Handle op),
           (from, to, n, t, op), reduce_scatter(from, to, nullptr, n, t))
// clang-format on

#undef TO_ALL
#undef COLLECTIVE
#undef LIST

CLPORT_MPI_CALL MPI_Reduce_local(const void *from, void *to, int count, Handle type, Handle op)
{
    Exchange exchange(__func__);
    from = exchange.replace(from, count, type, Read);
    to = exchange.replace(to, count, type, Update);
    return exchange.run([&] { return CLPORT_MPI(Reduce_local, from, to, count, type, op); });
}

} // namespace clport::runtime::mpi
