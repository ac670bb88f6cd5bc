// Fetches from texture and surface objects. They cannot be translated yet, and are declared so that kernels parse.
#ifndef CLPORT_DEVICE_TEXTURES_H
#define CLPORT_DEVICE_TEXTURES_H

#include "../host_defines.h"
#include "device_annotations.h"

typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

#define CLPORT_FETCH(name, ...)                                                                                        \
    template <class T> CLPORT_UNSUPPORTED("textures") __device__ T name(cudaTextureObject_t texture, __VA_ARGS__);

#define CLPORT_SURFACE(name, ...)                                                                                      \
    template <class T>                                                                                                 \
    CLPORT_UNSUPPORTED("surfaces")                                                                                     \
    __device__ T name##read(cudaSurfaceObject_t surface, __VA_ARGS__, int boundary = 2);                               \
    template <class T>                                                                                                 \
    CLPORT_UNSUPPORTED("surfaces")                                                                                     \
    __device__ void name##read(T *value, cudaSurfaceObject_t surface, __VA_ARGS__, int boundary = 2);                  \
    template <class T>                                                                                                 \
    CLPORT_UNSUPPORTED("surfaces")                                                                                     \
    __device__ void name##write(T value, cudaSurfaceObject_t surface, __VA_ARGS__, int boundary = 2);

CLPORT_FETCH(tex1Dfetch, int index)
CLPORT_FETCH(tex1D, float x)
CLPORT_FETCH(tex2D, float x, float y)
CLPORT_FETCH(tex3D, float x, float y, float z)
CLPORT_FETCH(tex1DLod, float x, float level)
CLPORT_FETCH(tex2DLod, float x, float y, float level)
CLPORT_FETCH(tex3DLod, float x, float y, float z, float level)
CLPORT_FETCH(tex1DLayered, float x, int layer)
CLPORT_FETCH(tex2DLayered, float x, float y, int layer)
CLPORT_FETCH(tex2Dgather, float x, float y, int component = 0)
CLPORT_FETCH(texCubemap, float x, float y, float z)

CLPORT_SURFACE(surf1D, int x)
CLPORT_SURFACE(surf2D, int x, int y)
CLPORT_SURFACE(surf3D, int x, int y, int z)
CLPORT_SURFACE(surf1DLayered, int x, int layer)
CLPORT_SURFACE(surf2DLayered, int x, int y, int layer)

#undef CLPORT_SURFACE
#undef CLPORT_FETCH

#endif
