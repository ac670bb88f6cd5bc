//! One CUDA source file through the whole pipeline.

pub mod project;
pub mod summary;

use clport_diagnostics::{Code, Diagnostic};
pub use clport_frontend::{Options, Toolchain};
use clport_frontend::{Side, parse, salvage};
pub use clport_host::Purpose;
use clport_host::{Table, View};
use clport_tree::{Unit, encode, to_path};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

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
}

/// Makes one OpenCL program of what relocatable files carried. The result is that of a file `path`, which need not
/// exist: a host source to compile and link with theirs, and its kernels.
pub fn link(carried: &[&[u8]], path: &Path, purpose: Purpose) -> Result<Translation, Vec<Diagnostic>> {
    let message = format!("{}: cannot link {} files for {purpose:?}", path.display(), carried.len());
    Err(vec![Diagnostic::new(Code::Internal, message, None)])
}

/// Every stage recurses once for each level of nesting, of which the exporter allows 10,000.
const STACK_BYTES: usize = 1 << 30;

pub fn translate(
    toolchain: &Toolchain,
    source: &Path,
    options: &Options,
    purpose: Purpose,
) -> Result<Translation, Vec<Diagnostic>> {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || run(toolchain, source, options, purpose));
        let failure =
            |cause: String| Err(vec![Diagnostic::new(Code::Internal, format!("{}: {cause}", source.display()), None)]);
        match worker.map(|worker| worker.join()) {
            Ok(Ok(result)) => result,
            Ok(Err(_)) => failure("the translation stopped on an error of its own".into()),
            Err(error) => failure(format!("the translation could not start: {error}")),
        }
    })
}

/// Whether the host's compiler may read the user's files otherwise than the device's.
fn has_two_sides(unit: &Unit) -> bool {
    let sign = b"__CUDA_ARCH__";
    unit.source.files.iter().any(|file| file.bytes.windows(sign.len()).any(|window| window == sign))
}

/// Where the parse stopped at a part of CUDA that we lack, adds all else that stands in the way.
fn completed(mut problems: Vec<Diagnostic>, toolchain: &Toolchain, path: &Path, options: &Options) -> Vec<Diagnostic> {
    if problems.iter().any(|it| it.code == Code::MissingPart) {
        let (more, unit) = salvage(toolchain, path, options);
        problems.extend(more.into_iter().filter(|it| it.code == Code::MissingPart));
        problems.extend(unit.map(|unit| clport_lower::obstacles(&unit.program, &unit.source)).unwrap_or_default());
        problems.sort();
        let mut seen = HashSet::new();
        problems.retain(|it| it.code != Code::MissingPart || seen.insert(it.message.clone()));
    }
    problems
}

fn run(
    toolchain: &Toolchain,
    path: &Path,
    options: &Options,
    purpose: Purpose,
) -> Result<Translation, Vec<Diagnostic>> {
    let mut unit = parse(toolchain, path, options, Side::Device)
        .map_err(|problems| completed(problems, toolchain, path, options))?;
    let host_side = has_two_sides(&unit).then(|| parse(toolchain, path, options, Side::Host)).transpose()?;
    let lowered = clport_lower::lower(std::mem::take(&mut unit.program), &unit.source);
    let views: Vec<View> =
        host_side.iter().chain([&unit]).rev().map(|it| View { source: &it.source, host: &it.host }).collect();
    let lowered = lowered.map_err(|mut problems| {
        problems.extend(clport_host::rewrite(&views, None, purpose).err().unwrap_or_default());
        problems
    })?;
    let is_used = !lowered.kernels.is_empty() || !lowered.buffers.is_empty() || !unit.host.variables.is_empty();
    let printed = is_used.then(|| clport_print::print(&lowered, &unit.source, options.unfused));
    let (architecture, fast_math) = (options.cuda_arch(), options.fast_math);
    let table = printed.as_ref().map(|printed| Table { lowered: &lowered, printed, architecture, fast_math });

    let mut files = Vec::new();
    for (at, file) in clport_host::rewrite(&views, table.as_ref(), purpose)?.into_iter().enumerate() {
        let role = if at == 0 { Role::HostSource } else { Role::HostHeader };
        files.push(File { path: to_path(&file.path), origin: to_path(&file.origin), role, bytes: file.bytes });
    }
    for (at, file) in printed.iter().flat_map(|it| &it.files).enumerate() {
        let (origin, role) =
            (to_path(&unit.source.files[file.origin].path), if at == 0 { Role::Kernels } else { Role::KernelHeader });
        files.push(File { path: origin.with_file_name(to_path(&file.name)), origin, role, bytes: encode(&file.text) });
    }
    let has_main = views.iter().any(|view| view.host.has_main);
    Ok(Translation { files, warnings: lowered.warnings, has_main, ..Translation::default() })
}
