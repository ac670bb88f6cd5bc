//! `clport run`: builds a program in a temporary folder and runs it in the current one.

use crate::failure::{Failure, Outcome};
use crate::nvcc::invocation::Goal;
use crate::nvcc::{self, host::joined};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

#[derive(clap::Args)]
pub struct Arguments {
    /// The program's .cu, .c and .cpp files
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    macros: Vec<OsString>,
    /// Look for headers in a folder
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<OsString>,
    /// Any other flags of nvcc, in one argument
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Vec<OsString>,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGUMENT")]
    arguments: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> Outcome {
    let mut line = vec![OsString::from("-O2")];
    line.extend(arguments.inputs.iter().map(|path| as_operand(path)));
    line.extend(arguments.macros.iter().map(|definition| joined("-D", definition)));
    line.extend(arguments.include_folders.iter().map(|folder| joined("-I", folder)));
    for flags in &arguments.flags {
        let words = shlex::bytes::split(flags.as_encoded_bytes());
        let words = words.ok_or_else(|| Failure::wrong_call("a quotation in --flags is not closed"))?;
        line.extend(words.into_iter().map(OsString::from_vec));
    }
    let mut call = nvcc::parse(&line)?;
    if call.goal != Goal::Link || call.shared || call.output.is_some() {
        return Err(Failure::wrong_call(
            "--flags may not choose the output of `clport run`\nto keep what is built, use clport-nvcc",
        ));
    }

    let scratch = nvcc::scratch_folder()?;
    let name = call.inputs().next().and_then(Path::file_stem).unwrap_or("app".as_ref());
    let program = scratch.path().join(name);
    call.output = Some(program.clone());
    nvcc::build(&call)?;

    let mut child = Command::new(&program).args(&arguments.arguments).spawn().map_err(Failure::at(&program))?;
    // A program that has started no longer needs its file, and now Ctrl-C leaves nothing behind.
    drop(scratch);
    pass_on(child.wait().map_err(Failure::at(&program))?)
}

/// A path that nvcc's parser cannot mistake for a flag or an options file.
pub fn as_operand(path: &Path) -> OsString {
    let is_ambiguous = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    joined(if is_ambiguous { "./" } else { "" }, path)
}

/// Ends as a program did, with a shell's status for a signal.
pub fn pass_on(status: ExitStatus) -> Outcome {
    match (status.code(), status.signal()) {
        (Some(0), _) => Ok(()),
        (Some(code), _) => Err(Failure::quiet(code as u8)),
        (None, signal) => Err(Failure {
            status: 128 + signal.unwrap_or_default() as u8,
            message: Some(format!("the program ended with {status}")),
        }),
    }
}
