// The host copies that one MPI operation uses in place of device memory.
#ifndef CLPORT_MPI_EXCHANGE_H
#define CLPORT_MPI_EXCHANGE_H

#include <memory>
#include <optional>

#include "mpi_layout.h"

namespace clport::runtime::mpi
{

// Does not start a device.
bool is_device_memory(const void *pointer);

// Elements that lie together in a buffer, from `start` bytes into it.
struct Block {
    Offset start, count;
    Datatype type;
};

using Blocks = std::vector<Block>;

enum Use {
    Read = 1,
    Write = 2,
    Update = Read | Write, // what MPI leaves alone keeps its value
    Receive = 4            // the status says how much was written
};

class Exchange
{
public:
    explicit Exchange(const char *call) : call_(call) {}
    Exchange(Exchange &&other) noexcept;
    ~Exchange();

    // Returns what to give MPI for a device buffer: host memory with the same layout, so counts and types stay valid.
    void *replace(const void *buffer, Blocks blocks, Use use);
    // The same for `count` elements, in a buffer that may also be the host's.
    void *replace(const void *buffer, Offset count, Handle type, Use use);
    // Of the last buffer, only the first `count` elements are to be written.
    void write_only(Offset count, Handle type);

    const char *call() const { return call_; }
    bool is_empty() const { return copies_.empty(); }
    bool writes() const;

    // Copies from the device, before the operation starts.
    void fetch();
    // Copies to the device, once it is complete.
    void deliver(const void *status);

    // Runs a blocking call.
    template <class Call> int run(Call call, const void *status = nullptr)
    {
        fetch();
        const int error = call();
        if (!error)
            deliver(status);
        return error;
    }

    // Runs a call that starts an operation, and leaves the delivery to whichever call completes the request.
    template <class Call> int start(void *request, Call call)
    {
        fetch();
        return attach(call(), request, false);
    }

    // Hands the copies over to a new request, unless there was an `error`, which it returns.
    int attach(int error, void *request, bool persistent);

private:
    struct Copy {
        Address device, host; // where the buffer starts on each side
        std::unique_ptr<char[]> memory;
        Offset low, high; // the bounds of the data
        Rectangles read, written;
        std::optional<Block> receives;
    };

    void move(const Copy &copy, const Rectangle &place, cudaMemcpyKind kind) const;
    void hold_datatype();

    const char *call_;
    std::vector<Copy> copies_;
    std::optional<Handle> held_;
};

// The status to give MPI: the program's, or `spare` if it ignores it.
void *status_or(void *status, Status &spare);

} // namespace clport::runtime::mpi

#endif
