// NVRTC has no headers at all. Those of the C library get stand-ins, and the toolkit's are looked for beside NVRTC.
#include "run_time_compiler.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace clport::kernels
{
namespace
{

// What NVRTC lacks of the C library's headers. parts.mk makes this string of c_library.cuh.
const char C_LIBRARY[] =
#include "c_library.inc"
    ;

const char *const STOOD_IN_FOR[] = {"assert.h",
                                    "cassert",
                                    "float.h",
                                    "cfloat",
                                    "limits.h",
                                    "climits",
                                    "math.h",
                                    "cmath",
                                    "stddef.h",
                                    "cstddef",
                                    "stdint.h",
                                    "cstdint",
                                    "stdio.h",
                                    "cstdio",
                                    "stdlib.h",
                                    "cstdlib",
                                    "string.h",
                                    "cstring",
                                    "stdbool.h",
                                    "cuda.h",
                                    "cuda_runtime.h",
                                    "cuda_runtime_api.h",
                                    "device_launch_parameters.h",
                                    "device_functions.h",
                                    "vector_types.h",
                                    "vector_functions.h"};

struct Nvrtc {
    int (*create)(void **, const char *, const char *, int, const char *const *, const char *const *);
    int (*destroy)(void **);
    int (*add_name)(void *, const char *);
    int (*lowered_name)(void *, const char *, const char **);
    int (*compile)(void *, int, const char *const *);
    int (*count_targets)(int *), (*targets)(int *);
    int (*log_size)(void *, size_t *), (*cubin_size)(void *, size_t *), (*ptx_size)(void *, size_t *);
    int (*log)(void *, char *), (*cubin)(void *, char *), (*ptx)(void *, char *);
    std::string folder;
};

void *open_library()
{
    std::vector<std::string> folders = {""};
    for (const char *root : {static_cast<const char *>(std::getenv("CUDA_HOME")),
                             static_cast<const char *>(std::getenv("CUDA_PATH")), "/usr/local/cuda"})
        for (const char *folder : {"/lib64/", "/lib/"})
            if (root)
                folders.push_back(std::string(root) + folder);
    for (const std::string &folder : folders)
        for (const char *version : {"", ".13", ".12", ".11.2"})
            if (void *library = dlopen((folder + "libnvrtc.so" + version).c_str(), RTLD_NOW | RTLD_LOCAL))
                return library;
    throw Failure{CLPORT_NO_BACK_END,
                  "the kernels hold no PTX that this driver takes, and libnvrtc.so is missing. Set CUDA_HOME or "
                  "LD_LIBRARY_PATH, or run `clport kernels` where there is an nvcc that is no newer than the driver."};
}

Nvrtc open_nvrtc()
{
    void *library = open_library();
    Nvrtc it;
    find_function(it.create, library, "nvrtcCreateProgram");
    find_function(it.destroy, library, "nvrtcDestroyProgram");
    find_function(it.add_name, library, "nvrtcAddNameExpression");
    find_function(it.lowered_name, library, "nvrtcGetLoweredName");
    find_function(it.compile, library, "nvrtcCompileProgram");
    find_function(it.count_targets, library, "nvrtcGetNumSupportedArchs");
    find_function(it.targets, library, "nvrtcGetSupportedArchs");
    find_function(it.log_size, library, "nvrtcGetProgramLogSize");
    find_function(it.log, library, "nvrtcGetProgramLog");
    find_function(it.cubin_size, library, "nvrtcGetCUBINSize");
    find_function(it.cubin, library, "nvrtcGetCUBIN");
    find_function(it.ptx_size, library, "nvrtcGetPTXSize");
    find_function(it.ptx, library, "nvrtcGetPTX");
    if (Dl_info found; dladdr(reinterpret_cast<void *>(it.create), &found)) {
        const std::string path = found.dli_fname;
        it.folder = path.substr(0, path.rfind('/') + 1);
        // NVRTC opens this by its name alone, which finds it only on the library path or among those that are open.
        int (*version)(int *, int *), major = 0, minor = 0;
        find_function(version, library, "nvrtcVersion");
        version(&major, &minor);
        dlopen((it.folder + "libnvrtc-builtins.so." + std::to_string(major) + "." + std::to_string(minor)).c_str(),
               RTLD_NOW | RTLD_LOCAL);
    }
    return it;
}

// The newest that is not newer than the device.
int target_for(const Nvrtc &nvrtc, int capability)
{
    int count = 0, best = 0;
    nvrtc.count_targets(&count);
    std::vector<int> targets(count);
    nvrtc.targets(targets.data());
    for (const int target : targets)
        best = target <= capability ? std::max(best, target) : best;
    return best ? best : capability;
}

std::string fetched(void *program, int (*measure)(void *, size_t *), int (*get)(void *, char *))
{
    size_t size = 0;
    measure(program, &size);
    std::string text(size, '\0');
    get(program, text.data());
    return text;
}

} // namespace

Compiled compile_with_nvrtc(const Module &module, int capability)
{
    static const Nvrtc nvrtc = open_nvrtc();
    const std::vector<const char *> stand_ins(std::size(STOOD_IN_FOR), "");
    void *program = nullptr;
    if (nvrtc.create(&program, (C_LIBRARY + module.cuda).c_str(), module.name.c_str(), stand_ins.size(),
                     stand_ins.data(), STOOD_IN_FOR))
        throw Failure{CLPORT_BUILD_FAILED, "NVRTC does not take " + module.name};
    const std::unique_ptr<void *, int (*)(void **)> owner(&program, nvrtc.destroy);
    for (const Symbol &symbol : module.symbols)
        nvrtc.add_name(program, symbol.expression.c_str());

    const int target = target_for(nvrtc, capability);
    const bool is_exact = target == capability;
    std::vector<std::string> options = {(is_exact ? "-arch=sm_" : "-arch=compute_") + std::to_string(target), "-w",
                                        "-default-device", "-I" + nvrtc.folder + "../include",
                                        "-I" + nvrtc.folder + "../include/cccl"};
    options.insert(options.end(), module.nvrtc_options.begin(), module.nvrtc_options.end());
    std::vector<const char *> words;
    for (const std::string &option : options)
        words.push_back(option.c_str());
    if (nvrtc.compile(program, words.size(), words.data()))
        throw Failure{
            CLPORT_BUILD_FAILED,
            "NVRTC cannot compile " + module.name +
                ". Keep host code and C++'s headers out of it, or run `clport kernels` where there is nvcc.\n" +
                fetched(program, nvrtc.log_size, nvrtc.log).c_str()};

    Compiled compiled{
        is_exact ? fetched(program, nvrtc.cubin_size, nvrtc.cubin) : fetched(program, nvrtc.ptx_size, nvrtc.ptx), {}};
    for (const Symbol &symbol : module.symbols) {
        const char *name = "";
        nvrtc.lowered_name(program, symbol.expression.c_str(), &name);
        compiled.names.push_back(name);
    }
    return compiled;
}

} // namespace clport::kernels
