//! The flags of nvcc, and what each means to clport. `clport-nvcc`, `clport run` and `clport translate` share it.

/// What follows a flag: after a space or `=`, or directly after a name of one letter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Value,
    /// Values with commas between them.
    List,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Help,
    Version,
    Verbose,
    OptionsFile,
    Output,
    OutputFolder,
    CompileOnly,
    Archive,
    Shared,
    Language,
    Define,
    Undefine,
    IncludeFolder,
    SystemFolder,
    ForcedInclude,
    Standard,
    Architecture,
    FastMath,
    FusedMultiplyAdd,
    DefaultStream,
    Machine,
    Optimize,
    HostCompiler,
    HostFlags,
    /// Becomes this flag of the host compiler.
    Host(&'static str),
    ForwardUnknown,
    LinkerFlags,
    LibraryFolder,
    Library,
    Dependencies,
    DependencyFile,
    DependencyTarget,
    DependencyPhonies,
    /// It only tunes NVIDIA's compiler, or asks for what clport always does.
    Ignored,
    /// It changes the result in a way that clport cannot follow. The text says what to do.
    Refused(&'static str),
}

pub struct Flag {
    pub names: &'static [&'static str],
    pub takes: Takes,
    pub effect: Effect,
}

use Effect::*;
use Takes::*;

const NVIDIA_CODE: Effect =
    Refused("that output is for NVIDIA's driver; `clport translate` writes the kernels as OpenCL C");

macro_rules! flags {
    ($($($name:literal)+ $takes:ident $effect:expr;)*) => {
        &[$(Flag { names: &[$($name),+], takes: $takes, effect: $effect }),*]
    };
}

pub const FLAGS: &[Flag] = flags! {
    "-h" "--help" Nothing Help;
    "-V" "--version" Nothing Version;
    "-v" "--verbose" Nothing Verbose;
    "-optf" "--options-file" List OptionsFile;

    "-o" "--output-file" Value Output;
    "-odir" "--output-directory" Value OutputFolder;
    "-c" "--compile" "-dc" "--device-c" "-dw" "--device-w" Nothing CompileOnly;
    "-lib" "--lib" Nothing Archive;
    "-shared" "--shared" Nothing Shared;
    "-x" "--x" Value Language;

    "-D" "--define-macro" List Define;
    "-U" "--undefine-macro" List Undefine;
    "-I" "--include-path" List IncludeFolder;
    "-isystem" "--system-include" List SystemFolder;
    "-include" "--pre-include" List ForcedInclude;
    "-std" "--std" Value Standard;
    "-arch" "--gpu-architecture" "--gpu-name" "-code" "--gpu-code" "-gencode" "--generate-code" Value Architecture;
    "-use_fast_math" "--use_fast_math" "-use-fast-math" "--use-fast-math" Nothing FastMath;
    "-fmad" "--fmad" Value FusedMultiplyAdd;
    "-default-stream" "--default-stream" Value DefaultStream;
    "-m" "--machine" Value Machine;

    "-O" "--optimize" Value Optimize;
    "-g" "--debug" Nothing Host("-g");
    "-pg" "--profile" Nothing Host("-pg");
    "-w" "--disable-warnings" Nothing Host("-w");
    "-ccbin" "--compiler-bindir" Value HostCompiler;
    "-Xcompiler" "--compiler-options" Value HostFlags;
    "-forward-unknown-to-host-compiler" "--forward-unknown-to-host-compiler" Nothing ForwardUnknown;
    "-forward-unknown-opts" "--forward-unknown-opts" Nothing ForwardUnknown;

    "-Xlinker" "--linker-options" Value LinkerFlags;
    "-L" "--library-path" List LibraryFolder;
    "-l" "--library" List Library;

    "-MD" "--generate-dependencies-with-compile" Nothing Dependencies;
    "-MMD" "--generate-nonsystem-dependencies-with-compile" Nothing Dependencies;
    "-MF" "--dependency-output" Value DependencyFile;
    "-MT" "--dependency-target-name" Value DependencyTarget;
    "-MP" "--generate-dependency-targets" Nothing DependencyPhonies;

    "-link" "--link" "-m64" "--m64" Nothing Ignored;
    "-G" "--device-debug" "-lineinfo" "--generate-line-info" "-src-in-ptx" "--source-in-ptx" Nothing Ignored;
    "-extended-lambda" "--extended-lambda" "-expt-extended-lambda" "--expt-extended-lambda" Nothing Ignored;
    "-expt-relaxed-constexpr" "--expt-relaxed-constexpr" "-restrict" "--restrict" Nothing Ignored;
    "-Wno-deprecated-gpu-targets" "--Wno-deprecated-gpu-targets" "--Wno-deprecated-declarations" Nothing Ignored;
    "-Wreorder" "--Wreorder" "-Wdefault-stream-launch" "--Wdefault-stream-launch" Nothing Ignored;
    "-Wext-lambda-captures-this" "--Wext-lambda-captures-this" Nothing Ignored;
    "-res-usage" "--resource-usage" "-keep" "--keep" "-save-temps" "--save-temps" Nothing Ignored;
    "-dlto" "--dlto" "-extra-device-vectorization" "--extra-device-vectorization" Nothing Ignored;
    "-allow-unsupported-compiler" "--allow-unsupported-compiler" "-no-compress" "--no-compress" Nothing Ignored;
    "-forward-unknown-to-host-linker" "--forward-unknown-to-host-linker" Nothing Ignored;
    "-err-no" "--display-error-number" "-nodlink" "--no-device-link" Nothing Ignored;
    "-rdc" "--relocatable-device-code" "-cudart" "--cudart" "-cudadevrt" "--cudadevrt" Value Ignored;
    "-maxrregcount" "--maxrregcount" "-t" "--threads" "-keep-dir" "--keep-dir" "-dopt" "--dopt" Value Ignored;
    "-Xptxas" "--ptxas-options" "-Xnvlink" "--nvlink-options" "-Xfatbin" "--fatbin-options" Value Ignored;
    "-Xcudafe" "--cudafe-options" "-Xopencc" "--opencc-options" "-Xcicc" "-dlcm" Value Ignored;
    "-Werror" "--Werror" "-diag-suppress" "--diag-suppress" "-diag-warn" "--diag-warn" Value Ignored;
    "-split-compile" "--split-compile" "-compress-mode" "--compress-mode" Value Ignored;
    // These allow less accuracy, and none requires it.
    "-ftz" "--ftz" "-prec-div" "--prec-div" "-prec-sqrt" "--prec-sqrt" Value Ignored;

    "-ptx" "--ptx" "-cubin" "--cubin" "-fatbin" "--fatbin" "-optix-ir" "--optix-ir" Nothing NVIDIA_CODE;
    "-cuda" "--cuda" "-E" "--preprocess" Nothing Refused("`clport translate` writes the host code as C++");
    "-M" "--generate-dependencies" "-MM" "--generate-nonsystem-dependencies" Nothing Refused("use -MMD while compiling");
    "-dlink" "--device-link" Nothing Refused("device code is not linked across files: link the objects directly");
    "-run" "--run" Nothing Refused("use `clport run`");
    "-dryrun" "--dryrun" Nothing Refused("-v shows the commands as they run");
};

/// What `--default-stream` says to any value but `legacy`.
pub const OTHER_DEFAULT_STREAM: &str =
    "clport has only the legacy default stream: drop the flag, and give each thread a stream of its own";

/// Flags that nvcc itself would want behind `-Xcompiler`, and that builds pass bare all the same.
pub const HOST_PREFIXES: &[&str] = &["-W", "-f", "-m", "-g", "-pthread", "-pedantic", "-pipe", "-rdynamic", "-static"];

/// Libraries that the runtime stands in for, or that a build names out of habit. A use of one that clport lacks
/// shows as a missing header.
pub const DROPPED_LIBRARIES: &[&str] =
    &["cuda", "cudart", "cudadevrt", "culibos", "cublas", "cublasLt", "cufft", "curand", "nvToolsExt", "OpenCL"];
