//! `clport translate`: writes a port of a project.

use crate::failure::{Failure, Outcome};
use crate::inputs::Inputs;
use crate::installation::Installation;
use crate::project::{plain, porting};
use crate::render;
use crate::translation::shown;
use clport_port::description::Language;
use clport_translate::project::HostSummary;
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// The folder to write: a new or empty one, or a port, whose edits are kept
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write the port even if parts have no translation, each as a marked compile error
    #[arg(long)]
    keep_going: bool,
}

pub fn run(arguments: Arguments) -> Outcome {
    clport_port::check_destination(&arguments.output)?;
    let installation = Installation::find()?;
    let mut project = arguments.inputs.read(&installation)?;
    project.request.keep_going = arguments.keep_going;

    // Both run before either's failure is passed on, so that one run shows every error.
    let plain: Vec<_> = project.described.compilations.iter().filter(|it| it.language != Language::Cuda).collect();
    let gathered = plain::gather(&plain, &project.request.variants, &installation);
    let gathered = gathered.map_err(|failure| project.known_failure(failure).report());
    project.surround(gathered.iter().flat_map(|it| it.files.keys()));
    let translated = shown(project.translate(&installation))?;
    let gathered = gathered.map_err(|_| Failure::quiet(1))?;
    let problems: BTreeSet<_> = translated.sources.iter().flat_map(|source| &source.problems).collect();
    let problems = problems.len();

    let host = translated.host.as_ref().map(host_note);
    let (port, names) = porting::port(&mut project, translated, gathered, &installation.runtime())?;
    let written = port.write(&arguments.output)?;
    written.notes().iter().for_each(|note| render::status(note));
    written.without_conflicts()?;
    let folder = arguments.output.to_string_lossy();
    let (folder, build) = (shlex::try_quote(&folder).unwrap_or_default(), port.build_folder);
    if problems > 0 {
        return Err(Failure::failed(format!(
            "the port in {folder} is not complete: {problems} of its parts {} no translation\n\
             each is a compile error there, which says what is missing",
            if problems == 1 { "has" } else { "have" }
        )));
    }
    host.iter().flatten().for_each(|note| render::status(note));
    render::status(&format!(
        "Wrote the port of {names}. To build it:\n    cd {folder} && cmake -B {build} && cmake --build {build}"
    ));
    Ok(())
}

fn host_note(host: &HostSummary) -> Option<String> {
    Some(format!(
        "{} of {} allocations became a cl_mem. The port holds clport's runtime, since {}; `clport report` lists what stayed.",
        host.buffers,
        host.allocations,
        host.runtime.first()?.reason
    ))
}
