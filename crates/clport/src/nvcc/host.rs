//! The host compiler: which one it is, the flags that every call shares, and running it.

use super::invocation::{Invocation, Language, OLDEST_STANDARD};
use crate::failure::{Failure, Outcome};
use crate::render;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// As nvcc chooses: `-ccbin`, a program or its folder, then NVCC_CCBIN, then g++.
pub fn compiler(call: &Invocation) -> Command {
    let given = call.host_compiler.clone().or_else(|| env::var_os("NVCC_CCBIN").map(PathBuf::from));
    let is_on_path =
        |name| env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(name).is_file());
    Command::new(match given {
        Some(folder) if folder.is_dir() => folder.join("g++"),
        Some(program) => program,
        None => ["g++", "c++", "clang++"].into_iter().find(|&name| is_on_path(name)).unwrap_or("g++").into(),
    })
}

/// The compiler, with the flags that say what a source means. `places` gives the folders or files to try for each
/// one that the user named.
pub fn compiler_for(
    call: &Invocation,
    language: Language,
    include: &Path,
    places: impl Fn(&Path) -> Vec<PathBuf>,
) -> Command {
    let mut command = compiler(call);
    let options = &call.options;
    match language {
        Language::C => command.args(["-x", "c"]).args(&call.c_standard),
        Language::Cpp => command.args(["-x", "c++"]).args(&call.cpp_standard),
        // nvcc lets pass what the two warnings forbid.
        Language::Cuda => command
            .args(["-x", "c++", "-Wno-register", "-Wno-narrowing", "-include", "clport.h"])
            .arg(format!("-std=gnu++{}", options.standard.unwrap_or(OLDEST_STANDARD))),
    };
    command.args(&options.macros).args(&call.host_flags).arg("-isystem").arg(include);
    for folder in options.include_folders.iter().flat_map(|folder| places(folder)) {
        command.arg("-I").arg(folder);
    }
    for folder in &options.system_folders {
        command.arg("-isystem").arg(folder);
    }
    for file in &options.forced_includes {
        command.arg("-include").arg(places(file).iter().find(|place| place.is_file()).unwrap_or(file));
    }
    command
}

pub fn joined(flag: &str, value: impl Into<OsString>) -> OsString {
    [flag.into(), value.into()].into_iter().collect()
}

pub fn cannot_start(command: &Command) -> impl FnOnce(std::io::Error) -> Failure + use<> {
    let program = command.get_program().to_string_lossy().into_owned();
    move |error| {
        Failure::failed(format!(
            "cannot start {program}: {error}\ninstall a C++ compiler (g++ on Debian and Ubuntu), or name one with -ccbin"
        ))
    }
}

/// Runs a tool, which speaks for itself if it fails.
pub fn run(call: &Invocation, command: &mut Command) -> Outcome {
    if call.verbose {
        render::status(&format!("#$ {command:?}"));
    }
    let status = command.status().map_err(cannot_start(command))?;
    match status.code() {
        Some(0) => Ok(()),
        Some(_) => Err(Failure::quiet(1)),
        None => Err(Failure::failed(format!("{} ended with {status}", command.get_program().display()))),
    }
}
