// Starts one of the kernels that clport has written for cuBLAS.
#ifndef CLPORT_BLAS_LAUNCH_H
#define CLPORT_BLAS_LAUNCH_H

#include "blas.h"

// Turns a file of kernels into a string.
#define CLPORT_KERNELS(name, ...) const char name[] = #__VA_ARGS__;

namespace clport::blas
{

constexpr long GROUP_ITEMS = 64;

// Sets a kernel's arguments in their order.
class Launch
{
public:
    // A source is built once for each type, and is known by its address.
    Launch(const Call &call, runtime::Context &context, cl_command_queue queue, const char *source, const char *name);
    ~Launch() { *idle_ = std::move(kernel_); }

    template <class T> Launch &plain(const T &value)
    {
        runtime::check(clSetKernelArg(kernel_, next_++, sizeof value, &value), "clSetKernelArg");
        return *this;
    }

    Launch &scalar(Scalar value);
    Launch &local(size_t bytes);
    Launch &operand(const Operand &it, long m, long n = 1) { return operand(it, m, n, call_.type); }
    Launch &operand(const Operand &it, long m, long n, Type type);
    // An operand that lies within so many elements from its first.
    Launch &reaching(const Operand &it, long elements);

    // The kernel loops if there are more items than work-items.
    void start(long items);
    void start_groups(long groups, size_t items = GROUP_ITEMS);

private:
    Launch &located(const Operand &it, Located place);
    void enqueue(size_t items, const size_t *group);

    const Call &call_;
    runtime::Context &context_;
    cl_command_queue queue_;
    // The kernel object is taken from its place for the time of a launch, during which others may get the lock.
    runtime::ClKernel kernel_, *idle_;
    cl_mem last_buffer_ = nullptr;
    cl_uint next_ = 0;
};

} // namespace clport::blas

#endif
