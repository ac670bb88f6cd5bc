// The runtime makes any MPI take device pointers by standing between it and the program. It defines the MPI calls that
// take a buffer, and each hands the library's own a copy in host memory. That happens when the program is linked, so it
// does not matter what compiled the caller.
//
// The runtime is built without an mpi.h. Every MPI passes a handle as it would an integer, which is all that a call
// with host memory needs. This file finds the library's functions, and the few constants that device memory needs.
#ifndef CLPORT_MPI_LIBRARY_H
#define CLPORT_MPI_LIBRARY_H

#include "support.h"

// Weak, so that a program's own definition, such as a serial stand-in for MPI, takes its place.
#define CLPORT_MPI_CALL extern "C" __attribute__((weak, visibility("default"))) int

// Calls the library's MPI_name. The arguments' types make the signature, so they must be exact.
#define CLPORT_MPI(name, ...)                                                                                          \
    clport::runtime::mpi::invoke(                                                                                      \
        [] {                                                                                                           \
            static void *const function = clport::runtime::mpi::find_function("MPI_" #name);                           \
            return function;                                                                                           \
        }(),                                                                                                           \
        __VA_ARGS__)

namespace clport::runtime::mpi
{

// A communicator, datatype, operation or request. Where those are ints, the upper half means nothing.
using Handle = std::uintptr_t;
using Offset = std::ptrdiff_t;

// Has room for any library's MPI_Status.
struct Status {
    long long words[4];
};

// What differs between the two families of MPI, Open MPI's and MPICH's.
struct Family {
    size_t handle_bytes, status_bytes;
    Address ignored_status, in_place;
    Handle byte, self, null_request;
    int nobody, cartesian, graph;
};

// Null if the library is of neither.
const Family *known_family();
// Ends the program in that case.
const Family &family();

// An element of an array of handles.
Handle handle_at(const void *handles, size_t index);

void *find_function(const char *name);

template <class... Arguments> int invoke(void *function, Arguments... arguments)
{
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

// A shared library that holds the runtime may have been loaded after MPI's.
void warn_if_bypassed();

// Prints a message and ends the process, as MPI does on an error. The launcher then ends the other ranks.
[[noreturn]] void stop(const std::string &message);
// Stops because `call` cannot take device memory in the way that `how` adds, if any.
[[noreturn]] void refuse(const char *call, const char *how = "");

// A linker takes from an archive only what is still missing, and libmpi may have come first. Naming one of these brings
// in the file that defines it, whose calls then go before a shared library's.
extern const char point_to_point_calls, request_calls, collective_calls, refused_calls;

} // namespace clport::runtime::mpi

#endif
