//! Lays translations out as a *port*: a source tree that builds with CMake, a C++17 compiler and an OpenCL loader.
//!
//! [`Port::new`] decides every file in memory, and [`Port::write`] puts them on disk, all or none. [`embed`] turns an
//! OpenCL program into the header that a host source includes, for builds that do not go through a port.

mod cmake;
pub mod directives;
pub mod embed;
mod folder;
mod layout;
mod marker;
mod merge;
pub mod paths;
mod readme;
mod runtime;

use clport_translate::{Role, Translation};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

pub use folder::{Written, check_destination};
pub use runtime::Runtime;

/// The files of a port, by their paths inside it.
type Tree = BTreeMap<PathBuf, Vec<u8>>;

/// A C or C++ file that goes into the port as it is.
#[derive(Clone, Debug)]
pub struct PlainFile {
    /// An absolute path.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether it is compiled, and not only included.
    pub is_source: bool,
    pub has_main: bool,
}

/// What the port's build must repeat of the original one.
#[derive(Clone, Debug, Default)]
pub struct Build {
    /// The name of the program or library. If absent, that of the file with `main`, or else of the first.
    pub name: Option<String>,
    /// Whether to build a shared library.
    pub shared: bool,
    /// `-D` and `-U` flags in order, each one word.
    pub macros: Vec<String>,
    /// Absolute paths.
    pub include_folders: Vec<PathBuf>,
    /// Absolute paths of files that the port holds.
    pub forced_includes: Vec<PathBuf>,
    /// The year of the C++ standard, 17 or later.
    pub standard: u32,
    pub openmp: bool,
    pub compile_flags: Vec<String>,
    pub link_flags: Vec<String>,
    /// The names after `-l`.
    pub libraries: Vec<String>,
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
    /// The name of what it builds.
    pub name: String,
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
        let layout = layout::Layout::new(&files, &build.include_folders);
        for unit in &mut units {
            unit.source = layout.inside(&unit.source);
            unit.kernels = unit.kernels.as_deref().map(|path| layout.inside(path));
        }
        let target = cmake::Target::new(&units, build)?;

        let is_kernel_side = |role| matches!(role, Role::Kernels | Role::KernelHeader);
        let mut tree = runtime.files_for(
            files.values().filter(|file| !is_kernel_side(file.role)).map(|file| &*file.bytes),
            files.values().map(|file| &*file.bytes),
        )?;
        tree.insert("CMakeLists.txt".into(), cmake::lists(&target, &units, build, &layout));
        tree.insert("README.md".into(), readme::readme(&target, &units).into_bytes());

        let mut origins = Vec::new();
        for file in files.into_values() {
            let path = layout.inside(&file.path);
            check_name(&path, &file.origin, &tree)?;
            tree.insert(path, file.bytes);
            origins.push(file.origin);
        }
        Ok(Self { name: target.file_name, files: tree, origins })
    }

    /// Writes the port to a folder that is absent, empty, or a port, whose edits it keeps.
    pub fn write(&self, folder: &Path) -> Result<Written, Error> {
        folder::write(&self.files, &self.origins, folder)
    }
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
