// Keeps drivers away from the program's rand(). NVIDIA's compiler seeds it from the clock and draws from it, so without
// this a program's numbers would depend on whether its kernels were in the cache.
#ifndef CLPORT_C_RANDOM_H
#define CLPORT_C_RANDOM_H

namespace clport::runtime
{

// Lives around a call that may compile. Unless threads_draw_apart(), it covers the whole process.
class DriverRandom
{
public:
    DriverRandom();
    ~DriverRandom();
    DriverRandom(const DriverRandom &) = delete;
    DriverRandom &operator=(const DriverRandom &) = delete;
};

// Whether one thread can compile while another runs the program.
bool threads_draw_apart();

} // namespace clport::runtime

#endif
