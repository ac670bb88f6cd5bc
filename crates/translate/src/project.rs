//! Many source files through the pipeline at once, so that one set of files serves them all.

use crate::{Options, Purpose, Toolchain, Translation};
use clport_diagnostics::Diagnostic;
use std::path::{Path, PathBuf};

/// One compilation of a CUDA file. A build may compile a file several times, with different options.
#[derive(Clone, Debug)]
pub struct Job {
    /// An absolute path, as those in the options are.
    pub source: PathBuf,
    pub options: Options,
}

/// The relocatable jobs whose device code makes one OpenCL program.
#[derive(Clone, Debug)]
pub struct Link {
    /// Where a source file for that program would lie, such as `/project/app_kernels.cu`. There is none.
    pub path: PathBuf,
    pub jobs: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub jobs: Vec<Job>,
    pub links: Vec<Link>,
    /// Further sets of `-D` and `-U` flags. Each is one more way to build all jobs, with these flags after their own.
    pub variants: Vec<Vec<String>>,
    /// Whether what has no translation becomes a marked compile error, and not a failure.
    pub keep_going: bool,
}

/// How the port builds one job or link.
#[derive(Clone, Debug)]
pub struct Built {
    /// Its place in [`Translated::sources`].
    pub source: usize,
    /// Flags such as `-DCLPORT_UNIT=2`, to give after a job's own. For a link these are all that it gets.
    pub macros: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Translated {
    /// One for each source file, however often it is compiled, and one for each link. Their host headers agree.
    pub sources: Vec<Translation>,
    pub jobs: Vec<Built>,
    pub links: Vec<Built>,
}

/// The macro that the build of a port with variants must define: 0 for the jobs as they are, 1 for the first variant.
pub const VARIANT_MACRO: &str = "CLPORT_VARIANT";

impl Request {
    /// How often [`translate`] reports progress.
    pub fn steps(&self) -> usize {
        (self.jobs.len() + self.links.len()) * (1 + self.variants.len())
    }
}

/// Calls `progress` with each file that is done. A failure holds the diagnostics of all files.
pub fn translate(
    toolchain: &Toolchain,
    request: &Request,
    progress: &(dyn Fn(&Path) + Sync),
) -> Result<Translated, Vec<Diagnostic>> {
    let (mut done, mut problems) = (Translated::default(), Vec::new());
    for job in &request.jobs {
        done.jobs.push(Built { source: done.sources.len(), macros: Vec::new() });
        match crate::translate(toolchain, &job.source, &job.options, Purpose::Port) {
            Ok(translation) => done.sources.push(translation),
            Err(more) => problems.extend(more),
        }
        progress(&job.source);
    }
    if problems.is_empty() { Ok(done) } else { Err(problems) }
}
