//! Every diagnostic, defined once. `clport explain` and the manual are made from this table, and a test
//! translates each example and expects its code.

use crate::Severity;

pub struct Entry {
    /// What users see and give to `clport explain`, such as `C0101`.
    pub id: &'static str,
    pub severity: Severity,
    pub title: &'static str,
    /// The way out, in one line.
    pub help: &'static str,
    pub explanation: &'static str,
    /// A CUDA file that draws this diagnostic, where a file alone can.
    pub example: Option<&'static str>,
}

macro_rules! catalog {
    ($($name:ident = $id:literal $severity:ident { $($field:ident: $value:expr,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum Code { $($name),* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name),*];

            pub fn entry(self) -> Entry {
                match self {
                    $(Code::$name => Entry { id: $id, severity: Severity::$severity, $($field: $value),* }),*
                }
            }
        }
    };
}

catalog! {
    InvalidSource = "C0101" Error {
        title: "The source is not valid CUDA",
        help: "correct the source, or pass the -I and -D flags that its build uses",
        explanation: "clport reads CUDA with Clang, and this message is Clang's. A missing header or an unknown name \
            most often means that a flag of the original build is missing.",
        example: Some("__global__ void fill(int *out) { out[0] = missing; }\n"),
    }
    ParserFailed = "C0102" Error {
        title: "The parser could not run",
        help: "check that clport is installed whole; if it is, report the file that makes the parser fail",
        explanation: "clport runs Clang in a program of its own, `clport-exporter`. That program could not be \
            started, or it ended before it gave an answer.",
        example: None,
    }
    MissingPart = "C0103" Error {
        title: "The source uses a part of CUDA that clport lacks",
        help: "do without it, or if the name is your own, pass the -I and -D flags that declare it",
        explanation: "clport has its own CUDA headers, and they declare only what it can run. docs/calls.md lists \
            the calls, and says why graphics interop, sharing between processes, NVRTC and launches from device code \
            cannot work.",
        example: Some("int main() { cudaIpcMemHandle_t shared; }\n"),
    }
    Limit = "C0104" Error {
        title: "The source is beyond a limit",
        help: "split the file, read large tables at run time, or look for a header that includes itself",
        explanation: "A source file or header may have 16 MiB. Includes may nest 200 deep, and brackets 2,048 deep.",
        example: Some("#include __FILE__\n"),
    }
    Unsupported = "C0201" Error {
        title: "Device code uses a construct that has no translation",
        help: "write this part without the construct, or keep it in host code",
        explanation: "The code is valid, but clport cannot express it in OpenCL C. Only what a kernel reaches is \
            translated, so a construct that no kernel reaches does no harm.",
        example: Some("__global__ void square(long long *out) { __int128 wide = out[0]; out[1] = wide * wide >> 64; }\n"),
    }
    Undefined = "C0202" Error {
        title: "Device code uses something that is defined in another file",
        help: "compile this file and the one with the definition with -dc, or move the definition into a header",
        explanation: "Each source file becomes one OpenCL program, which must hold every device function and \
            variable that its kernels reach. As with nvcc, the files that are compiled with -dc or -rdc=true make \
            one program together.",
        example: Some("__device__ int elsewhere(int);\n__global__ void fill(int *out) { out[0] = elsewhere(1); }\n"),
    }
    Ptx = "C0203" Error {
        title: "Inline PTX can be neither translated nor passed on",
        help: "correct the statement, give the named instruction an `asm` statement of its own, or write it as C++",
        explanation: "clport translates the PTX instructions that it knows, and passes the others to NVIDIA's driver. \
            It can do neither with a statement that is malformed, or that names a variable, a function, or a label of \
            another statement. Nor can it pass on a statement that also holds a warp or barrier instruction, shares a \
            register with another statement, or takes a generic address as an integer.",
        example: Some("__global__ void sum(int *v) { asm(\"add.s32 %0, %1;\" : \"=r\"(v[0]) : \"r\"(v[1])); }\n"),
    }
    Texture = "C0204" Error {
        title: "Device code uses a texture or a surface in a way that has no translation",
        help: "fetch 8-, 16- or 32-bit channels, and pass a texture object to a kernel in place of a reference",
        explanation: "A fetch gives 1, 2 or 4 channels of integers or floats. A kernel can neither take a texture \
            reference as an argument nor read its members, and PTX has no translation for textures. \
            docs/textures.md has the rest.",
        example: Some("__global__ void read(cudaTextureObject_t t, double *out) { *out = tex1Dfetch<double>(t, 0); }\n"),
    }
    HostCode = "C0301" Error {
        title: "Host code uses a form that cannot be rewritten",
        help: "write the launch or the lambda out in full, in one place",
        explanation: "clport edits host code as text: a launch becomes a call, and a lambda that a kernel receives \
            becomes a list of its captures. It needs the kernel, the chevrons and the arguments of a launch together \
            in a file or in one macro, and a lambda that captures by value.",
        example: Some("#define NOTHING ()\n__global__ void k() {}\nint main() { k<<<1, 1>>> NOTHING; }\n"),
    }
    DivergentBarrier = "C0401" Warning {
        title: "A tile's barrier will wait for the whole block",
        help: "let every thread of the block reach the tile's barrier, or use tiles of at most 32 threads",
        explanation: "OpenCL has no barrier for some of a block's warps. clport makes one from the block's, by keeping \
            all threads together with flags. It cannot in a kernel with `goto`, or whose threads meet from different \
            branches. The translation is right if every thread that has not returned calls the barrier equally often.",
        example: Some(
            "#include <cooperative_groups.h>\n__global__ void swap(int *v) {\n    if (v[threadIdx.x] < 0) goto done;\n    \
             cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block()).sync();\n\
             done:\n    v[threadIdx.x] = 0;\n}\n",
        ),
    }
    WaitingBlocks = "C0402" Warning {
        title: "Blocks wait for one another",
        help: "launch no more blocks than cudaOccupancyMaxActiveBlocksPerMultiprocessor allows, or split the kernel there",
        explanation: "A device runs only some blocks at a time, and a CPU only one a core. A block that waits for one \
            that has not started waits for ever, so a grid that fits on an NVIDIA GPU may hang elsewhere. The runtime \
            warns again when such a kernel is launched with more blocks than the device can run together.",
        example: Some(
            "__global__ void meet(volatile unsigned *arrived) {\n    if (threadIdx.x == 0) {\n        \
             atomicAdd((unsigned *)arrived, 1);\n        while (*arrived < gridDim.x) {}\n    }\n}\n",
        ),
    }
    NvidiaOnly = "C0403" Warning {
        title: "Inline PTX runs only on NVIDIA's driver",
        help: "to run on other devices too, write this statement as C++ or with an intrinsic",
        explanation: "clport has no translation for this PTX instruction, or for one of its types, modifiers or \
            special registers, and passes the statement to NVIDIA's driver as it is. On any other device, a kernel \
            that reaches it does nothing but report an error. The program's other kernels are not affected.",
        example: Some("__global__ void where(unsigned *out) { asm(\"mov.u32 %0, %%smid;\" : \"=r\"(out[0])); }\n"),
    }
    Binding = "C0501" Error {
        title: "C or Java cannot call a kernel as it is declared",
        help: "pass numbers, pointers and plain structs, perhaps to a small kernel that builds the rest, and give each kernel and variable a name of its own",
        explanation: "`clport kernels` writes each parameter's type out in C or Java. Neither has references, pointers to \
            device functions, or objects with virtual functions or copy constructors, and neither promises a layout for \
            bit-fields. Java has no unions, and the library has no OpenCL images or samplers. A pointer to any of these \
            is fine.",
        example: None,
    }
    Offload = "C0601" Error {
        title: "A marked loop cannot run on the device",
        help: "move this out of the loop, or mark a loop within it that does without",
        explanation: "A marked loop counts its trips and runs them all at once, so it cannot print, allocate or leave \
            early. It may call the functions of its own file and those of the maths library. docs/offload.md lists what \
            it may hold.",
        example: None,
    }
    Dependence = "C0602" Error {
        title: "A marked loop is not parallel",
        help: "write the results to another array, or mark a loop whose trips do not need one another",
        explanation: "One trip writes a variable or an element that another reads or writes, so the result depends on \
            their order. A variable that the trips only add to, multiply or take the least or greatest of is no obstacle.",
        example: None,
    }
    Undecided = "C0603" Error {
        title: "A marked loop may not be parallel",
        help: "if no trip touches what another writes, vouch for that with the clause `independent`",
        explanation: "Whether two accesses meet depends on what a variable or an array holds when the program runs, as \
            with `out[index[i]]`. clport does not check a loop that you vouch for, and if its trips do meet, its result \
            is wrong.",
        example: None,
    }
    Setting = "C0604" Error {
        title: "A mark or one of its settings is wrong",
        help: "docs/offload.md lists the settings",
        explanation: "A mark is `#pragma clport offload` in C or `// clport offload` in Java, with any settings after it. \
            `--lines` and clport.toml take the same settings.",
        example: None,
    }
    Reordered = "C0605" Warning {
        title: "A sum or a product of reals is formed in another order",
        help: "accept that with the clause `reorder`, or give each trip one term",
        explanation: "clport keeps the sequential rounding where each trip has one term, by joining the terms on the \
            host. Here a trip has several, which it joins first.",
        example: None,
    }
    Internal = "C0901" Error {
        title: "clport made a mistake",
        help: "please report this with the source file; writing the named function differently may get round it",
        explanation: "clport checks its own work between the steps of a translation. A check failed, so it wrote \
            nothing rather than something wrong.",
        example: None,
    }
}
