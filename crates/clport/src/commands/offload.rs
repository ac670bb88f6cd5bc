//! `clport offload`: writes a program whose marked blocks run on the device.

use super::run::as_operand;
use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::nvcc::{self, host::joined};
use crate::offload::{Choices, Program, can_have_marks, is_java};
use crate::render;
use crate::whole_files;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The program's .c or .java files, the one with `main` first
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// The folder to write: a new or empty one, or one that this command wrote
    #[arg(short, long, value_name = "DIR", required_unless_present = "skeleton")]
    output: Option<PathBuf>,
    #[command(flatten)]
    choices: Choices,
    /// Write only the missing files of hand-written kernels, with a start for each kernel
    #[arg(long)]
    skeleton: bool,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    macros: Vec<OsString>,
    /// Look for headers in a folder
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> Outcome {
    let inputs = &arguments.inputs;
    if let Some(other) = inputs.iter().find(|it| !can_have_marks(it) || is_java(it) != is_java(&inputs[0])) {
        return Err(Failure::wrong_call(format!(
            "{} does not belong here\ngive either .c files or .java files",
            other.display()
        )));
    }
    let macros = arguments.macros.iter().map(|it| joined("-D", it));
    let flags = macros.chain(arguments.include_folders.iter().map(|it| joined("-I", it)));
    let line = Vec::from_iter(["-x".into(), "c".into(), as_operand(&inputs[0])].into_iter().chain(flags));
    let program = arguments.choices.read(inputs, nvcc::parse(&line)?.options)?;
    if !program.has_marks() {
        let mark = if program.is_java() { "// clport offload" } else { "#pragma clport offload" };
        return Err(Failure::failed(format!(
            "nothing is marked\nput `{mark}` before a loop, or name its lines with --lines"
        )));
    }
    let Some(output) = arguments.output.filter(|_| !arguments.skeleton) else { return write_skeletons(&program) };
    program.write(&output, &Installation::find()?.toolkit()?)?;
    for (place, summary) in program.sources.iter().flat_map(|it| &it.offloaded).flat_map(|it| &it.summaries) {
        render::status(&format!("{place}: {summary}"));
    }
    let folder = output.to_string_lossy();
    render::status(&format!(
        "Wrote the program. To build it:\n    make -C {}",
        shlex::try_quote(&folder).unwrap_or_default()
    ));
    Ok(())
}

fn write_skeletons(program: &Program) -> Outcome {
    let all = program
        .sources
        .iter()
        .flat_map(|source| source.modules().iter().filter_map(|it| source.hand_written(it).zip(it.skeleton.as_ref())));
    let missing = Vec::from_iter(all.filter(|it| !it.0.exists()));
    for (path, text) in &missing {
        whole_files::write(path, text)?;
        render::status(&format!("Wrote {}.", path.display()));
    }
    if missing.is_empty() { Err(Failure::failed("no mark names a file of kernels that is missing")) } else { Ok(()) }
}
