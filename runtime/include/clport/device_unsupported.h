// Intrinsics that clport cannot translate yet. Declaring them lets a program parse, so that it gets one diagnostic
// for each use that a kernel reaches, and none for the rest.
#ifndef CLPORT_DEVICE_UNSUPPORTED_H
#define CLPORT_DEVICE_UNSUPPORTED_H

#include <stddef.h>

#include "../host_defines.h"
#include "device_annotations.h"

#define CLPORT_REFUSED(cause) CLPORT_INTRINSIC CLPORT_UNSUPPORTED(cause)

#define CLPORT_SHUFFLE(T, name, Lane)                                                                                  \
    CLPORT_REFUSED("warp shuffles") T name(T value, Lane lane, int width = 32);                                        \
    CLPORT_REFUSED("warp shuffles") T name##_sync(unsigned mask, T value, Lane lane, int width = 32);

#define CLPORT_EXCHANGES(T)                                                                                            \
    CLPORT_SHUFFLE(T, __shfl, int)                                                                                     \
    CLPORT_SHUFFLE(T, __shfl_up, unsigned)                                                                             \
    CLPORT_SHUFFLE(T, __shfl_down, unsigned)                                                                           \
    CLPORT_SHUFFLE(T, __shfl_xor, int)                                                                                 \
    CLPORT_REFUSED("warp matches") unsigned __match_any_sync(unsigned mask, T value);                                  \
    CLPORT_REFUSED("warp matches") unsigned __match_all_sync(unsigned mask, T value, int *all_equal);

CLPORT_EXCHANGES(int)
CLPORT_EXCHANGES(unsigned)
CLPORT_EXCHANGES(long)
CLPORT_EXCHANGES(unsigned long)
CLPORT_EXCHANGES(long long)
CLPORT_EXCHANGES(unsigned long long)
CLPORT_EXCHANGES(float)
CLPORT_EXCHANGES(double)

CLPORT_REFUSED("warp votes") int __all(int vote);
CLPORT_REFUSED("warp votes") int __any(int vote);
CLPORT_REFUSED("warp votes") unsigned __ballot(int vote);
CLPORT_REFUSED("warp votes") int __all_sync(unsigned mask, int vote);
CLPORT_REFUSED("warp votes") int __any_sync(unsigned mask, int vote);
CLPORT_REFUSED("warp votes") int __uni_sync(unsigned mask, int vote);
CLPORT_REFUSED("warp votes") unsigned __ballot_sync(unsigned mask, int vote);
CLPORT_REFUSED("warp votes") unsigned __activemask();

CLPORT_REFUSED("warp barriers") void __syncwarp(unsigned mask = 0xffffffff);

CLPORT_REFUSED("warp reductions") int __reduce_add_sync(unsigned mask, int value);
CLPORT_REFUSED("warp reductions") int __reduce_min_sync(unsigned mask, int value);
CLPORT_REFUSED("warp reductions") int __reduce_max_sync(unsigned mask, int value);
CLPORT_REFUSED("warp reductions") unsigned __reduce_add_sync(unsigned mask, unsigned value);
CLPORT_REFUSED("warp reductions") unsigned __reduce_min_sync(unsigned mask, unsigned value);
CLPORT_REFUSED("warp reductions") unsigned __reduce_max_sync(unsigned mask, unsigned value);
CLPORT_REFUSED("warp reductions") unsigned __reduce_and_sync(unsigned mask, unsigned value);
CLPORT_REFUSED("warp reductions") unsigned __reduce_or_sync(unsigned mask, unsigned value);
CLPORT_REFUSED("warp reductions") unsigned __reduce_xor_sync(unsigned mask, unsigned value);

CLPORT_REFUSED("address-space queries") unsigned __isGlobal(const void *pointer);
CLPORT_REFUSED("address-space queries") unsigned __isShared(const void *pointer);
CLPORT_REFUSED("address-space queries") unsigned __isConstant(const void *pointer);
CLPORT_REFUSED("address-space queries") unsigned __isLocal(const void *pointer);
CLPORT_REFUSED("address-space conversions") size_t __cvta_generic_to_global(const void *pointer);
CLPORT_REFUSED("address-space conversions") size_t __cvta_generic_to_shared(const void *pointer);
CLPORT_REFUSED("address-space conversions") void *__cvta_global_to_generic(size_t address);
CLPORT_REFUSED("address-space conversions") void *__cvta_shared_to_generic(size_t address);

#undef CLPORT_EXCHANGES
#undef CLPORT_SHUFFLE
#undef CLPORT_REFUSED

#endif
