//! `clport report`: translates in memory, keeping going past errors, and says how it went.

mod subject;

use crate::failure::{Failure, Outcome};
use crate::inputs::Inputs;
use crate::installation::Installation;
use crate::render;
use crate::whole_files;
use clap::ValueEnum;
use clport_port::paths::folder_of;
use clport_report::Report;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// The endings and names of files that are never a report's, so that a slip after `-o` destroys none.
const PROJECT_FILES: &str = "cu cuh c h cc cpp cxx hh hpp hxx cl clh f f90 mk cmake \
                             makefile gnumakefile cmakelists.txt compile_commands.json .clport";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// By default as the output's name ends, or else text
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The file to write, if not the standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// SARIF 2.1.0, for editors and code scanning
    Sarif,
    /// One page, with CUDA and OpenCL side by side
    Html,
}

pub fn run(arguments: Arguments) -> Outcome {
    let output = arguments.output.as_deref().filter(|path| *path != Path::new("-"));
    output.map(check_output).transpose()?;
    let installation = Installation::find()?;
    let mut project = arguments.inputs.read(&installation)?;
    let subject = subject::examine(&mut project, &installation);
    let report = Report::new(&subject);

    let by_name = || Format::from_str(output?.extension()?.to_str()?, true).ok();
    let text = match arguments.format.or_else(by_name).unwrap_or(Format::Text) {
        Format::Text => report.text(),
        Format::Json => report.json(),
        Format::Sarif => report.sarif(),
        Format::Html => report.html(),
    };
    if let Some(path) = output {
        let real = |path: &Path| path.canonicalize().ok();
        if path.exists() && subject.texts.keys().any(|input| real(input) == real(path)) {
            return Err(is_the_projects(path));
        }
        whole_files::write(path, text)?;
        render::status(&format!("Wrote {}: {}.", path.display(), report.verdict()));
    } else if let Some(error) =
        io::stdout().write_all(text.as_bytes()).err().filter(|it| it.kind() != ErrorKind::BrokenPipe)
    {
        return Err(Failure::failed(format!("cannot write the report: {error}")));
    }
    if report.translates() { Ok(()) } else { Err(Failure::quiet(1)) }
}

fn is_the_projects(path: &Path) -> Failure {
    Failure::wrong_call(format!("{} is a project's own file\nchoose another name with -o", path.display()))
}

/// What can be known before the work.
fn check_output(path: &Path) -> Outcome {
    if path.is_dir() || !Path::new(".").join(folder_of(path)).is_dir() {
        let path = path.display();
        return Err(Failure::wrong_call(format!("cannot write {path}\nname a file in a folder that exists")));
    }
    let mut parts = [path.file_name(), path.extension()].into_iter().flatten();
    if path.exists() && parts.any(|part| PROJECT_FILES.split(' ').any(|word| part.eq_ignore_ascii_case(word))) {
        return Err(is_the_projects(path));
    }
    Ok(())
}
