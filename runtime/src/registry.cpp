// Collects the descriptions of programs, and finds kernels and variables by their host addresses.
//
// Descriptions are never freed. A template's kernel may be described by several files, of which the first is used.
// A description also holds what has been built and loaded, so each further device gets a copy of it.
#include <algorithm>
#include <cstring>

#include "program.h"

namespace clport::runtime
{
namespace
{

constexpr int DEFAULT_ARCHITECTURE = 700;

struct Registry {
    std::vector<Program *> programs;
    std::map<const void *, Kernel *> kernels;
    std::map<const void *, Variable *> variables;
    // Programs come and go in bursts, at start and exit, so the two maps are made when next needed.
    bool indexed = false;
    std::map<std::pair<const Program *, size_t>, Program *> copies; // by slot
};

Registry &registry()
{
    static Registry &the_registry = *new Registry;
    return the_registry;
}

const Registry &indexed_registry()
{
    Registry &known = registry();
    if (!known.indexed) {
        known.kernels.clear();
        known.variables.clear();
        for (Program *program : known.programs) {
            for (Kernel *kernel : program->kernels)
                known.kernels.emplace(kernel->function, kernel);
            for (Variable *variable : program->variables)
                if (variable->shadow)
                    known.variables.emplace(variable->shadow, variable);
        }
        known.indexed = true;
    }
    return known;
}

Kernel *copy_of(const Kernel &kernel, Program *program)
{
    auto *copy = new Kernel{program, kernel.function, kernel.name, kernel.parameters};
    copy->static_shared = kernel.static_shared;
    copy->max_threads = kernel.max_threads;
    copy->min_blocks = kernel.min_blocks;
    copy->follows_pointers = kernel.follows_pointers;
    copy->recurses = kernel.recurses;
    copy->waits_for_blocks = kernel.waits_for_blocks;
    copy->provide_textures = kernel.provide_textures;
    return copy;
}

Program &on_this_device(Program &program)
{
    const size_t slot = slot_of(current_ordinal());
    if (slot == 0)
        return program;
    Program *&copy = registry().copies[{&program, slot}];
    if (copy)
        return *copy;
    copy = new Program{program.name, program.source, program.architecture, program.flags};
    for (const Variable *variable : program.variables) {
        copy->variables.push_back(new Variable(*variable));
        copy->variables.back()->program = copy;
    }
    for (const Kernel *kernel : program.kernels)
        copy->kernels.push_back(copy_of(*kernel, copy));
    if (program.initializer)
        copy->initializer = copy_of(*program.initializer, copy);
    return *copy;
}

template <class T> T &on_this_device(T &item, std::vector<T *> Program::*list)
{
    Program &program = on_this_device(*item.program);
    if (&program == item.program)
        return item;
    const std::vector<T *> &all = item.program->*list;
    return *(program.*list)[std::find(all.begin(), all.end(), &item) - all.begin()];
}

bool all_zero(const char *bytes, size_t count)
{
    return !count || (!bytes[0] && !std::memcmp(bytes, bytes + 1, count - 1));
}

} // namespace

Kernel &find_kernel(const void *function)
{
    const auto &kernels = indexed_registry().kernels;
    const auto found = kernels.find(function);
    if (found == kernels.end())
        fail(cudaErrorInvalidDeviceFunction,
             "the kernel at host address %p cannot run: this kernel, or this instantiation of a kernel template, was "
             "not translated.\n"
             "  Translate the program again from CUDA source that uses it.",
             function);
    return on_this_device(*found->second, &Program::kernels);
}

Variable &find_variable(Context &context, const void *symbol)
{
    const Registry &known = indexed_registry();
    if (const auto found = known.variables.find(symbol); found != known.variables.end())
        return on_this_device(*found->second, &Program::variables);

    // Passing a device pointer is a common mistake, and it cannot be read as a name.
    require(symbol && !context.memory.arena_near(address_of(symbol)), cudaErrorInvalidSymbol);
    for (const Program *program : known.programs)
        for (Variable *variable : program->variables)
            if (std::strcmp(variable->symbol, static_cast<const char *>(symbol)) == 0)
                return on_this_device(*variable, &Program::variables);
    fail(cudaErrorInvalidSymbol);
}

std::vector<Program *> programs_with_kernels()
{
    std::vector<Program *> found;
    for (Program *program : registry().programs)
        if (!program->kernels.empty())
            found.push_back(&on_this_device(*program));
    return found;
}

int translated_architecture()
{
    for (const Program *program : registry().programs)
        if (program->architecture)
            return program->architecture;
    return DEFAULT_ARCHITECTURE;
}

} // namespace clport::runtime

using namespace clport::runtime;

clport_program *clport_program_create(const char *name, const char *source) { return new Program{name, source}; }

void clport_program_set_flag(clport_program *program, clport_program_flag flag) { program->flags |= flag; }

void clport_program_set_architecture(clport_program *program, int architecture)
{
    program->architecture = architecture;
}

void clport_program_add_variable(clport_program *program, const void *shadow, size_t bytes, const char *name,
                                 const char *symbol)
{
    auto *variable = new Variable{program, shadow, bytes, name, symbol ? symbol : name, {}};
    if (const auto *initial = static_cast<const char *>(shadow); initial && !all_zero(initial, bytes))
        variable->initial.assign(initial, bytes);
    program->variables.push_back(variable);
}

clport_kernel *clport_program_add_kernel(clport_program *program, const void *function, const char *name)
{
    program->kernels.push_back(new Kernel{program, function, name});
    return program->kernels.back();
}

clport_kernel *clport_program_add_initializer(clport_program *program, const char *name)
{
    return program->initializer = new Kernel{program, nullptr, name};
}

void clport_program_register(clport_program *program)
{
    finish_work_when_thread_exits();
    guarded([&] {
        registry().programs.push_back(program);
        registry().indexed = false;
    });
}

void clport_program_unregister(clport_program *program)
{
    // During exit the code stays where it is, and other files' destructors may yet use it.
    if (exiting() || this_thread_holds_lock())
        return;
    guarded([&] {
        std::vector<Program *> &programs = registry().programs;
        for (size_t i = programs.size(); i-- > 0;)
            if (programs[i] == program)
                programs.erase(programs.begin() + i);
        registry().indexed = false;
    });
}

int clport_is_variable(const void *shadow)
{
    bool found = false;
    guarded([&] { found = indexed_registry().variables.count(shadow); });
    return found;
}

void clport_kernel_add_parameter(clport_kernel *kernel, clport_parameter_kind kind, size_t bytes, const char *variable)
{
    const bool is_read_only = kind == CLPORT_PARAMETER_READ_ONLY;
    kernel->parameters.push_back(
        {is_read_only ? CLPORT_PARAMETER_GLOBAL : kind, bytes, variable, nullptr, is_read_only});
}

void clport_kernel_spill(clport_kernel *kernel, size_t parameter)
{
    kernel->parameters.at(parameter).kind = CLPORT_PARAMETER_SPILLED;
}

void clport_kernel_set_fact(clport_kernel *kernel, clport_kernel_fact fact, size_t value)
{
    switch (fact) {
    case CLPORT_KERNEL_STATIC_SHARED:
        kernel->static_shared = value;
        break;
    case CLPORT_KERNEL_MAX_THREADS:
        kernel->max_threads = value;
        break;
    case CLPORT_KERNEL_MIN_BLOCKS:
        kernel->min_blocks = value;
        break;
    case CLPORT_KERNEL_FOLLOWS_POINTERS:
        kernel->follows_pointers = value;
        break;
    case CLPORT_KERNEL_RECURSES:
        kernel->recurses = value;
        break;
    case CLPORT_KERNEL_WAITS_FOR_BLOCKS:
        kernel->waits_for_blocks = value;
        break;
    }
}
