// Loads and links modules. Each load describes new programs to the runtime, so it has variables of its own.
#include "driver_modules.h"

#include <chrono>
#include <cstring>
#include <map>
#include <memory>
#include <set>

namespace clport::driver
{
namespace
{

struct Module {
    std::vector<ModuleProgram> programs; // the runtime points into these
    std::vector<clport_program *> registered{};
    std::map<std::string, CUfunction> functions{};
    // Each with the address by which the runtime knows it: that of its first value, or its own if it is managed.
    std::map<std::string, Range> variables{};
    std::vector<void *> managed{};
};

// The options of NVIDIA's compiler. Those that ask for an answer get one, and the rest only tune it.
class JitOptions
{
public:
    JitOptions(unsigned count, CUjit_option *options, void **values)
    {
        expect(!count || (options && values));
        for (unsigned i = 0; i < count; i++) {
            expect(options[i] < CU_JIT_NUM_OPTIONS);
            slots_[options[i]] = &values[i];
        }
        info_ = log_in(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES);
        errors_ = log_in(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
    }

    void answer(const std::string &error) const
    {
        info_.write("");
        errors_.write(error);
        const std::chrono::duration<float, std::milli> taken = std::chrono::steady_clock::now() - start_;
        if (const float milliseconds = taken.count(); slots_[CU_JIT_WALL_TIME])
            std::memcpy(slots_[CU_JIT_WALL_TIME], &milliseconds, sizeof milliseconds);
    }

    // Runs what reads an image, and says what is wrong with that. A missing file is CUDA's error too, and silent.
    template <class Read> Image read(const std::string &name, Read read) const
    {
        try {
            return read();
        } catch (const BadImage &bad) {
            answer(name + " " + bad.cause);
            expect(bad.result != CUDA_ERROR_FILE_NOT_FOUND, bad.result);
            decline(bad.result, name + " " + bad.cause);
        }
    }

private:
    struct Log {
        char *text = nullptr;
        unsigned room = 0;
        void **size = nullptr;

        void write(const std::string &message) const
        {
            if (!text || !room)
                return;
            const size_t length = message.copy(text, room - 1);
            text[length] = '\0';
            *size = pointer_to(length);
        }
    };

    Log log_in(CUjit_option buffer, CUjit_option size) const
    {
        if (!slots_[buffer] || !slots_[size])
            return {};
        return {static_cast<char *>(*slots_[buffer]), static_cast<unsigned>(address_of(*slots_[size])), slots_[size]};
    }

    void **slots_[CU_JIT_NUM_OPTIONS] = {};
    Log info_, errors_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Modules are whole programs, so linking only puts them side by side.
struct Link {
    JitOptions options;
    std::set<std::string> symbols{};
    std::string body{}, finished{};
};

struct Loaded {
    std::map<CUmodule, std::unique_ptr<Module>> modules;
    std::map<CUfunction, Function> functions;
    std::map<CUlinkState, Link> links;
};

Loaded &loaded()
{
    static Loaded &all = *new Loaded;
    return all;
}

template <class Handle> Handle new_handle() { return static_cast<Handle>(pointer_to(fresh_handle())); }

template <class Handle, class T> T &entry_for(Handle handle, std::map<Handle, T> &table)
{
    const auto found = table.find(handle);
    expect(found != table.end(), CUDA_ERROR_INVALID_HANDLE);
    return found->second;
}

clport_program *describe_program(ModuleProgram &text, Module &module)
{
    clport_program *program = clport_program_create(text.name.c_str(), text.source.c_str());
    for (const clport_program_flag flag : text.flags)
        clport_program_set_flag(program, flag);
    for (ModuleVariable &variable : text.variables) {
        const bool has_shadow = !variable.symbol.empty() || !variable.initial.empty();
        variable.initial.resize(has_shadow ? variable.bytes : 0);
        void *shadow = has_shadow ? variable.initial.data() : nullptr;
        if (variable.is_managed) {
            pass(cudaMallocManaged(&shadow, variable.bytes));
            module.managed.push_back(shadow);
            variable.initial.copy(static_cast<char *>(shadow), variable.bytes);
        }
        clport_program_add_variable(program, shadow, variable.bytes, variable.name.c_str(), "(in a module)");
        if (!variable.symbol.empty())
            module.variables.emplace(variable.symbol, Range{address_of(shadow), variable.bytes});
    }
    for (const ModuleKernel &each : text.kernels) {
        clport_kernel *kernel =
            each.symbol.empty()
                ? clport_program_add_initializer(program, each.name.c_str())
                : clport_program_add_kernel(program, module.functions[each.symbol] = new_handle<CUfunction>(),
                                            each.name.c_str());
        for (const ModuleParameter &parameter : each.parameters)
            if (parameter.kind == CLPORT_PARAMETER_TEXTURES)
                clport_kernel_add_textures(kernel);
            else
                clport_kernel_add_parameter(kernel, parameter.kind, parameter.bytes,
                                            parameter.variable.empty() ? nullptr : parameter.variable.c_str());
        for (const auto &[fact, value] : each.facts)
            clport_kernel_set_fact(kernel, fact, value);
    }
    return program;
}

void dispose_of_module(Address handle)
{
    std::unique_ptr<Module> module;
    {
        const Locked locked;
        module = std::move(entry_for(static_cast<CUmodule>(pointer_to(handle)), loaded().modules));
        loaded().modules.erase(static_cast<CUmodule>(pointer_to(handle)));
        for (const auto &[symbol, function] : module->functions)
            loaded().functions.erase(function);
    }
    for (clport_program *program : module->registered)
        discard_program(program);
    for (void *memory : module->managed)
        cudaFree(memory);
    // During exit its programs stay registered.
    if (runtime::exiting())
        module.release();
}

CUmodule load_module(Image image)
{
    auto module = std::make_unique<Module>(Module{std::move(image.programs)});
    for (ModuleProgram &program : module->programs)
        module->registered.push_back(describe_program(program, *module));
    for (clport_program *program : module->registered)
        clport_program_register(program);

    const auto handle = new_handle<CUmodule>();
    own(dispose_of_module, address_of(handle));
    const Locked locked;
    for (const ModuleProgram &program : module->programs)
        for (const ModuleKernel &kernel : program.kernels)
            if (!kernel.symbol.empty())
                loaded().functions.insert_or_assign(module->functions[kernel.symbol], Function{handle, &kernel});
    loaded().modules.emplace(handle, std::move(module));
    return handle;
}

// A link belongs to one thread at a time, as in CUDA.
Link &find_link(CUlinkState handle)
{
    const Locked locked;
    return entry_for(handle, loaded().links);
}

template <class Read> void add_to_link(Link &link, CUjitInputType type, const std::string &name, Read read)
{
    expect(type < CU_JIT_NUM_INPUT_TYPES);
    link.body +=
        link.options
            .read(
                name,
                [&] {
                    if (type > CU_JIT_INPUT_FATBINARY)
                        throw BadImage{
                            CUDA_ERROR_NOT_SUPPORTED,
                            "is an object, a library or NVVM code, and clport links only modules at run time.\n  Make "
                            "one module of all the device code, or link it with clport-nvcc -dc."};
                    Image image = read();
                    std::set<std::string> symbols = link.symbols;
                    const auto define = [&](const std::string &symbol) {
                        if (!symbol.empty() && !symbols.insert(symbol).second)
                            throw BadImage{CUDA_ERROR_INVALID_IMAGE,
                                           "defines `" + symbol + "`, as an earlier part of the link does."};
                    };
                    for (const ModuleProgram &program : image.programs) {
                        for (const ModuleKernel &kernel : program.kernels)
                            define(kernel.symbol);
                        for (const ModuleVariable &variable : program.variables)
                            define(variable.symbol);
                    }
                    link.symbols.swap(symbols);
                    return image;
                })
            .body;
}

} // namespace

Function &find_function(CUfunction handle) { return entry_for(handle, loaded().functions); }

extern "C" {

CUresult cuModuleLoad(CUmodule *module, const char *path)
{
    return in_context([&] {
        expect(module && path);
        *module = load_module(JitOptions(0, nullptr, nullptr).read(path, [&] { return read_image_file(path); }));
    });
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) { return cuModuleLoadData(module, image); }

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned int count, CUjit_option *options,
                            void **values)
{
    return in_context([&] {
        expect(module && image);
        const JitOptions jit(count, options, values);
        *module = load_module(jit.read("the image to be loaded", [&] { return read_image(image); }));
        jit.answer("");
    });
}

CUresult cuModuleUnload(CUmodule module)
{
    return in_context([&] {
        disown(dispose_of_module, address_of(module));
        dispose_of_module(address_of(module));
    });
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    return in_context([&] {
        expect(function && name);
        const Locked locked;
        const auto &functions = entry_for(module, loaded().modules)->functions;
        expect(functions.count(name), CUDA_ERROR_NOT_FOUND);
        *function = functions.at(name);
    });
}

CUresult cuModuleGetGlobal(CUdeviceptr *pointer, size_t *bytes, CUmodule module, const char *name)
{
    return in_context([&] {
        expect(name && (pointer || bytes));
        Range variable;
        {
            const Locked locked;
            const auto &variables = entry_for(module, loaded().modules)->variables;
            expect(variables.count(name), CUDA_ERROR_NOT_FOUND);
            variable = variables.at(name);
        }
        void *address;
        pass(cudaGetSymbolAddress(&address, pointer_to(variable.start)));
        if (pointer)
            *pointer = address_of(address);
        if (bytes)
            *bytes = variable.bytes;
    });
}

int clport_bind_in_module(void *module, const char *symbol, unsigned long long object)
{
    return in_context([&] {
        const Locked locked;
        const auto &variables = entry_for(static_cast<CUmodule>(module), loaded().modules)->variables;
        expect(variables.count(symbol) && variables.at(symbol).bytes == sizeof object, CUDA_ERROR_NOT_FOUND);
        std::memcpy(pointer_to(variables.at(symbol).start), &object, sizeof object);
    });
}

CUresult cuLinkCreate(unsigned int count, CUjit_option *options, void **values, CUlinkState *link)
{
    return in_context([&] {
        expect(link);
        const Link made = {JitOptions(count, options, values)};
        const Locked locked;
        loaded().links.emplace(*link = new_handle<CUlinkState>(), made);
    });
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void *data, size_t bytes, const char *name,
                       unsigned int count, CUjit_option *options, void **values)
{
    return after_init([&] {
        expect(data && bytes);
        const JitOptions own_options(count, options, values);
        add_to_link(find_link(link), type, name ? name : "the image to be linked",
                    [&] { return read_image(data, bytes); });
        own_options.answer("");
    });
}

CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char *path, unsigned int count,
                       CUjit_option *options, void **values)
{
    return after_init([&] {
        expect(path);
        const JitOptions own_options(count, options, values);
        add_to_link(find_link(link), type, path, [&] { return read_image_file(path); });
        own_options.answer("");
    });
}

CUresult cuLinkComplete(CUlinkState handle, void **image, size_t *bytes)
{
    return after_init([&] {
        Link &link = find_link(handle);
        expect(image);
        link.finished = image_text(link.body);
        link.options.answer("");
        *image = link.finished.data();
        if (bytes)
            *bytes = link.finished.size() + 1;
    });
}

CUresult cuLinkDestroy(CUlinkState link)
{
    return after_init([&] {
        const Locked locked;
        expect(loaded().links.erase(link), CUDA_ERROR_INVALID_HANDLE);
    });
}

} // extern "C"
} // namespace clport::driver
