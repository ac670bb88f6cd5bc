//! CUDA source files through the whole pipeline: one for a compiler, or those of a [`project`] for a port.

mod cache;
mod callable;
mod draft;
mod lenient;
mod linking;
pub mod module;
pub mod project;
mod settings;
pub mod summary;
mod upgrade;

pub use callable::{Callable, callable, describe_heads};
use clport_diagnostics::{Code, Diagnostic};
pub use clport_frontend::{Options, Toolchain};
pub use clport_host::Purpose;
use serde::{Deserialize, Serialize};
use settings::Conditions;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The host C++ of the source file itself. Ends by including `NAME.cl.h` if there is a `Kernels` file.
    HostSource,
    /// A file that it includes, changed or not.
    HostHeader,
    /// The header that `--host opencl` adds.
    SetUp,
    /// `NAME.cl`, the OpenCL program.
    Kernels,
    /// A file that the OpenCL program includes.
    KernelHeader,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    /// Where the file would lie if the result were written over the user's tree: an absolute path.
    pub path: PathBuf,
    /// The user's file that it was made from: an absolute path.
    pub origin: PathBuf,
    pub role: Role,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct Translation {
    pub files: Vec<File>,
    pub warnings: Vec<Diagnostic>,
    /// Whether the file defines `main`.
    pub has_main: bool,
    /// The errors that a translation which keeps going has marked in its files.
    pub problems: Vec<Diagnostic>,
    pub kernels: Vec<summary::Kernel>,
    /// For a relocatable file: its device code, for [`link`]. Such a translation has no `Kernels` file.
    pub carried: Option<Vec<u8>>,
    /// For a module: its description, for [`module::image`].
    pub module: Option<String>,
}

/// Makes one OpenCL program of what relocatable files carried. The result is that of a file `path`, which need not
/// exist: a host source to compile and link with theirs, and its kernels.
pub fn link(carried: &[&[u8]], path: &Path, purpose: Purpose) -> Result<Translation, Vec<Diagnostic>> {
    deep(path, || linking::link(carried, path, purpose, false)).map(|draft| alone(draft, purpose))
}

pub fn translate(
    toolchain: &Toolchain,
    source: &Path,
    options: &Options,
    purpose: Purpose,
) -> Result<Translation, Vec<Diagnostic>> {
    let part = linking::unique_name(source, options);
    let task = draft::Task { toolchain, source, options, purpose, part: &part, keep_going: false };
    deep(source, || task.run()).map(|draft| alone(draft, purpose))
}

fn alone(draft: draft::Draft, purpose: Purpose) -> Translation {
    settings::combine(&[draft], &[vec![0]], purpose, None, &mut Conditions::default()).remove(0)
}

/// Every stage recurses once for each level of nesting, of which the exporter allows 10,000.
const STACK_BYTES: usize = 1 << 30;

/// Runs work on a file with a stack that is deep enough, and turns a panic into a diagnostic.
fn deep<T: Send>(
    source: &Path,
    work: impl FnOnce() -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let failure =
            |cause: String| Err(vec![Diagnostic::new(Code::Internal, format!("{}: {cause}", source.display()), None)]);
        match worker.map(|worker| worker.join()) {
            Ok(Ok(result)) => result,
            Ok(Err(_)) => failure("the translation stopped on an error of its own".into()),
            Err(error) => failure(format!("the translation could not start: {error}")),
        }
    })
}
