// Under NVIDIA's OpenCL driver constant memory is global memory, and only parameters are in the constant bank, where an
// instruction reads them for nothing. So what a kernel loads from a fixed place in a constant or in a texture's entry
// is passed to it as one more parameter:
//
//     ld.param.u64 %rd1, [blur_param_2];
//     ld.const.f32 %f1, [%rd1+20];         becomes      ld.param.f32 %f1, [blur_carries_2_16+4];
//
// The name of that parameter lists its pieces, so a cached binary says what it needs.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "ptx.h"

namespace clport::runtime::ptx
{
namespace
{

constexpr size_t MOST_PIECES = 64;

struct Pointee {
    size_t parameter;
    long offset;
};

// Follows a register back to a parameter of the kernel, through additions of constants.
std::optional<Pointee> pointee_of(const Function &function, const std::string &kernel, std::string name, long offset)
{
    const std::string prefix = "[" + kernel + "_param_";
    for (int steps = 0; steps < 4; steps++) {
        const Instruction *writer = function.only_writer(name);
        if (!writer || writer->operands.size() < 2 || writer->operands[0] != name)
            break;
        const std::string &from = writer->operands[1];
        if (writer->opcode == "ld.param.u64" && from.rfind(prefix, 0) == 0 && from.find('+') == from.npos)
            return Pointee{std::strtoul(&from[prefix.size()], nullptr, 10), offset};
        const auto added = writer->opcode == "add.s64" ? whole_number(writer->operands.back()) : std::nullopt;
        if (!added)
            break;
        offset += *added;
        name = from;
    }
    return {};
}

} // namespace

void carry_loads(std::string &text, const std::string &kernel, const std::vector<size_t> &known)
{
    struct Carried {
        const Instruction *instruction;
        std::string type;
        size_t position;
    };
    const Function function = kernel_in(text, kernel);
    std::vector<Carried> loads;
    std::vector<std::pair<size_t, size_t>> pieces;
    for (const Instruction &instruction : function.code) {
        const std::optional<Load> load = load_by(instruction);
        if (!load || load->bytes > Piece::BYTES)
            continue;
        const auto from = pointee_of(function, kernel, load->base, load->offset);
        if (!from || from->offset < 0 || from->offset % load->bytes ||
            !std::count(known.begin(), known.end(), from->parameter))
            continue;
        const std::pair<size_t, size_t> piece{from->parameter, from->offset / Piece::BYTES * Piece::BYTES};
        const size_t index = std::find(pieces.begin(), pieces.end(), piece) - pieces.begin();
        if (index == MOST_PIECES)
            continue;
        if (index == pieces.size())
            pieces.push_back(piece);
        loads.push_back({&instruction, load->type, index * Piece::BYTES + from->offset % Piece::BYTES});
    }
    if (loads.empty())
        return;

    std::string name = kernel + "_carries";
    for (const auto &[parameter, offset] : pieces)
        name += "_" + std::to_string(parameter) + "_" + std::to_string(offset);
    for (auto load = loads.rbegin(); load != loads.rend(); ++load) {
        const Instruction &old = *load->instruction;
        text.replace(old.start, old.end - old.start,
                     "ld.param" + load->type + " " + old.operands[0] + ", [" + name + "+" +
                         std::to_string(load->position) + "]");
    }
    text.insert(text.find("\n)", function.start),
                ",\n.param .align 16 .b8 " + name + "[" + std::to_string(pieces.size() * Piece::BYTES) + "]");
}

std::vector<Piece> carried_by(const std::string &text, const std::string &kernel)
{
    const std::string name = " " + kernel + "_carries";
    const size_t entry = text.find(".entry " + kernel + "("), at = text.find(name + "_", entry);
    std::vector<Piece> pieces;
    if (at == text.npos || at > text.find(')', entry))
        return pieces;
    Piece piece;
    int length;
    const std::string list = text.substr(at + name.size(), text.find('[', at) - at - name.size());
    for (const char *rest = list.c_str();
         std::sscanf(rest, "_%zu_%zu%n", &piece.parameter, &piece.offset, &length) == 2; rest += length)
        pieces.push_back(piece);
    return pieces;
}

} // namespace clport::runtime::ptx
