//! Writes a port's `CMakeLists.txt`. It holds what is particular to the program; the rest is in `clport/`.

use crate::embed::definitions;
use crate::layout::Layout;
use crate::{Build, Error, Unit};
use std::ffi::OsStr;
use std::path::Path;

/// Names that CMake or the runtime keeps for targets or folders of its own.
const RESERVED: &[&str] = &[
    "all",
    "clean",
    "clport_runtime",
    "depend",
    "edit_cache",
    "help",
    "install",
    "package",
    "preinstall",
    "rebuild_cache",
    "test",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Program,
    StaticLibrary,
    SharedLibrary,
}

pub(crate) struct Target {
    pub kind: Kind,
    /// The name of the file that is built, without a library's `lib` and extension.
    pub file_name: String,
    /// The same as far as CMake allows.
    name: String,
}

impl Target {
    pub fn new(units: &[Unit], build: &Build) -> Result<Self, Error> {
        let mains: Vec<_> = units.iter().filter(|unit| unit.has_main).collect();
        if let [one, other, ..] = mains[..] {
            let (one, other) = (one.source.display(), other.source.display());
            let text = format!("{one} and {other} both define main\ntranslate each program into a port of its own");
            return Err(Error::Conflict(text));
        }
        let kind = match (build.shared, mains.is_empty()) {
            (true, _) => Kind::SharedLibrary,
            (false, true) => Kind::StaticLibrary,
            (false, false) => Kind::Program,
        };
        let file_name = match build.name.as_deref() {
            Some(name) if kind == Kind::Program => name,
            Some(name) => name.trim_start_matches("lib").trim_end_matches(".so").trim_end_matches(".a"),
            None => mains.first().copied().or(units.first()).map_or("port", |unit| &unit.name),
        };
        let mut name = file_name.replace(|c: char| !c.is_ascii_alphanumeric() && !"_.+-".contains(c), "_");
        if name.is_empty() || RESERVED.contains(&&*name) || build.libraries.contains(&name) {
            name.push_str("_port");
        }
        Ok(Self { kind, file_name: file_name.to_owned(), name })
    }
}

pub(crate) fn lists(target: &Target, units: &[Unit], build: &Build, layout: &Layout) -> Vec<u8> {
    let name = &target.name;
    let has_c = units.iter().any(|unit| unit.source.extension().is_some_and(|extension| extension == "c"));
    let mut out = Lists(Vec::new());
    out.line("cmake_minimum_required(VERSION 3.16)");
    out.line(&format!("project({name} LANGUAGES {})\n", if has_c { "C CXX" } else { "CXX" }));
    out.line(&format!("set(CMAKE_CXX_STANDARD {})", build.standard));
    out.line("set(CMAKE_CXX_STANDARD_REQUIRED ON)");
    out.line("include(clport/clport.cmake)\n");

    let opening = match target.kind {
        Kind::Program => format!("add_executable({name}"),
        Kind::StaticLibrary => format!("add_library({name} STATIC"),
        Kind::SharedLibrary => format!("add_library({name} SHARED"),
    };
    out.call(&opening, units.iter().map(|unit| &unit.source));
    if *name != target.file_name {
        out.call(&format!("set_target_properties({name} PROPERTIES OUTPUT_NAME"), [&target.file_name]);
    }
    if !layout.include_folders.is_empty() {
        out.call(&format!("target_include_directories({name} PUBLIC"), &layout.include_folders);
    }
    if !build.compile_flags.is_empty() {
        out.call(&format!("target_compile_options({name} PRIVATE"), grouped(&build.compile_flags));
    }
    for path in &build.forced_includes {
        out.call(&format!("clport_include_first({name}"), [layout.inside(path)]);
    }
    if !build.link_flags.is_empty() {
        out.call(&format!("target_link_options({name} PUBLIC"), grouped(&build.link_flags));
    }
    let mut libraries = vec!["clport_runtime"];
    if build.openmp {
        out.line("find_package(OpenMP REQUIRED)");
        libraries.push("OpenMP::OpenMP_CXX");
        libraries.extend(has_c.then_some("OpenMP::OpenMP_C"));
    }
    libraries.extend(build.libraries.iter().map(String::as_str));
    out.call(&format!("target_link_libraries({name} PUBLIC"), libraries);

    out.line("\n# Macros, as NAME or NAME=VALUE. The host code and the kernels both get them.");
    out.call(&format!("clport_add_definitions({name}"), definitions(&build.macros));
    if units.iter().any(|unit| unit.kernels.is_some()) {
        out.line("\n# Each host source carries its kernels as text, which the OpenCL driver compiles at run time.");
    }
    for unit in units {
        if let Some(kernels) = &unit.kernels {
            out.call(&format!("clport_add_kernels({name}"), [&unit.source, kernels]);
        }
    }
    out.0
}

/// Joins a flag with the values after it, since CMake drops repeated words from a list of options.
fn grouped(flags: &[String]) -> Vec<String> {
    let groups = flags.chunk_by(|_, next| !next.starts_with('-'));
    groups.map(|group| if let [flag] = group { flag.clone() } else { format!("SHELL:{}", group.join(" ")) }).collect()
}

struct Lists(Vec<u8>);

impl Lists {
    fn line(&mut self, text: &str) {
        self.0.extend(text.bytes().chain([b'\n']));
    }

    /// Finishes a command: on one line if that is short, and else with one argument a line.
    fn call(&mut self, opening: &str, arguments: impl IntoIterator<Item = impl AsRef<Path>>) {
        let arguments: Vec<_> = arguments.into_iter().map(|word| argument(word.as_ref().as_os_str())).collect();
        let width = opening.len() + arguments.iter().map(|word| word.len() + 1).sum::<usize>();
        self.0.extend(opening.bytes());
        for word in arguments {
            self.0.extend(if width < 100 { " " } else { "\n    " }.bytes().chain(word));
        }
        self.line(")");
    }
}

fn argument(word: &OsStr) -> Vec<u8> {
    let word = word.as_encoded_bytes();
    if !word.is_empty() && word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.+-/=:,".contains(byte)) {
        return word.to_owned();
    }
    let escaped = word.iter().flat_map(|&byte| b"\\\"$".contains(&byte).then_some(b'\\').into_iter().chain([byte]));
    [b'"'].into_iter().chain(escaped).chain([b'"']).collect()
}
