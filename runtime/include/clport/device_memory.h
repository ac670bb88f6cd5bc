// Loads and stores with a hint for the cache. OpenCL C has no such hints, so most are plain accesses.
//
// __ldcg and __ldcv are more than hints: programs use them to see what another block has written. They become volatile
// loads, which also pass by a multiprocessor's own cache.
#ifndef CLPORT_DEVICE_MEMORY_H
#define CLPORT_DEVICE_MEMORY_H

#include "../vector_types.h"

#define CLPORT_LOAD(name, T)                                                                                           \
    CLPORT_INTRINSIC inline T name(const T *address) { return *address; }
#define CLPORT_STORE(name, T)                                                                                          \
    CLPORT_INTRINSIC inline void name(T *address, T value) { *address = value; }
#define CLPORT_FRESH_LOAD(name, T, opencl)                                                                             \
    CLPORT_INTRINSIC CLPORT_AS("*(volatile const __$space " opencl " *)$0") T name(const T *address);

// Overloads and not templates, because programs add a template of their own for the remaining types.
#define CLPORT_ACCESSES(T, opencl)                                                                                     \
    CLPORT_LOAD(__ldg, T)                                                                                              \
    CLPORT_LOAD(__ldca, T)                                                                                             \
    CLPORT_LOAD(__ldcs, T)                                                                                             \
    CLPORT_LOAD(__ldlu, T)                                                                                             \
    CLPORT_FRESH_LOAD(__ldcg, T, opencl)                                                                               \
    CLPORT_FRESH_LOAD(__ldcv, T, opencl)                                                                               \
    CLPORT_STORE(__stwb, T)                                                                                            \
    CLPORT_STORE(__stcg, T)                                                                                            \
    CLPORT_STORE(__stcs, T)                                                                                            \
    CLPORT_STORE(__stwt, T)

#define CLPORT_ACCESSES_TO_4(T, name)                                                                                  \
    CLPORT_ACCESSES(T, #name) CLPORT_ACCESSES(name##2, #name "2") CLPORT_ACCESSES(name##4, #name "4")

CLPORT_ACCESSES_TO_4(signed char, char)
CLPORT_ACCESSES_TO_4(unsigned char, uchar)
CLPORT_ACCESSES_TO_4(short, short)
CLPORT_ACCESSES_TO_4(unsigned short, ushort)
CLPORT_ACCESSES_TO_4(int, int)
CLPORT_ACCESSES_TO_4(unsigned, uint)
CLPORT_ACCESSES_TO_4(float, float)
CLPORT_ACCESSES(char, "char")
CLPORT_ACCESSES(long, "long")
CLPORT_ACCESSES(unsigned long, "ulong")
CLPORT_ACCESSES(long long, "long")
CLPORT_ACCESSES(unsigned long long, "ulong")
CLPORT_ACCESSES(double, "double")
CLPORT_ACCESSES(longlong2, "long2")
CLPORT_ACCESSES(ulonglong2, "ulong2")
CLPORT_ACCESSES(double2, "double2")

#undef CLPORT_ACCESSES_TO_4
#undef CLPORT_ACCESSES
#undef CLPORT_FRESH_LOAD
#undef CLPORT_STORE
#undef CLPORT_LOAD

#endif
