// Keeps the host copies of operations in flight, and delivers them in whichever call finds the request complete.
//
// A call takes its requests' entries out of the table before MPI sees them, and puts back those that remain. Another
// thread may be given a handle again as soon as MPI has freed it.
#include <atomic>
#include <cstring>
#include <list>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "mpi_exchange.h"

namespace clport::runtime::mpi
{

const char request_calls = 0;

namespace
{

struct Operation {
    Exchange exchange;
    bool persistent, active;
};

// Operations that were complete from the start may all have one handle.
using Operations = std::list<Operation>;

struct Table {
    std::mutex mutex;
    std::unordered_map<Handle, Operations> in_flight;
    // Sends whose request the program has freed. MPI may still be reading their copies.
    std::list<std::pair<Handle, Operations>> abandoned;
    std::atomic<bool> is_empty{true};
};

Table &table()
{
    static Table &made = *new Table;
    return made;
}

void put(Handle request, Operations &operations)
{
    const std::lock_guard<std::mutex> guard(table().mutex);
    Operations &all = table().in_flight[request];
    all.splice(all.end(), operations);
    table().is_empty = false;
}

bool is_complete(Handle request, Status &status)
{
    int complete = 0;
    CLPORT_MPI(Request_get_status, request, &complete, &status);
    return complete;
}

void free_abandoned()
{
    decltype(Table::abandoned) sends;
    std::unique_lock<std::mutex> guard(table().mutex);
    sends.swap(table().abandoned);
    guard.unlock();
    sends.remove_if([](auto &send) {
        Status status;
        return is_complete(send.first, status) && !CLPORT_MPI(Request_free, &send.first);
    });
    guard.lock();
    table().abandoned.splice(table().abandoned.end(), sends);
}

// The operations on device memory among the requests of one call.
class Requests
{
public:
    Requests(int count, void *requests) : requests_(requests)
    {
        if (table().is_empty || !requests)
            return;
        const std::lock_guard<std::mutex> guard(table().mutex);
        for (int i = 0; i < count; i++)
            if (auto entry = table().in_flight.extract(handle_at(requests, i))) {
                taken_.resize(count);
                taken_[i] = {entry.key(), std::move(entry.mapped())};
            }
        table().is_empty = table().in_flight.empty();
    }

    ~Requests()
    {
        for (size_t i = 0; i < taken_.size(); i++)
            if (!taken_[i].operations.empty() && handle_at(requests_, i) != family().null_request)
                put(handle_at(requests_, i), taken_[i].operations);
    }

    // The statuses to give MPI. A delivery needs them even if the program does not.
    void *statuses(void *given, int count)
    {
        if (!taken_.empty() && address_of(given) == family().ignored_status) {
            spare_.resize(count);
            given = spare_.data();
        }
        return statuses_ = given;
    }

    void start()
    {
        for (Taken &taken : taken_)
            for (Operation &operation : taken.operations) {
                operation.exchange.fetch();
                operation.active = true;
            }
    }

    void complete(int index, int status_index)
    {
        if (index < 0 || static_cast<size_t>(index) >= taken_.size())
            return;
        for (Operation &operation : taken_[index].operations)
            if (std::exchange(operation.active, false))
                operation.exchange.deliver(static_cast<char *>(statuses_) + status_index * family().status_bytes);
    }

    // After an error, only some of the requests may be complete.
    void complete_all(int error)
    {
        Status status;
        for (size_t i = 0; i < taken_.size(); i++) {
            const Operations &operations = taken_[i].operations;
            if (!error || handle_at(requests_, i) == family().null_request ||
                (!operations.empty() && operations.front().persistent && is_complete(taken_[i].request, status)))
                complete(i, i);
        }
    }

    void complete_some(int count, const int *indices)
    {
        for (int i = 0; i < count && static_cast<size_t>(i) < taken_.size(); i++)
            complete(indices[i], i);
    }

    // For MPI_Request_free. Returns whether the request has to live on, in which case it is no longer the program's.
    bool abandon()
    {
        if (taken_.empty() || !taken_[0].operations.front().active)
            return false;
        auto &[request, operations] = taken_[0];
        Status status;
        statuses_ = &status;
        if (is_complete(request, status)) {
            complete(0, 0);
            return false;
        }
        if (operations.front().exchange.writes())
            stop(formatted("MPI_Request_free was given an unfinished %s into device memory, whose data would never "
                           "arrive.\n  Complete it with MPI_Wait or MPI_Test instead.",
                           operations.front().exchange.call()));
        const std::lock_guard<std::mutex> guard(table().mutex);
        table().abandoned.emplace_back(request, std::move(operations));
        std::memcpy(requests_, &family().null_request, family().handle_bytes);
        return true;
    }

private:
    struct Taken {
        Handle request;
        Operations operations;
    };

    void *const requests_;
    void *statuses_ = nullptr;
    std::vector<Taken> taken_; // empty, or one for each request
    std::vector<Status> spare_;
};

} // namespace

int Exchange::attach(int error, void *request, bool persistent)
{
    if (error || is_empty())
        return error;
    free_abandoned();
    hold_datatype();
    Operations operations;
    operations.push_back({std::move(*this), persistent, !persistent});
    put(handle_at(request, 0), operations);
    return 0;
}

CLPORT_MPI_CALL MPI_Wait(void *request, void *status)
{
    Requests ours(1, request);
    const int error = CLPORT_MPI(Wait, request, ours.statuses(status, 1));
    ours.complete_all(error);
    return error;
}

CLPORT_MPI_CALL MPI_Test(void *request, int *complete, void *status)
{
    Requests ours(1, request);
    const int error = CLPORT_MPI(Test, request, complete, ours.statuses(status, 1));
    if (error || *complete)
        ours.complete_all(error);
    return error;
}

CLPORT_MPI_CALL MPI_Waitall(int count, void *requests, void *statuses)
{
    Requests ours(count, requests);
    const int error = CLPORT_MPI(Waitall, count, requests, ours.statuses(statuses, count));
    ours.complete_all(error);
    return error;
}

CLPORT_MPI_CALL MPI_Testall(int count, void *requests, int *complete, void *statuses)
{
    Requests ours(count, requests);
    const int error = CLPORT_MPI(Testall, count, requests, complete, ours.statuses(statuses, count));
    if (error || *complete)
        ours.complete_all(error);
    return error;
}

// In these four, MPI_UNDEFINED is negative and completes nothing.

CLPORT_MPI_CALL MPI_Waitany(int count, void *requests, int *index, void *status)
{
    Requests ours(count, requests);
    const int error = CLPORT_MPI(Waitany, count, requests, index, ours.statuses(status, 1));
    ours.complete(*index, 0);
    return error;
}

CLPORT_MPI_CALL MPI_Testany(int count, void *requests, int *index, int *complete, void *status)
{
    Requests ours(count, requests);
    const int error = CLPORT_MPI(Testany, count, requests, index, complete, ours.statuses(status, 1));
    if (*complete)
        ours.complete(*index, 0);
    return error;
}

CLPORT_MPI_CALL MPI_Waitsome(int count, void *requests, int *completed, int *indices, void *statuses)
{
    Requests ours(count, requests);
    const int error = CLPORT_MPI(Waitsome, count, requests, completed, indices, ours.statuses(statuses, count));
    ours.complete_some(*completed, indices);
    return error;
}

CLPORT_MPI_CALL MPI_Testsome(int count, void *requests, int *completed, int *indices, void *statuses)
{
    Requests ours(count, requests);
    const int error = CLPORT_MPI(Testsome, count, requests, completed, indices, ours.statuses(statuses, count));
    ours.complete_some(*completed, indices);
    return error;
}

CLPORT_MPI_CALL MPI_Request_get_status(Handle request, int *complete, void *status)
{
    Requests ours(1, &request);
    const int error = CLPORT_MPI(Request_get_status, request, complete, ours.statuses(status, 1));
    if (!error && *complete)
        ours.complete(0, 0);
    return error;
}

CLPORT_MPI_CALL MPI_Request_free(void *request)
{
    Requests ours(1, request);
    return ours.abandon() ? 0 : CLPORT_MPI(Request_free, request);
}

CLPORT_MPI_CALL MPI_Start(void *request)
{
    Requests ours(1, request);
    ours.start();
    return CLPORT_MPI(Start, request);
}

CLPORT_MPI_CALL MPI_Startall(int count, void *requests)
{
    Requests ours(count, requests);
    ours.start();
    return CLPORT_MPI(Startall, count, requests);
}

} // namespace clport::runtime::mpi
