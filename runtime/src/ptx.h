// Reads the PTX that NVIDIA's OpenCL driver gives as a program's binary, and works on its kernels.
#ifndef CLPORT_PTX_H
#define CLPORT_PTX_H

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clport::runtime::ptx
{

struct Instruction {
    size_t start, end; // in the text, without a guard and without the semicolon
    std::string opcode;
    std::vector<std::string> operands; // without white space
    std::string place;                 // in the source, if the PTX has line information
    unsigned block;                    // a number for each basic block
    bool is_guarded;

    bool is(const char *operation) const;
    bool has(const char *modifier) const;
    // A first operand counts as written unless it is an address, which errs only towards more writers.
    std::vector<std::string> writes() const;
    std::vector<std::string> reads() const;
};

struct Function {
    size_t start = 0, end = 0; // of its text; both 0 if there is no such function
    std::vector<Instruction> code;
    // Each register's writers, as positions in `code`.
    std::map<std::string, std::vector<size_t>> writers;

    // Null unless exactly one instruction writes the register.
    const Instruction *only_writer(const std::string &name) const;
};

// A plain load from constant or global memory.
struct Load {
    std::string type; // the end of its opcode, such as ".v2.f32"
    size_t bytes;
    std::string base;
    long offset;
};

// ptx.cpp
std::optional<Load> load_by(const Instruction &instruction);
// Nothing for a number beyond 2^20.
std::optional<long> whole_number(const std::string &text);
std::vector<std::string> registers_in(const std::string &operand);
// `head` is where its declaration starts.
Function function_at(const std::string &text, size_t head);
Function kernel_in(const std::string &text, const std::string &name);
// The functions that are not kernels.
std::vector<Function> helpers_in(const std::string &text);
std::string parameter_name(const std::string &kernel, size_t index);
// Whether an instruction surely reads all of the pointer parameter of that name.
bool is_read_of(const Instruction &instruction, const std::string &parameter);
// The registers that may hold such a pointer, or a sum with it.
std::set<std::string> pointers_from(const Function &function, const std::string &parameter);
bool takes_integer(const std::string &text, const std::string &kernel, size_t parameter);

// ptx_addresses.cpp
void hoist_shared_addresses(std::string &text);

// ptx_aligned.cpp
// Tells the assembler that these pointer parameters are multiples of 16, where that pays.
void show_alignment(std::string &text, const std::string &kernel, const std::vector<size_t> &aligned);

// ptx_gain.cpp
// Whether it may pay to make the block's shape and these parameters constants.
bool gains_from_constants(const Function &function, const std::string &kernel, const std::vector<size_t> &parameters);

// ptx_carried.cpp
// Sixteen bytes of what a pointer parameter points at.
struct Piece {
    static constexpr size_t BYTES = 16;
    size_t parameter, offset;
};
// Gives the kernel a last parameter that carries what it loads through the `known` ones.
void carry_loads(std::string &text, const std::string &kernel, const std::vector<size_t> &known);
// What that parameter must hold. Empty if the kernel has none.
std::vector<Piece> carried_by(const std::string &text, const std::string &kernel);

// ptx_packed.cpp
struct Packing {
    // Where a parameter has gone: into the first one, or with no `bytes` to another index.
    struct Slot {
        size_t index, offset, bytes;
    };
    std::vector<Slot> slots;
    size_t bytes = 0;          // of the first
    bool holds_spills = false; // themselves, in place of pointers to them
};
struct Sizes {
    std::vector<size_t> parameters;    // 0 for one in constant or local memory
    std::map<size_t, size_t> spills{}; // by the index of the parameter that points at each
};
// Joins the parameters of those kernels that have the `sizes` given. The other functions here do not understand the
// result.
std::map<std::string, Packing> pack_parameters(std::string &text, const std::map<std::string, Sizes> &sizes);

// ptx_spilled.cpp
// Makes the kernel take all its `spills` by value, or else none.
bool pass_by_value(std::string &text, const std::string &kernel, const std::map<size_t, size_t> &spills);

// ptx_rounding.cpp
// Whether a specialised kernel is sure to round as the `general` one does. `reference` is built like `special` but
// without its constants, and those two have line information.
bool rounds_alike(const std::string &general, const std::string &reference, const std::string &special,
                  const std::string &kernel);

} // namespace clport::runtime::ptx

#endif
