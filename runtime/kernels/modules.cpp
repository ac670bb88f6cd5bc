// Loads a generated header's kernels on each device at their first use there, launches them, and reaches their
// variables.
#include <climits>
#include <map>
#include <mutex>

#include "calls.h"

using namespace clport::kernels;

namespace
{

// More than this must be asked for, less the kernel's static shared memory.
constexpr size_t SURE_SHARED_BYTES = 16 << 10;

struct Function {
    CUfunction handle = nullptr;
    size_t shared_bytes = SURE_SHARED_BYTES;
};

struct Loaded {
    Image image;
    std::vector<Function> functions;
};

struct State {
    Module module;
    std::mutex lock{};
    std::map<int, Loaded> by_device{};
};

std::vector<std::string> listed(const char *const *pieces)
{
    std::vector<std::string> all;
    for (; *pieces; pieces++)
        all.push_back(*pieces);
    return all;
}

std::string joined(const char *const *pieces)
{
    std::string text;
    for (; *pieces; pieces++)
        text += *pieces;
    return text;
}

Module read_module(const clport_module &given)
{
    Module module{given.name,         joined(given.opencl),        joined(given.ptx),
                  joined(given.cuda), listed(given.nvrtc_options), {}};
    for (const char *const *it = given.symbols; *it; it += 4)
        module.symbols.push_back({static_cast<Symbol::Kind>(it[0][0]), it[0] + 2, it[1], it[2], it[3]});
    return module;
}

State &state_of(clport_module &module)
{
    if (module.version != CLPORT_KERNELS_VERSION)
        throw Failure{CLPORT_INVALID, "the kernels' header has version " + std::to_string(module.version) +
                                          ", which this library does not read: link a newer clport"};
    if (void *known = __atomic_load_n(&module.state, __ATOMIC_ACQUIRE))
        return *static_cast<State *>(known);
    static std::mutex lock;
    static auto &by_digest = *new std::map<std::string, State *>;
    const std::lock_guard guard(lock);
    State *&state = by_digest[module.digest];
    if (!state)
        state = new State{read_module(module)};
    __atomic_store_n(&module.state, state, __ATOMIC_RELEASE);
    return *state;
}

// What an unbound reference reads.
clport_texture zeros()
{
    const float texel[4] = {};
    clport_texture_form form{};
    form.width = 1;
    form.channels = 4;
    clport_texture texture;
    if (const clport_result result = clport_texture_from(&texture, &form, texel))
        throw Failure{result, clport_error()};
    return texture;
}

// One use of a symbol on this thread's device, during which no other thread loads or binds.
class Use
{
public:
    Use(clport_module *module, int symbol)
        : calls(on_device()), state_(state_of(*module)), guard_(state_.lock), at_(symbol)
    {
        expect(at_ < state_.module.symbols.size(), "the module has no such symbol");
        auto found = state_.by_device.find(clport_current_device());
        if (found == state_.by_device.end()) {
            Loaded loaded{load_image(state_.module), std::vector<Function>(state_.module.symbols.size())};
            found = state_.by_device.emplace(clport_current_device(), std::move(loaded)).first;
            bind_zeros(found->second.image);
        }
        loaded_ = &found->second;
    }

    const std::string &name() const { return state_.module.symbols[at_].name; }

    CUfunction function(size_t shared_bytes)
    {
        Function &it = loaded_->functions[at_];
        if (!it.handle)
            if (const CUresult result = calls.cuModuleGetFunction(&it.handle, image().handle, symbol().c_str()))
                fail(result, "find the kernel `" + name() + "`");
        if (shared_bytes > it.shared_bytes) {
            if (shared_bytes > INT_MAX ||
                calls.cuFuncSetAttribute(it.handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes))
                throw Failure{CLPORT_INVALID, "the device cannot give `" + name() + "` " +
                                                  std::to_string(shared_bytes) + " bytes of shared memory"};
            it.shared_bytes = shared_bytes;
        }
        return it.handle;
    }

    // The address of `count` elements from `first` on.
    void *variable(size_t first, size_t count, size_t bytes) const
    {
        CUdeviceptr start;
        size_t size;
        if (const CUresult result = calls.cuModuleGetGlobal(&start, &size, image().handle, symbol().c_str()))
            fail(result, "find the variable `" + name() + "`");
        if (!bytes || first > size / bytes || count > size / bytes - first)
            throw Failure{CLPORT_INVALID, "`" + name() + "` has only " + std::to_string(size) + " bytes"};
        return as_pointer(start + first * bytes);
    }

    void bind(clport_texture texture) const { bind_reference(image().handle, symbol(), texture); }

    const Driver &calls;

private:
    const Image &image() const { return loaded_->image; }
    const std::string &symbol() const { return image().names[at_]; }

    void bind_zeros(const Image &image) const
    {
        clport_texture texture = 0;
        for (size_t at = 0; at < image.names.size(); at++)
            if (state_.module.symbols[at].kind == Symbol::Reference)
                bind_reference(image.handle, image.names[at], texture ? texture : texture = zeros());
    }

    State &state_;
    const std::lock_guard<std::mutex> guard_;
    const size_t at_;
    Loaded *loaded_;
};

std::string shown(clport_size size)
{
    return std::to_string(size.x) + " x " + std::to_string(size.y) + " x " + std::to_string(size.z);
}

} // namespace

clport_result clport_module_launch(clport_module *module, int symbol, clport_size grid, clport_size block,
                                   size_t shared_bytes, clport_stream stream, bool waits, void **arguments)
{
    return attempt([&] {
        const CUfunction function = Use(module, symbol).function(shared_bytes);
        CUresult result = driver().cuLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                                  shared_bytes, as_stream(stream), arguments, nullptr);
        if (result == CUDA_SUCCESS && waits)
            result = driver().cuStreamSynchronize(as_stream(stream));
        if (result != CUDA_SUCCESS)
            fail(result, "run `" + state_of(*module).module.symbols[symbol].name + "` with " + shown(grid) +
                             " blocks of " + shown(block) + " threads");
    });
}

clport_result clport_module_write(clport_module *module, int symbol, const void *host, size_t first, size_t count,
                                  size_t bytes)
{
    void *device = nullptr;
    const clport_result result = attempt([&] { device = Use(module, symbol).variable(first, count, bytes); });
    return result ? result : clport_upload(device, host, count * bytes);
}

clport_result clport_module_read(clport_module *module, int symbol, void *host, size_t first, size_t count,
                                 size_t bytes)
{
    void *device = nullptr;
    const clport_result result = attempt([&] { device = Use(module, symbol).variable(first, count, bytes); });
    return result ? result : clport_download(host, device, count * bytes);
}

void *clport_module_address(clport_module *module, int symbol)
{
    void *device = nullptr;
    attempt([&] { device = Use(module, symbol).variable(0, 0, 1); });
    return device;
}

clport_result clport_module_bind(clport_module *module, int symbol, clport_texture texture)
{
    return attempt([&] {
        expect(texture, "the texture is null");
        Use(module, symbol).bind(texture);
    });
}
