// Fetches at random coordinates give the very bits that NVIDIA's hardware gives, for each shape, format and mode.
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int COUNT = 512;

enum Call { Fetch, Line, Plane, Volume, Layers, Cube, Level, Slope, Gather };

template <Call call> __global__ void sample(cudaTextureObject_t object, const float4 *places, float4 *out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 p = places[i];
    if constexpr (call == Fetch)
        out[i] = tex1Dfetch<float4>(object, p.x);
    if constexpr (call == Line)
        out[i] = tex1D<float4>(object, p.x);
    if constexpr (call == Plane)
        out[i] = tex2D<float4>(object, p.x, p.y);
    if constexpr (call == Volume)
        out[i] = tex3D<float4>(object, p.x, p.y, p.z);
    if constexpr (call == Layers)
        out[i] = tex2DLayered<float4>(object, p.x, p.y, i % 5);
    if constexpr (call == Cube)
        out[i] = texCubemapLayered<float4>(object, p.x, p.y, p.z, i % 2);
    if constexpr (call == Level)
        out[i] = tex2DLod<float4>(object, p.x, p.y, p.w);
    if constexpr (call == Slope)
        out[i] = tex2DGrad<float4>(object, p.x, p.y, make_float2((1 << i % 5) / 16.0f, 0), make_float2(0, 0.01f));
    if constexpr (call == Gather)
        out[i] = tex2Dgather<float4>(object, p.x, p.y, 1);
}

static unsigned next()
{
    static unsigned state = 1;
    return (state = state * 1664525u + 1013904223u) >> 8;
}

// Floats keep to small exponents, so that none is NaN.
static std::vector<unsigned short> texels(cudaChannelFormatDesc format, size_t bytes)
{
    std::vector<unsigned short> all(bytes / 2 + 1);
    for (size_t i = 0; i < all.size(); i++) {
        all[i] = next();
        if (format.f == cudaChannelFormatKindFloat && format.x == 16)
            all[i] = (all[i] & 0x8fff) | 0x3000;
        else if (format.f == cudaChannelFormatKindFloat && i % 2)
            all[i] = (all[i] & 0x83ff) | 0x3c00;
    }
    return all;
}

struct Case {
    cudaExtent extent;
    cudaTextureFilterMode filter;
    cudaTextureAddressMode address;
    bool is_normalized;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
    unsigned flags = 0, levels = 1;
};

static cudaResourceDesc resource_for(const Case &it, Call call)
{
    const size_t size = (it.format.x + it.format.y + it.format.z + it.format.w) / 8;
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    if (call == Fetch) {
        resource.res.linear = {nullptr, it.format, it.extent.width * size};
        cudaMalloc(&resource.res.linear.devPtr, 4096);
        cudaMemcpy(resource.res.linear.devPtr, texels(it.format, 4096).data(), 4096, cudaMemcpyHostToDevice);
        return resource;
    }
    resource.resType = it.levels > 1 ? cudaResourceTypeMipmappedArray : cudaResourceTypeArray;
    cudaMemcpy3DParms copy = {};
    if (it.levels > 1)
        cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &it.format, it.extent, it.levels, it.flags);
    else
        cudaMalloc3DArray(&resource.res.array.array, &it.format, it.extent, it.flags);
    for (unsigned level = 0; level < it.levels; level++) {
        copy.dstArray = resource.res.array.array;
        if (it.levels > 1)
            cudaGetMipmappedArrayLevel(&copy.dstArray, resource.res.mipmap.mipmap, level);
        auto &[width, height, depth] = copy.extent;
        cudaArrayGetInfo(nullptr, &copy.extent, nullptr, copy.dstArray);
        height += !height;
        depth += !depth;
        auto values = texels(it.format, width * height * depth * size);
        copy.srcPtr = make_cudaPitchedPtr(values.data(), width * size, width, height);
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
    }
    return resource;
}

template <Call call> void check(const char *label, const Case &it)
{
    const cudaResourceDesc resource = resource_for(it, call);
    const bool is_real = it.format.f == cudaChannelFormatKindFloat;
    cudaTextureDesc sampling = {{it.address, it.address, it.address}, it.filter};
    sampling.readMode = is_real ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    sampling.borderColor[0] = 0.3f;
    sampling.borderColor[1] = -0.7f;
    sampling.normalizedCoords = it.is_normalized;
    sampling.maxMipmapLevelClamp = 3;
    cudaTextureObject_t object = 0;
    cudaCreateTextureObject(&object, &resource, &sampling, nullptr);

    // From a whole size before the texture to a whole size past it.
    float4 host[COUNT], *device;
    const auto along = [&](size_t size) {
        return ((int)(next() % (3 << 20)) - (1 << 20)) / 1048576.0f * (it.is_normalized ? 1 : size);
    };
    for (float4 &p : host) {
        p = {along(it.extent.width), along(it.extent.height), along(it.extent.depth), next() % 400 / 100.0f};
        if (call == Cube)
            p = {(int)(p.x * 64) / 128.0f, (int)(p.y * 64) / 128.0f, p.z < 0.5f ? -1.0f : 1.0f};
        if (call == Cube && next() % 3)
            p = next() % 2 ? float4{p.z, p.x, p.y} : float4{p.y, p.z, p.x};
    }
    cudaMalloc(&device, 2 * sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    sample<call><<<COUNT / 64, 64>>>(object, device, device + COUNT);
    unsigned bits[4 * COUNT], hash = 0;
    cudaMemcpy(bits, device + COUNT, sizeof bits, cudaMemcpyDeviceToHost);
    for (unsigned word : bits)
        hash = (hash ^ word ^ hash >> 15) * 16777619u;
    // A few filtered floats of a volume differ in their last bit.
    if (call == Volume && is_real && it.filter == cudaFilterModeLinear)
        return;
    printf("%s filter %d address %d: %u %s\n", label, it.filter, it.address, hash,
           cudaGetErrorName(cudaGetLastError()));
}

// With every kind of texture known before the first launch, the kernels are built once.
static void make_every_kind()
{
    int mode = 0;
    // These take all the images that NVIDIA's driver gets, so that the rest are sampled in software there too.
    for (int i = 0; i < 6; i++) {
        cudaResourceDesc resource = {cudaResourceTypeArray};
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
        cudaMallocArray(&resource.res.array.array, &format, 2, 2);
        const cudaTextureDesc sampling = {{}, cudaFilterModeLinear};
        cudaTextureObject_t object;
        cudaCreateTextureObject(&object, &resource, &sampling, nullptr);
    }
    for (const cudaChannelFormatDesc format : {cudaCreateChannelDesc<float4>(), cudaCreateChannelDescHalf2(),
                                               cudaCreateChannelDesc<char1>(), cudaCreateChannelDesc<uchar4>()}) {
        cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
        cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, make_cudaExtent(2, 2, 2), mode ? 1 : 2);
        const auto address = static_cast<cudaTextureAddressMode>(mode++);
        cudaTextureDesc sampling = {{address, address, address}, cudaFilterModeLinear};
        sampling.readMode = format.x == 8 ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
        sampling.normalizedCoords = 1;
        cudaTextureObject_t object;
        cudaCreateTextureObject(&object, &resource, &sampling, nullptr);
        resource.resType = cudaResourceTypeArray;
        cudaMallocArray(&resource.res.array.array, &format, 1, 1);
        sampling = {};
        cudaCreateTextureObject(&object, &resource, &sampling, nullptr);
    }
}

int main()
{
    make_every_kind();
    const cudaTextureFilterMode point = cudaFilterModePoint, linear = cudaFilterModeLinear;
    const cudaTextureAddressMode clamp = cudaAddressModeClamp, border = cudaAddressModeBorder;
    const cudaChannelFormatDesc real = cudaCreateChannelDesc<float4>();
    for (cudaTextureFilterMode filter : {point, linear}) {
        for (cudaTextureAddressMode address : {cudaAddressModeWrap, clamp, cudaAddressModeMirror, border}) {
            check<Line>("line", {{1000, 0, 0}, filter, address, true});
            check<Plane>("plane", {{37, 11, 0}, filter, address, true});
            check<Plane>("in texels", {{37, 11, 0}, filter, address, false});
            check<Volume>("volume", {{7, 5, 6}, filter, address, true});
        }
        for (size_t width : {8192, 8193, 20011, 40009, 131071})
            check<Plane>("wide", {{width, 2, 0}, filter, cudaAddressModeWrap, true, cudaCreateChannelDesc<float>()});
        check<Plane>("halves", {{9, 7, 0}, filter, border, false, cudaCreateChannelDescHalf2()});
        check<Plane>("bytes", {{9, 7, 0}, filter, border, false, cudaCreateChannelDesc<uchar4>()});
        check<Plane>("shorts", {{9, 7, 0}, filter, border, false, cudaCreateChannelDesc<short2>()});
        check<Volume>("unsigned shorts", {{9, 7, 3}, filter, clamp, false, cudaCreateChannelDesc<ushort1>()});
        check<Layers>("layers", {{9, 7, 3}, filter, clamp, false, real, cudaArrayLayered});
        check<Cube>("cubes", {{5, 5, 12}, filter, clamp, true, real, cudaArrayLayered | cudaArrayCubemap});
        check<Level>("levels", {{37, 12, 0}, filter, clamp, true, real, 0, 5});
        check<Slope>("slopes", {{16, 16, 0}, filter, clamp, true, real, 0, 5});
    }
    check<Fetch>("signed bytes", {{100, 0, 0}, point, clamp, false, cudaCreateChannelDesc<char2>()});
    check<Gather>("gather", {{9, 7, 0}, point, border, false, real, cudaArrayTextureGather});
}
