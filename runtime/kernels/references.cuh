// Texture and surface references for NVIDIA's compilers, which have had none since CUDA 12. `clport kernels` puts this
// before a source that has some, and __constant__ before each. A reference is then a handle that the host can write.
template <class T, int kind = 1, cudaTextureReadMode mode = cudaReadModeElementType> struct clport_texture_reference {
    cudaTextureObject_t handle;
};

template <class T, int kind = 1> struct clport_surface_reference {
    cudaSurfaceObject_t handle;
    __device__ operator cudaSurfaceObject_t() const { return handle; }
};

#define texture clport_texture_reference
#define surface clport_surface_reference

template <class T, cudaTextureReadMode mode> struct clport_texel;

#define CLPORT_TEXEL(T, as_float, four)                                                                                \
    template <> struct clport_texel<T, cudaReadModeElementType> {                                                      \
        typedef T Fetched;                                                                                             \
        typedef four Gathered;                                                                                         \
    };                                                                                                                 \
    template <> struct clport_texel<T, cudaReadModeNormalizedFloat> {                                                  \
        typedef as_float Fetched;                                                                                      \
        typedef float4 Gathered;                                                                                       \
    };
#define CLPORT_TEXELS(T, name)                                                                                         \
    CLPORT_TEXEL(T, float, name##4)                                                                                    \
    CLPORT_TEXEL(name##1, float1, name##4)                                                                             \
    CLPORT_TEXEL(name##2, float2, name##4)                                                                             \
    CLPORT_TEXEL(name##4, float4, name##4)

CLPORT_TEXEL(char, float, char4)
CLPORT_TEXELS(signed char, char)
CLPORT_TEXELS(unsigned char, uchar)
CLPORT_TEXELS(short, short)
CLPORT_TEXELS(unsigned short, ushort)
CLPORT_TEXELS(int, int)
CLPORT_TEXELS(unsigned, uint)
CLPORT_TEXELS(float, float)

#define CLPORT_FETCH(name, Result)                                                                                     \
    template <class T, int kind, cudaTextureReadMode mode, class... Place>                                             \
    __device__ typename clport_texel<T, mode>::Result name(texture<T, kind, mode> reference, Place... place)           \
    {                                                                                                                  \
        return name<typename clport_texel<T, mode>::Result>(reference.handle, place...);                               \
    }
#define CLPORT_FETCHES(name)                                                                                           \
    CLPORT_FETCH(name, Fetched) CLPORT_FETCH(name##Lod, Fetched) CLPORT_FETCH(name##Grad, Fetched)

CLPORT_FETCH(tex1Dfetch, Fetched)
CLPORT_FETCH(tex2Dgather, Gathered)
CLPORT_FETCHES(tex1D)
CLPORT_FETCHES(tex2D)
CLPORT_FETCHES(tex3D)
