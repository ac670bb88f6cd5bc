// Finds the MPI library in the running process, and tells its family by the names that it exports.
#include "mpi_library.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>

namespace clport::runtime::mpi
{
namespace
{

Handle exported(const char *name) { return address_of(dlsym(RTLD_DEFAULT, name)); }

const Family *recognise()
{
    Family found{};
    if (exported("ompi_mpi_byte")) {
        found.handle_bytes = sizeof(void *);
        found.status_bytes = 24;
        found.ignored_status = 0;
        found.in_place = 1;
        found.byte = exported("ompi_mpi_byte");
        found.self = exported("ompi_mpi_comm_self");
        found.null_request = exported("ompi_request_null");
        found.nobody = -2;
        found.cartesian = 1;
        found.graph = 2;
    } else if (exported("MPIR_Dup_fn")) {
        // Intel MPI, MVAPICH and Cray MPICH keep to MPICH's binary interface.
        found.handle_bytes = sizeof(int);
        found.status_bytes = 20;
        found.ignored_status = 1;
        found.in_place = static_cast<Address>(-1);
        found.byte = 0x4c00010d;
        found.self = 0x44000001;
        found.null_request = 0x2c000000;
        found.nobody = -1;
        found.cartesian = 2;
        found.graph = 1;
    } else {
        return nullptr;
    }
    return new Family(found);
}

} // namespace

const Family *known_family()
{
    static const Family *const found = recognise();
    return found;
}

const Family &family()
{
    if (!known_family())
        stop("an MPI call was given device memory, which works only with Open MPI, MPICH and the libraries made from "
             "them.\n  Use one of those, or copy the data to the host with cudaMemcpy and pass that.");
    return *known_family();
}

Handle handle_at(const void *handles, size_t index)
{
    Handle handle = 0;
    std::memcpy(&handle, static_cast<const char *>(handles) + index * family().handle_bytes, family().handle_bytes);
    return handle;
}

void *find_function(const char *name)
{
    // The next definition may be a profiler's, which should still see the call. Another copy of ours should not.
    void *function = dlsym(RTLD_NEXT, "clport_launch") ? nullptr : dlsym(RTLD_NEXT, name);
    if (!function)
        function = dlsym(RTLD_DEFAULT, formatted("P%s", name).c_str());
    if (!function)
        stop(formatted("the program calls %s, which none of its shared libraries has.\n  Link it with an MPI that has "
                       "this call, as a shared library.",
                       name));
    return function;
}

void warn_if_bypassed()
{
    if (const Handle own = exported("PMPI_Send"); own && own == exported("MPI_Send"))
        report("warning: MPI calls in this process go straight to the MPI library, so they cannot take device memory.\n"
               "  If they need to, link the library that holds the CUDA code before MPI's, or name it in LD_PRELOAD.");
}

void stop(const std::string &message)
{
    std::fflush(nullptr);
    std::fprintf(stderr, "clport: %s\n", message.c_str());
    // Exit handlers might wait for other ranks.
    std::_Exit(EXIT_FAILURE);
}

void refuse(const char *call, const char *how)
{
    stop(formatted("%s cannot take device memory%s.\n  Copy the data to or from the host with cudaMemcpy, and pass the "
                   "host's copy.",
                   call, how));
}

} // namespace clport::runtime::mpi

CLPORT_MPI_CALL MPIX_Query_cuda_support() { return clport::runtime::mpi::known_family() != nullptr; }
