//! `clport-nvcc`: takes nvcc's command line, translates the CUDA files, and leaves the rest to the host compiler.

mod compile;
mod flags;
pub mod host;
pub mod invocation;
mod link;
mod mirror;
mod parse;

use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::render;
use crate::translation::{in_parallel, translate_all};
use clport_translate::Purpose;
use compile::Job;
use invocation::{Goal, Invocation, Language};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub use parse::parse_in;

pub fn parse(arguments: &[OsString]) -> Outcome<Invocation> {
    parse_in(Path::new(""), arguments)
}

/// Builds look for nvcc's "release X.Y". It is the version of CUDA that our headers declare.
const VERSION: &str = concat!(
    "clport-nvcc ",
    env!("CARGO_PKG_VERSION"),
    ": builds CUDA programs for OpenCL\nCuda compilation tools, release 11.8, V11.8.0\n"
);

pub fn main(arguments: &[OsString]) -> Outcome {
    let call = parse(arguments)?;
    match call.goal {
        Goal::Help => render::output(include_str!("help.txt")),
        Goal::Version => render::output(VERSION),
        Goal::Link | Goal::Objects | Goal::Archive if !call.dry_run && !call.runs => build(&call)?,
        _ => return Err(Failure::wrong_call("clport cannot write that kind of output\nsee --help")),
    }
    Ok(())
}

pub fn scratch_folder() -> Outcome<TempDir> {
    tempfile::Builder::new().prefix("clport-").tempdir().map_err(|error| {
        Failure::failed(format!(
            "cannot make a temporary folder: {error}\nset TMPDIR to a folder that you can write to"
        ))
    })
}

pub fn build(call: &Invocation) -> Outcome {
    call.check_inputs()?;
    check_output(call)?;
    let installation = Installation::find()?;
    let mut translations =
        translate_all(&installation, &call.cuda_sources(), &call.options, Purpose::Compile)?.into_iter();

    let scratch = scratch_folder()?;
    let default_output = if call.goal == Goal::Archive { "a.a" } else { "a.out" };
    let output = call.output.clone().unwrap_or_else(|| in_output_folder(call, Path::new(default_output)));
    let mut jobs = Vec::new();
    for (index, source) in call.sources.iter().enumerate() {
        let name = Path::new(source.path.file_name().unwrap_or_default()).with_extension("o");
        let target = call.output.clone().unwrap_or_else(|| in_output_folder(call, &name));
        let temporary = scratch.path().join(host::joined(&format!("{index}-"), name));
        jobs.push(Job {
            source,
            translation: (source.language == Language::Cuda).then(|| translations.next()).flatten(),
            object: if call.goal == Goal::Objects { target.clone() } else { temporary },
            target,
            scratch: scratch.path().join(index.to_string()),
        });
    }
    let runtime = installation.runtime();
    in_parallel(&jobs, |job| compile::compile(job, call, &runtime)).into_iter().collect::<Outcome>()?;

    let objects: Vec<_> = jobs.into_iter().map(|job| job.object).collect();
    match call.goal {
        Goal::Link => link::link(call, &objects, &installation.runtime_library(), &output),
        Goal::Archive => link::archive(call, &objects, &output),
        _ => Ok(()),
    }
}

fn in_output_folder(call: &Invocation, name: &Path) -> PathBuf {
    call.output_folder.as_deref().map_or(name.to_owned(), |folder| folder.join(name))
}

fn check_output(call: &Invocation) -> Outcome {
    let Some(output) = &call.output else { return Ok(()) };
    if call.goal == Goal::Objects && call.sources.len() > 1 {
        return Err(Failure::wrong_call(
            "-o with -c names one object, but there are several sources\ncompile them one by one",
        ));
    }
    // The host compiler sees only the mirror, so it cannot notice this itself.
    if output
        .canonicalize()
        .is_ok_and(|output| call.inputs().any(|input| input.canonicalize().is_ok_and(|input| input == output)))
    {
        return Err(Failure::wrong_call(format!(
            "the output {} is also an input\nname another with -o",
            output.display()
        )));
    }
    Ok(())
}
