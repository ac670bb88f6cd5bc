// Functions that the translator calls on the program's behalf, for constructs that OpenCL C lacks. They are written
// in CUDA so that they are cloned for each address space like any other function.
//
// A bit-field is `width` bits (1 to 64) starting `first` bits after `bytes`, in little-endian order. Only the bytes
// that hold those bits are touched, because another thread may own the neighbouring ones.
#ifndef CLPORT_DEVICE_SUPPORT_H
#define CLPORT_DEVICE_SUPPORT_H

#include <stddef.h>

#define CLPORT_SUPPORT __attribute__((annotate("clport-support"))) inline __device__

CLPORT_SUPPORT void __clport_copy_bytes(void *to, const void *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((unsigned char *)to)[i] = ((const unsigned char *)from)[i];
}

CLPORT_SUPPORT void __clport_zero_bytes(void *to, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((unsigned char *)to)[i] = 0;
}

CLPORT_SUPPORT unsigned long long __clport_load_bits(const unsigned char *bytes, int first, int width)
{
    int at = first / 8;
    unsigned long long value = bytes[at] >> (first % 8);
    for (int done = 8 - first % 8; done < width; done += 8)
        value |= (unsigned long long)bytes[++at] << done;
    return value << (64 - width) >> (64 - width);
}

CLPORT_SUPPORT long long __clport_load_signed_bits(const unsigned char *bytes, int first, int width)
{
    return (long long)(__clport_load_bits(bytes, first, width) << (64 - width)) >> (64 - width);
}

CLPORT_SUPPORT void __clport_store_bits(unsigned char *bytes, int first, int width, unsigned long long value)
{
    int at = first / 8;
    int shift = first % 8;
    while (width > 0) {
        int count = width < 8 - shift ? width : 8 - shift;
        unsigned mask = ((1u << count) - 1) << shift;
        bytes[at] = (unsigned char)((bytes[at] & ~mask) | (((unsigned)value << shift) & mask));
        value >>= count;
        width -= count;
        shift = 0;
        at++;
    }
}

#undef CLPORT_SUPPORT

#endif
