// Filtered arrays give the hardware's bits in each format and mode, and stay right however they are written. On
// NVIDIA's driver these are the textures that have images.
#include <cstdio>
#include <vector>

constexpr int COUNT = 256;

__device__ float4 place(int i) { return make_float4(i * 37 % 301 - 100, i * 91 % 307 - 100, i * 53 % 293 - 100, 0); }

__global__ void sample(const cudaTextureObject_t *object, int axes, float3 scale, float4 *out)
{
    const float4 p = place(threadIdx.x);
    const float x = p.x * scale.x, y = p.y * scale.y, z = p.z * scale.z;
    out[threadIdx.x] = axes == 1   ? tex1D<float4>(*object, x)
                       : axes == 2 ? tex2D<float4>(*object, x, y)
                                   : tex3D<float4>(*object, x, y, z);
}

// A second kernel with fetches, which needs parameters of its own for the images.
__global__ void middle(cudaTextureObject_t object) { printf("%d\n", tex2D<float>(object, 1, 1) > 0); }

__global__ void paint(cudaSurfaceObject_t surface) { surf2Dwrite(7.0f, surface, 4 * threadIdx.x, 2); }

struct Texture {
    cudaArray_t array;
    cudaExtent extent;
    size_t texel;
    bool is_real, is_normalized;
    cudaTextureObject_t object;
};

// Small whole numbers, so that blending floats is exact in every direction.
static std::vector<unsigned char> texels(const Texture &it, size_t count)
{
    static unsigned state = 1;
    std::vector<unsigned char> bytes(count * it.texel);
    for (size_t i = 0; i < bytes.size(); i++) {
        state = state * 1664525u + 1013904223u;
        bytes[i] = !it.is_real ? state >> 24 : i % 4 == 3 ? 0x42 : i % 4 == 2 ? state >> 24 : 0;
    }
    return bytes;
}

static void write(const Texture &it, cudaPos at, cudaExtent box, cudaStream_t stream = 0)
{
    auto bytes = texels(it, box.width * box.height * box.depth);
    cudaMemcpy3DParms copy = {};
    copy.dstArray = it.array;
    copy.dstPos = at;
    copy.srcPtr = make_cudaPitchedPtr(bytes.data(), box.width * it.texel, box.width, box.height);
    copy.extent = box;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3DAsync(&copy, stream);
}

static cudaResourceDesc resource_of(const Texture &it)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = it.array;
    return resource;
}

static Texture make(cudaExtent extent, cudaChannelFormatDesc format = cudaCreateChannelDesc<float>(),
                    cudaTextureAddressMode mode = cudaAddressModeClamp, bool is_normalized = false)
{
    Texture it = {nullptr, extent, size_t(format.x + format.y + format.z + format.w) / 8,
                  format.f == cudaChannelFormatKindFloat, is_normalized, 0};
    cudaMalloc3DArray(&it.array, &format, extent, cudaArraySurfaceLoadStore);
    write(it, {}, {extent.width, extent.height + !extent.height, extent.depth + !extent.depth});
    cudaTextureDesc sampling = {{mode, mode, mode}, cudaFilterModeLinear};
    sampling.readMode = it.is_real ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    sampling.normalizedCoords = is_normalized;
    const cudaResourceDesc resource = resource_of(it);
    cudaCreateTextureObject(&it.object, &resource, &sampling, nullptr);
    return it;
}

static void show(const char *label, const Texture &it, cudaStream_t stream = 0)
{
    static struct Memory {
        float4 out[COUNT];
        cudaTextureObject_t object;
    } *device;
    if (!device)
        cudaMalloc(&device, sizeof *device);
    const auto scale = [&](size_t size) { return (it.is_normalized ? 1 : size) / 101.0f; };
    const auto [width, height, depth] = it.extent;
    cudaMemcpyAsync(&device->object, &it.object, sizeof it.object, cudaMemcpyHostToDevice, stream);
    sample<<<1, COUNT, 0, stream>>>(&device->object, 1 + !!height + !!depth,
                                    make_float3(scale(width), scale(height), scale(depth)), device->out);
    unsigned bits[4 * COUNT], hash = 0;
    cudaMemcpyAsync(bits, device->out, sizeof bits, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    for (unsigned word : bits)
        hash = (hash ^ word ^ hash >> 15) * 16777619u;
    printf("%s: %u %s\n", label, hash, cudaGetErrorName(cudaGetLastError()));
}

static void show_and_free(const char *label, const Texture &it)
{
    show(label, it);
    cudaDestroyTextureObject(it.object);
    cudaFreeArray(it.array);
}

int main()
{
    const cudaChannelFormatDesc real = cudaCreateChannelDesc<float>();
    const cudaExtent plane = {13, 7, 0};
    show_and_free("first", make(plane));
    for (auto mode : {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder})
        for (bool is_normalized : {true, false}) {
            show_and_free("line", make({100, 0, 0}, real, mode, is_normalized));
            show_and_free("plane", make(plane, real, mode, is_normalized));
            show_and_free("volume", make({5, 4, 3}, real, mode, is_normalized));
        }
    for (auto format : {cudaCreateChannelDesc<float4>(), cudaCreateChannelDescHalf2(), cudaCreateChannelDesc<uchar4>(),
                        cudaCreateChannelDesc<ushort1>(), cudaCreateChannelDesc<short2>()})
        show_and_free("format", make(plane, format, cudaAddressModeBorder));

    middle<<<1, 1>>>(make(plane).object);
    cudaDeviceSynchronize();

    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    Texture many[8];
    for (Texture &it : many)
        it = make(&it == many ? cudaExtent{5, 4, 3} : plane);
    cudaDeviceSynchronize();
    write(many[0], {0, 1, 1}, {5, 2, 2}, stream);
    write(many[1], {0, 2, 0}, {13, 3, 1}, stream);
    show("rows of a volume", many[0], stream);
    show("rows", many[1], stream);
    cudaMemcpy2DArrayToArray(many[2].array, 0, 0, many[1].array, 0, 0, 13 * 4, 7);
    show("from an array", many[2]);
    write(many[3], {2, 2, 0}, {4, 3, 1});
    show("parts of rows", many[3]);

    cudaSurfaceObject_t surface;
    const cudaResourceDesc resource = resource_of(many[4]);
    cudaCreateSurfaceObject(&surface, &resource);
    paint<<<1, 13>>>(surface);
    show("through a surface", many[4]);
    for (const Texture &it : many)
        show_and_free("one of many", it);
}
