//! `clport run`: builds a program in a temporary folder and runs it in the current one.

use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::nvcc::invocation::Goal;
use crate::nvcc::{self, host::joined};
use crate::offload::folder::{file_name, write_all};
use crate::offload::{Choices, Program, Source, is_java};
use clport_port::paths::folder_of;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

#[derive(clap::Args)]
pub struct Arguments {
    /// The program's .cu, .c and .cpp files, or its .java files with the main class first
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    choices: Choices,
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
    if arguments.inputs.iter().any(|it| is_java(it)) {
        return run_java(&arguments);
    }
    let mut line = vec![OsString::from("-O2")];
    line.extend(arguments.macros.iter().map(|definition| joined("-D", definition)));
    line.extend(arguments.include_folders.iter().map(|folder| joined("-I", folder)));
    for flags in &arguments.flags {
        let words = shlex::bytes::split(flags.as_encoded_bytes());
        let words = words.ok_or_else(|| Failure::wrong_call("a quotation in --flags is not closed"))?;
        line.extend(words.into_iter().map(OsString::from_vec));
    }
    let with_inputs = |inputs: &[PathBuf], line: &[OsString]| {
        nvcc::parse(&Vec::from_iter(inputs.iter().map(|it| as_operand(it)).chain(line.iter().cloned())))
    };
    let mut call = with_inputs(&arguments.inputs, &line)?;
    if call.goal != Goal::Link || call.shared || call.output.is_some() {
        return Err(Failure::wrong_call(
            "--flags may not choose the output of `clport run`\nto keep what is built, use clport-nvcc",
        ));
    }

    let scratch = nvcc::scratch_folder()?;
    let marked = arguments.choices.read(&arguments.inputs, call.options.clone())?;
    if marked.has_marks() {
        let inputs = prepare_marked(marked, &scratch.path().join("marked.d"), &mut line)?;
        call = with_inputs(&inputs, &line)?;
    }
    let name = call.inputs().next().and_then(Path::file_stem).unwrap_or("app".as_ref());
    let program = scratch.path().join(name);
    call.output = Some(program.clone());
    nvcc::build(&call)?;

    let mut child = Command::new(&program).args(&arguments.arguments).spawn().map_err(Failure::at(&program))?;
    // A program that has started no longer needs its file, and now Ctrl-C leaves nothing behind.
    drop(scratch);
    pass_on(child.wait().map_err(Failure::at(&program))?)
}

/// Gives the files to build in place of the user's, and adds the flags that they need.
fn prepare_marked(mut program: Program, folder: &Path, line: &mut Vec<OsString>) -> Outcome<Vec<PathBuf>> {
    let moved = |it: &Source| if it.offloaded.is_some() { folder.join(file_name(&it.path)) } else { it.path.clone() };
    let mut inputs = Vec::from_iter(program.sources.iter().map(moved));
    program.sources.retain(|it| it.offloaded.is_some());
    write_all(folder, &program.editable()?)?;
    program.compile_kernels(folder, true)?;
    let generated = program.sources.iter().flat_map(|it| &it.offloaded).flat_map(|it| &it.files);
    inputs.extend(generated.filter(|it| it.0.ends_with(".c")).map(|it| folder.join(&it.0)));
    line.splice(..0, program.sources.iter().map(|it| joined("-I", folder_of(&it.path))));
    line.push(joined("-L", folder_of(&Installation::find()?.runtime_library())));
    line.push(format!("-lclport_{}", program.back_end.name()).into());
    Ok(inputs)
}

fn run_java(arguments: &Arguments) -> Outcome {
    if let Some(other) = arguments.inputs.iter().find(|it| !is_java(it)) {
        return Err(Failure::wrong_call(format!("{} cannot be a part of a Java program", other.display())));
    }
    let (program, jar) = (arguments.choices.read(&arguments.inputs, Default::default())?, Installation::find()?.jar());
    let scratch = nvcc::scratch_folder()?;
    write_all(scratch.path(), &program.editable()?)?;
    program.compile_kernels(scratch.path(), true)?;
    let missing = |error| Failure::failed(format!("cannot start Java's tools: {error}\ninstall a JDK 17 or newer"));
    let files = fs::read_dir(scratch.path()).map_err(Failure::at(scratch.path()))?.flatten().map(|it| it.path());
    let mut compiler = Command::new("javac");
    compiler.args(files.filter(|it| is_java(it))).arg("-cp").arg(&jar).arg("-d").arg(scratch.path());
    // The program's other classes are found as javac would find them there.
    let depth = program.main_class().matches('.').count();
    compiler
        .args(program.sources[0].path.ancestors().nth(depth + 1).iter().flat_map(|it| [Path::new("-sourcepath"), it]));
    if !compiler.status().map_err(missing)?.success() {
        return Err(Failure::quiet(1));
    }
    let mut java = Command::new("java");
    java.arg(format!("-Dclport.backend={}", program.back_end.name())).arg("-cp");
    java.arg([jar.as_os_str(), scratch.path().as_os_str()].join(":".as_ref())).arg(program.main_class());
    pass_on(java.args(&arguments.arguments).status().map_err(missing)?)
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
