//! The host compiler: which one it is, the flags that every call shares, and running it.

use super::invocation::{Invocation, Language, OLDEST_STANDARD};
use crate::failure::{Failure, Outcome};
use crate::render;
use std::env;
use std::ffi::{OsStr, OsString};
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
    for folder in call.quiet_folders.iter().flat_map(|folder| places(folder)).chain(options.system_folders.clone()) {
        command.arg("-isystem").arg(folder);
    }
    for file in &options.forced_includes {
        command.arg("-include").arg(places(file).iter().find(|place| place.is_file()).unwrap_or(file));
    }
    command
}

/// The header folders that a wrapper such as mpicxx adds by itself, and that the translator must be told of.
pub fn wrapper_folders(call: &Invocation) -> Vec<PathBuf> {
    let mut command = compiler(call);
    if ["g++", "c++", "clang++"].iter().any(|&plain| command.get_program() == plain) {
        return Vec::new();
    }
    let said = command.args(["-E", "-v", "-x", "c++", "/dev/null"]).env("LC_ALL", "C").output();
    let said = said.map(|output| output.stderr).unwrap_or_default();
    let said = String::from_utf8_lossy(&said);
    let listed = said.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
    // Those of `-I` come before the compiler's own, of which its C++ library is the first.
    let added = listed.map_while(|line| line.strip_prefix(' ')).take_while(|folder| !folder.contains("/c++/"));
    added.map(PathBuf::from).collect()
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

/// Shows a step under `-v` or `-dryrun`.
pub fn trace(call: &Invocation, line: &str) {
    if call.verbose || call.dry_run {
        render::status(&format!("#$ {line}"));
    }
}

/// A word for a shell. Builds that pick nvcc's link line apart expect files in double quotes, and flags bare.
pub fn quoted(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "+-_=,./:".contains(c));
    if is_plain && (word.starts_with('-') || !word.is_empty() && !word.contains('.')) {
        return word.into_owned();
    }
    let escaped = word.chars().flat_map(|c| "\"\\$`".contains(c).then_some('\\').into_iter().chain([c]));
    format!("\"{}\"", String::from_iter(escaped))
}

/// Runs a tool, which speaks for itself if it fails.
pub fn run(call: &Invocation, command: &mut Command) -> Outcome {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    trace(call, &words.map(quoted).collect::<Vec<_>>().join(" "));
    if call.dry_run {
        return Ok(());
    }
    let status = command.status().map_err(cannot_start(command))?;
    match status.code() {
        Some(0) => Ok(()),
        Some(_) => Err(Failure::quiet(1)),
        None => Err(Failure::failed(format!("{} ended with {status}", command.get_program().display()))),
    }
}
