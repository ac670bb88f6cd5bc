// How a translated file describes its OpenCL program to the runtime:
//
//     #include "hotspot.cl.h"
//     CLPORT_PROGRAM(1)
//     {
//         program.variable(::scale, "scale");
//         program.kernel(::advance, "advance").constant("scale").log();
//     }
//
// A kernel's OpenCL parameters are those of its host function, then one for each call of constant(), global(),
// read_only(), reference(), textures(), dynamic_shared(), log() and heap(), in the order of the calls. clport/runtime.h
// says what each means.
//
// Where the device code of several files makes one program, a file of its own describes that. It cannot name the
// others' kernels and variables, so each offers them under labels:
//
//     CLPORT_PART(1, state) { part.kernel(::advance, "advance"); }
//
//     CLPORT_LINKS(state)
//     CLPORT_PROGRAM(1) { program.kernel(CLPORT_IN(state), "advance", "advance_float").log(); }
#ifndef CLPORT_PROGRAM_H
#define CLPORT_PROGRAM_H

#include "runtime.h"

extern "C++" {
namespace clport
{

class Kernel
{
public:
    explicit Kernel(clport_kernel *kernel) : kernel_(kernel) {}

    Kernel &constant(const char *variable) { return hidden(CLPORT_PARAMETER_CONSTANT, variable); }
    Kernel &global(const char *variable) { return hidden(CLPORT_PARAMETER_GLOBAL, variable); }
    Kernel &read_only(const char *variable) { return hidden(CLPORT_PARAMETER_READ_ONLY, variable); }
    Kernel &reference(const char *variable) { return hidden(CLPORT_PARAMETER_REFERENCE, variable); }
    Kernel &dynamic_shared() { return hidden(CLPORT_PARAMETER_SHARED, nullptr); }
    Kernel &log() { return hidden(CLPORT_PARAMETER_LOG, nullptr); }
    Kernel &heap() { return hidden(CLPORT_PARAMETER_HEAP, nullptr); }

    Kernel &textures()
    {
        clport_kernel_add_textures(kernel_);
        return *this;
    }

    Kernel &spills(size_t parameter)
    {
        clport_kernel_spill(kernel_, parameter);
        return *this;
    }

    Kernel &static_shared(size_t bytes) { return fact(CLPORT_KERNEL_STATIC_SHARED, bytes); }
    Kernel &max_threads(size_t threads) { return fact(CLPORT_KERNEL_MAX_THREADS, threads); }
    Kernel &min_blocks(size_t blocks) { return fact(CLPORT_KERNEL_MIN_BLOCKS, blocks); }
    Kernel &follows_pointers() { return fact(CLPORT_KERNEL_FOLLOWS_POINTERS, 1); }
    Kernel &recurses() { return fact(CLPORT_KERNEL_RECURSES, 1); }
    Kernel &waits_for_blocks() { return fact(CLPORT_KERNEL_WAITS_FOR_BLOCKS, 1); }

private:
    Kernel &hidden(clport_parameter_kind kind, const char *variable)
    {
        clport_kernel_add_parameter(kernel_, kind, 0, variable);
        return *this;
    }

    Kernel &fact(clport_kernel_fact which, size_t value)
    {
        clport_kernel_set_fact(kernel_, which, value);
        return *this;
    }

    clport_kernel *kernel_;
};

// Of all pointers, only those to objects convert to a void pointer.
constexpr clport_parameter_kind pointer_kind(const volatile void *) { return CLPORT_PARAMETER_POINTER; }
constexpr clport_parameter_kind pointer_kind(...) { return CLPORT_PARAMETER_VALUE; }

template <class T> struct ParameterOf {
    static constexpr size_t bytes() { return sizeof(T); }
    static constexpr clport_parameter_kind kind() { return CLPORT_PARAMETER_VALUE; }
};
template <class T> struct ParameterOf<T *> {
    static constexpr size_t bytes() { return sizeof(T *); }
    static constexpr clport_parameter_kind kind() { return pointer_kind(static_cast<T *>(nullptr)); }
};
template <class T> struct ParameterOf<T &> : ParameterOf<T *> {
};
template <class T> struct ParameterOf<T &&> : ParameterOf<T *> {
};
template <> struct ParameterOf<decltype(nullptr)> {
    static constexpr size_t bytes() { return sizeof(void *); }
    static constexpr clport_parameter_kind kind() { return CLPORT_PARAMETER_ZERO; }
};

class Program;

// Is shown all that a file offers, and adds the one thing that it looks for to a program.
struct Part {
    template <class Function> void kernel(Function *function, const char *label);
    template <class T> void variable(const T &shadow, const char *label);

    Program &program;
    const char *wanted, *name, *symbol;
    Kernel added;
    const char *link;
};

// Spaces aside.
constexpr bool same_text(const char *one, const char *other)
{
    return *one == ' '     ? same_text(one + 1, other)
           : *other == ' ' ? same_text(one, other + 1)
                           : *one == *other && (!*one || same_text(one + 1, other + 1));
}

class Program
{
public:
    Program(const char *name, const char *source, void (*describe)(Program &))
        : program_(clport_program_create(name, source))
    {
        describe(*this);
        clport_program_register(program_);
    }
    ~Program() { clport_program_unregister(program_); }
    Program(const Program &) = delete;
    Program &operator=(const Program &) = delete;

    void architecture(int cuda_arch) { clport_program_set_architecture(program_, cuda_arch); }
    void fast_math() { clport_program_set_flag(program_, CLPORT_PROGRAM_FAST_MATH); }
    void needs_double() { clport_program_set_flag(program_, CLPORT_PROGRAM_NEEDS_DOUBLE); }
    void needs_generic() { clport_program_set_flag(program_, CLPORT_PROGRAM_NEEDS_GENERIC); }
    void has_warps() { clport_program_set_flag(program_, CLPORT_PROGRAM_HAS_WARPS); }

    template <class T> void variable(const T &shadow, const char *name, const char *symbol = nullptr)
    {
        clport_program_add_variable(program_, (const void *)__builtin_addressof(shadow), sizeof shadow, name, symbol);
    }

    void variable(const char *name, size_t bytes)
    {
        clport_program_add_variable(program_, nullptr, bytes, name, nullptr);
    }

    Kernel initializer(const char *name) { return Kernel(clport_program_add_initializer(program_, name)); }

    // Name the function's type to choose among overloads: kernel<void(int *, float)>(...).
    template <class Function> Kernel kernel(Function *function, const char *name) { return add(function, name); }

    Kernel kernel(void (*offer)(Part &), const char *label, const char *name, const char *symbol = nullptr)
    {
        Part part = {*this, label, name, symbol, Kernel(nullptr), nullptr};
        offer(part);
        return part.added;
    }

    void variable(void (*offer)(Part &), const char *label, const char *name, const char *symbol)
    {
        kernel(offer, label, name, symbol);
    }

private:
    template <class... Parameters> Kernel add(void (*function)(Parameters...), const char *name)
    {
        clport_kernel *added = clport_program_add_kernel(program_, (const void *)function, name);
        const clport_parameter_kind kinds[] = {ParameterOf<Parameters>::kind()..., CLPORT_PARAMETER_VALUE};
        const size_t sizes[] = {ParameterOf<Parameters>::bytes()..., 0};
        for (size_t i = 0; sizes[i] != 0; i++)
            clport_kernel_add_parameter(added, kinds[i], sizes[i], nullptr);
        return Kernel(added);
    }

    clport_program *program_;
};

template <class Function> void Part::kernel(Function *function, const char *label)
{
    if (!__builtin_strcmp(label, wanted))
        added = program.kernel(function, name);
}

template <class T> void Part::variable(const T &shadow, const char *label)
{
    if (!__builtin_strcmp(label, wanted))
        program.variable(shadow, name, symbol);
}

} // namespace clport
}

#define CLPORT_CHECK_VERSION(version)                                                                                  \
    static_assert(version == CLPORT_INTERFACE_VERSION,                                                                 \
                  "this file was translated for another version of the clport runtime: translate it again")

// The early priority lets the constructors of the program's own static objects launch kernels.
#define CLPORT_PROGRAM(version)                                                                                        \
    CLPORT_CHECK_VERSION(version);                                                                                     \
    static void clport_describe(clport::Program &);                                                                    \
    static clport::Program clport_this_program                                                                         \
        __attribute__((init_priority(200))) (clport_source_name, clport_source, clport_describe);                      \
    static void clport_describe(clport::Program &program __attribute__((unused)))

// A part and its program refer to each other, so that linking one without the other fails.
#define CLPORT_HIDDEN extern "C" __attribute__((visibility("hidden")))
#define CLPORT_IN(name) clport_part_##name
#define CLPORT_PART(version, name)                                                                                     \
    CLPORT_CHECK_VERSION(version);                                                                                     \
    CLPORT_HIDDEN const char clport_device_link_of_##name;                                                             \
    static void clport_offer(clport::Part &);                                                                          \
    CLPORT_HIDDEN void CLPORT_IN(name)(clport::Part & part)                                                            \
    {                                                                                                                  \
        part.link = &clport_device_link_of_##name;                                                                     \
        clport_offer(part);                                                                                            \
    }                                                                                                                  \
    static void clport_offer(clport::Part &part __attribute__((unused)))
#define CLPORT_LINKS(name)                                                                                             \
    CLPORT_HIDDEN void CLPORT_IN(name)(clport::Part &);                                                                \
    CLPORT_HIDDEN __attribute__((weak)) const char clport_device_link_of_##name = 0;

// The kernels were made for this value of a macro, and would not follow a change of it.
#define CLPORT_TEXT_(...) #__VA_ARGS__
#define CLPORT_TEXT(...) CLPORT_TEXT_(__VA_ARGS__)
#define CLPORT_FIXED(name, ...)                                                                                        \
    static_assert(clport::same_text(CLPORT_TEXT(name), CLPORT_TEXT(__VA_ARGS__)),                                      \
                  "the kernels were translated with " #name "=" #__VA_ARGS__                                           \
                  ": translate again with the new value, or with --variant to have both")
#define CLPORT_UNDEFINED(name)                                                                                         \
    static_assert(clport::same_text(CLPORT_TEXT(name), #name),                                                         \
                  "the kernels were translated without " #name ": translate again with -D" #name                       \
                  ", or with --variant to have both")

#endif
