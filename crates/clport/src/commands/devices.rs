//! `clport devices`. The listing comes from a small program over the runtime, so it shows what a port would see.

use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::loader::Loader;
use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

pub fn run() -> Outcome {
    run_tool(&Installation::find()?.tool("clport-devices"), &[])
}

/// Runs one of our programs that needs an OpenCL loader.
pub fn run_tool(program: &Path, arguments: &[OsString]) -> Outcome {
    let loader = Loader::find()?;
    let mut command = Command::new(program);
    command.args(arguments);
    if !loader.is_standard {
        let mut folders = loader.folder().as_os_str().to_owned();
        folders.extend(env::var_os("LD_LIBRARY_PATH").into_iter().flat_map(|earlier| [":".into(), earlier]));
        command.env("LD_LIBRARY_PATH", folders);
    }
    super::run::pass_on(command.status().map_err(Failure::at(program))?)
}
