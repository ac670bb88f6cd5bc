// Keeps drivers away from the program's rand(). NVIDIA's compiler reseeds it and draws from it, so without
// this a program's numbers would depend on whether its kernels were in the cache.
#ifndef CLPORT_C_RANDOM_H
#define CLPORT_C_RANDOM_H

// C names, since cuFFT's files can reach no others.
extern "C" void clport_begin_compiling();
extern "C" void clport_end_compiling();

namespace clport::runtime
{

// Lives around a call that may compile. Unless threads_draw_apart(), it covers the whole process.
class DriverRandom
{
public:
    DriverRandom() { clport_begin_compiling(); }
    ~DriverRandom() { clport_end_compiling(); }
    DriverRandom(const DriverRandom &) = delete;
    DriverRandom &operator=(const DriverRandom &) = delete;
};

// Whether one thread can compile while another runs the program.
bool threads_draw_apart();

} // namespace clport::runtime

#endif
