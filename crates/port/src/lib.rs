//! Lays translations out as a *port*: a source tree that builds with CMake, a C++17 compiler and an OpenCL loader.
//!
//! [`Port::new`] decides every file in memory, and [`Port::write`] puts them on disk, all or none. [`embed`] turns an
//! OpenCL program into the header that a host source includes, for builds that do not go through a port.

mod cmake;
mod copies;
pub mod cu2cl;
mod definitions;
pub mod description;
pub mod directives;
pub mod embed;
mod folder;
mod layout;
mod make;
mod marker;
mod merge;
mod modules;
pub mod paths;
mod plan;
mod reach;
mod readme;
mod runtime;

use clport_translate::{Role, Translation};
use description::{Build, Kind};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

pub use folder::{Written, check_destination};
pub use marker::rewritten_manifest;
pub use runtime::Runtime;

/// The files of a port, by their paths inside it.
type Tree = BTreeMap<PathBuf, Vec<u8>>;

/// A C, C++ or Fortran file that goes into the port as it is.
#[derive(Clone, Debug)]
pub struct PlainFile {
    /// An absolute path.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether it is compiled, and not only included.
    pub is_source: bool,
    pub has_main: bool,
}

#[derive(Debug)]
pub enum Error {
    /// The files cannot share one tree. The text says which, and what to do.
    Conflict(String),
    /// Writing there would lose something. The text says what, and what to do.
    Destination(String),
    Io(PathBuf, io::Error),
}

impl Error {
    fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io(path.to_owned(), error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Conflict(text) | Self::Destination(text) => out.write_str(text),
            Self::Io(path, error) => write!(out, "{}: {error}", path.display()),
        }
    }
}

impl std::error::Error for Error {}

/// One compiled file of the port.
struct Unit {
    source: PathBuf,
    /// The OpenCL program that it embeds.
    kernels: Option<PathBuf>,
    /// The stem of the user's file.
    name: String,
    has_main: bool,
}

pub struct Port {
    /// The folder in which to build it: `build`, unless it has files of its own there.
    pub build_folder: &'static str,
    files: Tree,
    /// The user's files, which writing must not touch.
    origins: Vec<PathBuf>,
}

impl Port {
    pub fn new(
        translations: Vec<Translation>,
        plain_files: Vec<PlainFile>,
        build: &Build,
        runtime: &Runtime,
    ) -> Result<Self, Error> {
        let merge::Merged { files, mut units } = merge::merge(translations, plain_files)?;
        let include_folders = build.objects.iter().flat_map(|it| &it.settings.include_folders).map(PathBuf::as_path);
        let layout = layout::Layout::new(&files, &include_folders.collect(), &build.foreign_folders);
        for unit in &mut units {
            unit.source = layout.inside(&unit.source);
            unit.kernels = unit.kernels.as_deref().map(|path| layout.inside(path));
        }
        check_mains(build, &units)?;
        let plan = plan::Plan::new(build, &units, &layout);
        let holds_build = files.keys().any(|path| layout.inside(path).starts_with("build"));
        let build_folder = if holds_build { "_build" } else { "build" };

        let is_kernel_side = |role| matches!(role, Role::Kernels | Role::KernelHeader);
        let modules = modules::all(&plan);
        let host_texts = files.values().filter(|file| !is_kernel_side(file.role)).map(|file| &*file.bytes);
        let built_in = modules.first().map(|_| &b"#include <cuda.h>\nclport_build_in_module"[..]);
        let host_texts = Vec::from_iter(host_texts.chain(built_in));
        let mut tree = runtime.files_for(&host_texts, files.values().map(|file| &*file.bytes), build)?;
        tree.extend(modules.iter().map(|it| (it.description.clone(), it.text.into())));
        let parts = readme::Parts {
            has_runtime: tree.keys().any(|path| path.starts_with("clport/src")),
            set_up: files.values().find(|file| file.role == Role::SetUp).map(|file| layout.inside(&file.path)),
        };
        tree.insert("CMakeLists.txt".into(), cmake::lists(&plan));
        tree.insert(make::NAME.into(), make::fragment(&plan, build_folder));
        tree.insert("README.md".into(), readme::readme(&plan, &units, build_folder, &parts).into_bytes());

        let folders = Vec::from_iter(build.objects.iter().flat_map(|it| &it.settings.include_folders).cloned());
        let mut origins = Vec::new();
        for file in files.values() {
            let path = layout.inside(&file.path);
            check_name(&path, &file.origin, &tree)?;
            let mut text = layout.mended(file, &files);
            if file.role == Role::Kernels && copies::has_copies(&text) {
                let read = |path: &Path| files.get(path).map(|it| it.bytes.clone());
                let sources = embed::Sources { read: &read, include_folders: &folders, library: Path::new("/") };
                text = copies::fill_in(&text, &embed::program(&file.path, &file.bytes, &[], &sources));
            } else if !is_kernel_side(file.role) {
                text = modules::redirected(text, &modules);
            }
            tree.insert(path, text);
            origins.push(file.origin.clone());
        }
        Ok(Self { build_folder, files: tree, origins })
    }

    /// Writes the port to a folder that is absent, empty, or a port, whose edits it keeps.
    pub fn write(&self, folder: &Path) -> Result<Written, Error> {
        folder::write(&self.files, &self.origins, folder)
    }
}

fn check_mains(build: &Build, units: &[Unit]) -> Result<(), Error> {
    for target in build.targets.iter().filter(|target| target.kind == Kind::Program) {
        // A source that is compiled several times may define it only once.
        let mains = target.objects.iter().map(|&at| &units[build.objects[at].unit]).filter(|unit| unit.has_main);
        let is_compiled_once =
            |unit: &&Unit| build.objects.iter().filter(|object| units[object.unit].source == unit.source).count() == 1;
        if let [one, other, ..] = mains.filter(is_compiled_once).collect::<Vec<_>>()[..] {
            let (one, other) = (one.source.display(), other.source.display());
            let help = "translate each program into a port of its own, or name the folder whose build makes both";
            return Err(Error::Conflict(format!("{one} and {other} both define main\n{help}")));
        }
    }
    Ok(())
}

/// Refuses a user's file whose place is taken by one of ours, or whose name CMake cannot hold.
fn check_name(path: &Path, origin: &Path, ours: &Tree) -> Result<(), Error> {
    let reason = if ours.contains_key(path) || path == Path::new(marker::NAME) || path == Path::new(runtime::FOLDER) {
        "the port needs that name for a file of its own"
    } else if path.as_os_str().as_encoded_bytes().iter().any(|byte| b";\\\"\n".contains(byte)) {
        "CMake cannot build a path that holds a semicolon, a backslash, a quotation mark or a line break"
    } else {
        return Ok(());
    };
    Err(Error::Conflict(format!("{} would become {}, but {reason}\nrename it", origin.display(), path.display())))
}
