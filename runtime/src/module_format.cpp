// A module is lines of text, so that it survives any way of reading or embedding a file:
//
//     clport module 1
//     program kernels.cl
//     kernel scale _Z5scalePfi
//     argument pointer 8 8
//     argument value 4 4
//     source
//     __kernel void scale(__global float *v, int n) { ... }
//     end of clport program
//     end of clport module
#include "module_format.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace clport::driver
{
namespace
{

constexpr char OPENING[] = "clport module ", VERSION[] = "1", PROGRAM_END[] = "end of clport program",
               MODULE_END[] = "end of clport module";
constexpr char REMEDY[] = "\n  Make it from its CUDA source with clport-nvcc, whose -ptx, -cubin and -fatbin write "
                          "modules that hold OpenCL.";

template <class T> using Words = std::initializer_list<std::pair<const char *, T>>;

const Words<clport_program_flag> FLAG_WORDS = {{"fast_math", CLPORT_PROGRAM_FAST_MATH},
                                               {"needs_double", CLPORT_PROGRAM_NEEDS_DOUBLE},
                                               {"needs_generic", CLPORT_PROGRAM_NEEDS_GENERIC},
                                               {"has_warps", CLPORT_PROGRAM_HAS_WARPS}};
const Words<clport_parameter_kind> ARGUMENT_WORDS = {{"value", CLPORT_PARAMETER_VALUE},
                                                     {"pointer", CLPORT_PARAMETER_POINTER},
                                                     {"spilled", CLPORT_PARAMETER_SPILLED},
                                                     {"constant", CLPORT_PARAMETER_CONSTANT},
                                                     {"local", CLPORT_PARAMETER_SHARED}};
const Words<clport_parameter_kind> HIDDEN_WORDS = {{"constant", CLPORT_PARAMETER_CONSTANT},
                                                   {"global", CLPORT_PARAMETER_GLOBAL},
                                                   {"reference", CLPORT_PARAMETER_REFERENCE},
                                                   {"textures", CLPORT_PARAMETER_TEXTURES},
                                                   {"dynamic_shared", CLPORT_PARAMETER_SHARED},
                                                   {"log", CLPORT_PARAMETER_LOG},
                                                   {"heap", CLPORT_PARAMETER_HEAP}};
const Words<clport_kernel_fact> FACT_WORDS = {
    {"static_shared", CLPORT_KERNEL_STATIC_SHARED}, {"max_threads", CLPORT_KERNEL_MAX_THREADS},
    {"min_blocks", CLPORT_KERNEL_MIN_BLOCKS},       {"follows_pointers", CLPORT_KERNEL_FOLLOWS_POINTERS},
    {"recurses", CLPORT_KERNEL_RECURSES},           {"waits_for_blocks", CLPORT_KERNEL_WAITS_FOR_BLOCKS}};

class ImageReader
{
public:
    ImageReader(const void *start, size_t limit) : at_(static_cast<const char *>(start)), left_(limit) {}

    Image read()
    {
        check_opening();
        for (next_line(); line_ != MODULE_END; next_line()) {
            const std::string record = word();
            if (record == "built-in")
                return built_in();
            sound(record == "program");
            image_.programs.push_back({rest()});
            read_program(image_.programs.back());
        }
        image_.body.resize(image_.body.size() - line_.size() - 1);
        return std::move(image_);
    }

private:
    // It stops at the first difference, since an image in memory has no known size.
    bool starts_with(const char *text, size_t offset = 0) const
    {
        for (size_t i = offset; *text; i++, text++)
            if (i >= left_ || at_[i] != *text)
                return false;
        return true;
    }

    void skip(size_t bytes)
    {
        at_ += bytes;
        left_ -= bytes;
    }

    // PTX has only comments before its version.
    bool is_ptx() const
    {
        for (size_t i = 0; (starts_with("/") || starts_with(".")) && i < left_ && at_[i]; i++)
            if (starts_with(".version", i))
                return true;
        return false;
    }

    void check_opening()
    {
        if (starts_with("\xef\xbb\xbf"))
            skip(3);
        while (left_ && *at_ && std::strchr(" \t\r\n", *at_))
            skip(1);
        const auto foreign = [](CUresult result, const std::string &what) { throw BadImage{result, what + REMEDY}; };
        if (starts_with("\177ELF"))
            foreign(CUDA_ERROR_NO_BINARY_FOR_GPU,
                    "is a cubin or another ELF file, whose machine code clport cannot run.");
        if (starts_with("\x50\xed\x55\xba") || starts_with("\xb1\x43\x62\x46"))
            foreign(CUDA_ERROR_NO_BINARY_FOR_GPU, "is a fat binary of NVIDIA's, whose code clport cannot run.");
        if (is_ptx())
            foreign(CUDA_ERROR_INVALID_PTX, "is PTX, which only NVIDIA's CUDA driver compiles.");
        if (!starts_with(OPENING))
            foreign(CUDA_ERROR_INVALID_IMAGE, "is not a module: it does not start with `clport module`.");
        skip(sizeof OPENING - 1);
        next_line();
        if (line_ != VERSION)
            foreign(CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                    formatted("has version %.20s of the module format, and this runtime reads version %s.",
                              line_.c_str(), VERSION));
        image_.body.clear();
    }

    // The last line ends the reading by itself, so nothing need follow it.
    void next_line()
    {
        line_.clear();
        column_ = 0;
        number_++;
        while (line_.size() != sizeof MODULE_END - 1 || line_ != MODULE_END) {
            if (!left_ || !*at_)
                throw BadImage{CUDA_ERROR_INVALID_IMAGE, formatted("is damaged: it breaks off in line %zu.\n  Check "
                                                                   "that all of it was read, or build it again.",
                                                                   number_)};
            const char c = *at_;
            skip(1);
            if (c == '\n')
                break;
            line_ += c;
        }
        while (!line_.empty() && line_.back() == '\r')
            line_.pop_back();
        image_.body.append(line_) += '\n';
    }

    void sound(bool condition) const
    {
        if (!condition)
            throw BadImage{CUDA_ERROR_INVALID_IMAGE,
                           formatted("is damaged: line %zu, `%.60s`, makes no sense there.\n  Build it again.", number_,
                                     line_.c_str())};
    }

    std::string rest() const { return column_ < line_.size() ? line_.substr(column_) : ""; }

    std::string word()
    {
        std::string found = rest().substr(0, rest().find(' '));
        column_ += found.size() + 1;
        return found;
    }

    size_t number()
    {
        const std::string digits = word();
        sound(!digits.empty() && digits.size() <= 12 && digits.find_first_not_of("0123456789") == digits.npos);
        return std::stoull(digits);
    }

    template <class T> T one_of(const Words<T> &words)
    {
        const std::string given = word();
        auto found = words.begin();
        while (found != words.end() && given != found->first)
            found++;
        sound(found != words.end());
        return found->second;
    }

    void read_program(ModuleProgram &program)
    {
        for (next_line(); line_ != "source"; next_line()) {
            const std::string record = word();
            if (record == "flag") {
                program.flags.push_back(one_of(FLAG_WORDS));
            } else if (record == "variable" || record == "managed") {
                const std::string name = word();
                const size_t bytes = number();
                program.variables.push_back({name, word(), bytes, record == "managed"});
            } else if (record == "bytes") {
                sound(!program.variables.empty());
                read_bytes(program.variables.back());
            } else if (record == "kernel" || record == "initializer") {
                program.kernels.push_back({word(), word()});
                sound(program.kernels.back().symbol.empty() == (record == "initializer"));
            } else {
                sound(!program.kernels.empty());
                read_of_kernel(record, program.kernels.back());
            }
            sound(rest().empty());
        }
        for (next_line(); line_ != PROGRAM_END; next_line()) {
            sound(line_ != MODULE_END);
            program.source.append(line_) += '\n';
        }
    }

    void read_bytes(ModuleVariable &variable)
    {
        const std::string digits = word();
        sound(digits.size() % 2 == 0 && digits.find_first_not_of("0123456789abcdef") == digits.npos &&
              variable.initial.size() + digits.size() / 2 <= variable.bytes);
        for (size_t i = 0; i < digits.size(); i += 2)
            variable.initial += static_cast<char>(std::stoi(digits.substr(i, 2), nullptr, 16));
    }

    void read_of_kernel(const std::string &record, ModuleKernel &kernel)
    {
        if (record == "argument") {
            const ModuleParameter added = {one_of(ARGUMENT_WORDS), number(), number(), ""};
            sound(
                added.bytes && added.alignment &&
                (added.kind == CLPORT_PARAMETER_VALUE || added.kind == CLPORT_PARAMETER_SPILLED || added.bytes == 8) &&
                (kernel.parameters.empty() || kernel.parameters.back().bytes) && !kernel.symbol.empty());
            kernel.parameters.push_back(added);
        } else if (record == "hidden") {
            const ModuleParameter added = {one_of(HIDDEN_WORDS), 0, 0, word()};
            const bool is_plain = added.kind == CLPORT_PARAMETER_SHARED || added.kind == CLPORT_PARAMETER_LOG ||
                                  added.kind == CLPORT_PARAMETER_HEAP || added.kind == CLPORT_PARAMETER_TEXTURES;
            sound(added.variable.empty() == is_plain);
            kernel.parameters.push_back(added);
        } else {
            sound(record == "fact");
            const clport_kernel_fact fact = one_of(FACT_WORDS);
            kernel.facts.emplace_back(fact, number());
        }
    }

    // What a build turned into an array while clport watched it is only this reference.
    Image built_in() const
    {
        const char *image = built_in_image(rest());
        if (!image)
            throw BadImage{CUDA_ERROR_INVALID_IMAGE,
                           formatted("stands for %s, which this program does not have built in.\n  Build the program "
                                     "with its port's CMakeLists.txt or port.mk.",
                                     rest().c_str())};
        return read_image(image);
    }

    const char *at_;
    size_t left_;
    std::string line_;
    size_t column_ = 0, number_ = 0;
    Image image_;
};

} // namespace

Image read_image(const void *start, size_t limit) { return ImageReader(start, limit).read(); }

Image read_image_file(const char *path)
{
    std::FILE *file = std::fopen(path, "rb");
    if (!file) {
        const std::string cause = formatted("cannot be opened: %s.", std::strerror(errno));
        if (const char *image = built_in_image(path))
            return read_image(image);
        throw BadImage{CUDA_ERROR_FILE_NOT_FOUND, cause};
    }
    std::string text;
    char block[4096];
    // No module holds a null, so an endless file such as /dev/zero ends here too.
    for (size_t got; (got = std::fread(block, 1, sizeof block, file)) > 0;)
        if (text.append(block, got); std::memchr(block, 0, got))
            break;
    std::fclose(file);
    return read_image(text.data(), text.size());
}

std::string image_text(const std::string &body)
{
    return std::string(OPENING) + VERSION + "\n" + body + MODULE_END + "\n";
}

} // namespace clport::driver
