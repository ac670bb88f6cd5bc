//! What the user names on the command line, as a request to the translator. `translate` and `report` share it.

use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::nvcc::invocation::{Goal, Invocation};
use crate::nvcc::{self, host::joined};
use clport_diagnostics::Diagnostic;
use clport_port::paths::normalize;
use clport_translate::project::{self, Job, Request, Translated};
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Inputs {
    /// The .cu files of one program, and any .c and .cpp files of it
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The flags that nvcc builds the program with
    #[arg(last = true, value_name = "NVCC FLAG")]
    flags: Vec<OsString>,
}

/// The inputs, read.
pub struct Project {
    pub request: Request,
    pub call: Invocation,
}

impl Inputs {
    pub fn read(&self, _installation: &Installation) -> Outcome<Project> {
        if let Some(folder) = self.inputs.iter().find(|input| input.is_dir()) {
            return Err(Failure::wrong_call(format!(
                "{} is a folder, and translating a folder is not available\nname the program's source files, and its flags after --",
                folder.display()
            )));
        }
        let inputs = self.inputs.iter().map(|path| joined(if path.is_relative() { "./" } else { "" }, path));
        let mut call = nvcc::parse(&inputs.chain(self.flags.iter().cloned()).collect::<Vec<_>>())?;
        call.sources.iter_mut().for_each(|it| it.path = it.path.strip_prefix(".").unwrap_or(&it.path).to_owned());
        call.check_inputs()?;
        if let Some(binary) = call.linked_files().next() {
            let help = "name its sources, or add it to the port's CMakeLists.txt afterwards";
            return Err(Failure::wrong_call(format!(
                "{} is already compiled, and a port holds only source\n{help}",
                binary.display()
            )));
        }
        if matches!(call.goal, Goal::Help | Goal::Version) {
            let text = "--help and --version are not flags of a build\nsee `clport-nvcc --help`";
            return Err(Failure::wrong_call(text));
        }
        let mut named = BTreeSet::new();
        call.sources.retain(|source| named.insert(source.path.canonicalize().unwrap_or_default()));

        let current = std::env::current_dir().map_err(Failure::at(Path::new(".")))?;
        let job = |source| Job { source: normalize(&current.join(source)), options: call.options.clone() };
        let request = Request { jobs: call.cuda_sources().into_iter().map(job).collect(), ..Request::default() };
        Ok(Project { request, call })
    }
}

impl Project {
    /// Where the user knows a file of the request or of its translation to be: an absolute path.
    pub fn known_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// Translates, with a progress bar on a terminal. Diagnostics name the paths that the user knows; the files of
    /// the translations do not, so that they can be read.
    pub fn translate(&self, installation: &Installation) -> Result<Translated, Vec<Diagnostic>> {
        let style = ProgressStyle::with_template("Translating [{bar:30}] {pos}/{len} {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::new(self.request.steps() as u64).with_style(style);
        bar.tick();
        let result = project::translate(&installation.toolchain(), &self.request, &|path| {
            bar.set_message(self.known_path(path).file_name().unwrap_or_default().to_string_lossy().into_owned());
            bar.inc(1);
        });
        bar.finish_and_clear();
        result
    }
}
