//! `clport-nvcc`: takes nvcc's command line, translates the CUDA files, and leaves the rest to the host compiler.

mod about;
mod build;
mod carried;
mod compile;
mod device_link;
mod flags;
mod folders;
pub mod host;
pub mod invocation;
mod link;
mod mirror;
pub mod module;
mod parse;
mod preprocess;
pub mod rules;

use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::render;
use invocation::{Goal, Invocation};
use std::env;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub use build::build;
pub use parse::parse_in;

pub fn parse(arguments: &[OsString]) -> Outcome<Invocation> {
    parse_in(Path::new(""), arguments)
}

pub fn main(arguments: &[OsString]) -> Outcome {
    let line = [flags_in("NVCC_PREPEND_FLAGS")?, arguments.to_vec(), flags_in("NVCC_APPEND_FLAGS")?].concat();
    let call = parse(&line);
    // CMake asks for the settings with a line that is wrong on purpose.
    if call.as_ref().map_or(line.contains(&"-v".into()), |call| call.verbose || call.dry_run) {
        about::show_settings(&Installation::find()?);
    }
    let call = call?;
    render::output(&match call.goal {
        Goal::Help => about::help(),
        Goal::Version => about::VERSION.into(),
        Goal::List(kind) => about::architectures(kind, "\n") + "\n",
        Goal::Toolkit => format!("{}\n", Installation::find()?.toolkit()?.display()),
        _ => return build(&call),
    });
    Ok(())
}

fn flags_in(variable: &str) -> Outcome<Vec<OsString>> {
    let words = shlex::bytes::split(env::var_os(variable).unwrap_or_default().as_encoded_bytes());
    let words = words.ok_or_else(|| Failure::wrong_call(format!("a quotation in {variable} is not closed")))?;
    Ok(words.into_iter().map(OsString::from_vec).collect())
}

/// NVIDIA's nvcc. clport may stand there under that name too.
pub fn nvidias_on_path() -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|it| it.join("nvcc")).find(|it| {
        let version = Command::new(it).arg("--version").stdin(Stdio::null()).output();
        version.is_ok_and(|it| it.status.success() && !String::from_utf8_lossy(&it.stdout).contains("clport"))
    })
}

pub fn scratch_folder() -> Outcome<TempDir> {
    tempfile::Builder::new().prefix("clport-").tempdir().map_err(|error| {
        Failure::failed(format!(
            "cannot make a temporary folder: {error}\nset TMPDIR to a folder that you can write to"
        ))
    })
}
