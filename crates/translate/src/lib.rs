//! One CUDA source file through the whole pipeline.

use clport_diagnostics::Diagnostic;
use std::path::{Path, PathBuf};

/// Where the parts of an installation are.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The `clport-exporter` program.
    pub exporter: PathBuf,
    /// Clang's resource folder, whose `include/` holds `stddef.h`.
    pub clang_resources: PathBuf,
    /// Our CUDA headers.
    pub include: PathBuf,
    /// A folder for precompiled headers. Without one, the headers are parsed every time.
    pub cache: Option<PathBuf>,
}

/// The nvcc flags that bear on what a source file means.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-D` and `-U` flags in order, each one word: `-DN=4`, `-UDEBUG`.
    pub macros: Vec<String>,
    pub include_folders: Vec<PathBuf>,
    pub system_folders: Vec<PathBuf>,
    pub forced_includes: Vec<PathBuf>,
    /// The year of `-std=c++NN`; 17 if absent.
    pub standard: Option<u32>,
    /// The value of `__CUDA_ARCH__`; 700 if absent.
    pub architecture: Option<u32>,
    pub fast_math: bool,
    /// `-fmad=false`.
    pub unfused: bool,
    /// `-fopenmp` for the host compiler, which defines `_OPENMP`.
    pub openmp: bool,
}

/// What the result is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// People will read it: device code leaves no gaps behind in host files, and `.cu` files get new names.
    Port,
    /// It goes straight to the host compiler: host files keep their names and line numbers.
    Compile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The host C++ of the source file itself. Ends by including `NAME.cl.h` if there is a `Kernels` file.
    HostSource,
    /// A file that it includes, changed or not.
    HostHeader,
    /// `NAME.cl`, the OpenCL program.
    Kernels,
    /// A file that the OpenCL program includes.
    KernelHeader,
}

#[derive(Clone, Debug)]
pub struct File {
    /// Where the file would lie if the result were written over the user's tree: an absolute path.
    pub path: PathBuf,
    /// The user's file that it was made from: an absolute path.
    pub origin: PathBuf,
    pub role: Role,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Translation {
    pub files: Vec<File>,
    pub warnings: Vec<Diagnostic>,
    /// Whether the file defines `main`.
    pub has_main: bool,
}

pub fn translate(_: &Toolchain, _: &Path, _: &Options, _: Purpose) -> Result<Translation, Vec<Diagnostic>> {
    Err(Vec::new())
}
