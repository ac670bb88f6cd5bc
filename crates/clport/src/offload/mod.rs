//! Reads C and Java files with marked blocks, for `clport offload`, `clport run` and the language server.

pub mod folder;
mod makefile;

use crate::callable::{Nvcc, c_compiler, no_c_compiler, refused, whole};
use crate::failure::{Failure, Outcome};
use crate::translation::show_once;
use clport_diagnostics::Diagnostic;
use clport_offload::settings::{BackEnd, Settings};
use clport_offload::{ByLines, Offloaded, Parsed, config, may_have_marks, parse_lines};
use clport_port::paths::{folder_of, normalize};
use clport_translate::Options;
use std::fs;
use std::io::{Seek, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, clap::ValueEnum)]
enum BackEndName {
    Opencl,
    Cuda,
}

#[derive(clap::Args)]
pub struct Choices {
    /// What runs the marked blocks [default: what they ask for, or opencl]
    #[arg(long)]
    backend: Option<BackEndName>,
    /// Mark the loops in these lines of the first file, as in 13-17
    #[arg(long, value_name = "RANGE", value_parser = parse_lines)]
    lines: Vec<RangeInclusive<u32>>,
    /// Settings for those loops, as a mark has them
    #[arg(long, value_name = "CLAUSES", requires = "lines", value_parser = Settings::parse)]
    with: Option<Settings>,
    /// A file of marks [default: the nearest clport.toml, from each source's folder upward]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub struct Source {
    pub path: PathBuf,
    /// None if it has no marks.
    pub offloaded: Option<Offloaded>,
}

pub struct Program {
    pub sources: Vec<Source>,
    pub back_end: BackEnd,
    pub options: Options,
}

pub fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "java")
}

pub fn can_have_marks(path: &Path) -> bool {
    is_java(path) || path.extension().is_some_and(|it| it == "c")
}

/// The blocks that a configuration names in a source file, whose path is whole.
pub fn configured(source: &Path, given: Option<&Path>) -> Outcome<Result<Vec<ByLines>, Vec<Diagnostic>>> {
    let nearest = || source.ancestors().skip(1).map(|it| it.join(config::FILE_NAME)).find(|it| it.is_file());
    let Some(path) = given.map(whole).transpose()?.or_else(nearest) else { return Ok(Ok(Vec::new())) };
    let blocks = config::parse(&path, &fs::read(&path).map_err(Failure::at(&path))?);
    Ok(blocks.map(|all| all.into_iter().filter(|it| normalize(&it.0) == source).map(|it| it.1).collect()))
}

/// The text need not be what the file holds now. The failure is the preprocessor's.
pub fn parse(path: &Path, text: &[u8], options: &Options) -> Outcome<Result<Parsed, Vec<Diagnostic>>> {
    if is_java(path) {
        return Ok(Parsed::read(path, text, None));
    }
    let mut input = tempfile::tempfile().map_err(Failure::at(path))?;
    input.write_all(text).and_then(|()| input.rewind()).map_err(Failure::at(path))?;
    // Headers in quotes are looked for in the current folder first, as the text has none of its own.
    let folders = |all: &[PathBuf]| all.iter().map(|it| whole(it)).collect::<Outcome<Vec<_>>>();
    let options = Options {
        include_folders: folders(&options.include_folders)?,
        system_folders: folders(&options.system_folders)?,
        ..options.clone()
    };
    let mut preprocessor = c_compiler(&options);
    preprocessor.args(["-E", "-w", "-x", "c", "-"]).current_dir(folder_of(path)).stdin(input);
    let output = preprocessor.output().map_err(no_c_compiler)?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr).replace("<stdin>", &path.to_string_lossy());
        return Err(Failure::failed(format!(
            "could not preprocess {}\n{}",
            path.display(),
            complaint.lines().find(|it| it.contains("error")).unwrap_or_default()
        )));
    }
    Ok(Parsed::read(path, text, Some(&output.stdout)))
}

/// Every stage recurses once for each level of nesting.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let worker =
            std::thread::Builder::new().stack_size(1 << 29).spawn_scoped(scope, work).expect("a thread can start");
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Choices {
    pub fn read(&self, inputs: &[PathBuf], options: Options) -> Outcome<Program> {
        let mut sources = Vec::new();
        for (at, input) in inputs.iter().enumerate() {
            let path = whole(input)?;
            let offloaded = if can_have_marks(&path) { self.offload(&path, at == 0, &options)? } else { None };
            sources.push(Source { path, offloaded });
        }
        let mut asked = sources.iter().flat_map(|it| &it.offloaded).flat_map(|it| it.back_ends.iter().copied());
        let back_end = match (self.backend, asked.next()) {
            (Some(BackEndName::Opencl), _) | (None, None) => BackEnd::OpenCl,
            (Some(BackEndName::Cuda), _) => BackEnd::Cuda,
            (None, Some(first)) if asked.all(|it| it == first) => first,
            _ => {
                return Err(Failure::failed(
                    "the marks ask for both back ends, and a program has one\nchoose it with --backend",
                ));
            }
        };
        Ok(Program { sources, back_end, options })
    }

    fn offload(&self, path: &Path, is_first: bool, options: &Options) -> Outcome<Option<Offloaded>> {
        let text = fs::read(path).map_err(|error| Failure::wrong_call(format!("{}: {error}", path.display())))?;
        let mut by_lines = configured(path, self.config.as_deref())?.map_err(refused(path))?;
        let settings = self.with.clone().unwrap_or_default();
        by_lines.extend(self.lines.iter().filter(|_| is_first).map(|it| ByLines {
            lines: it.clone(),
            settings: settings.clone(),
            origin: None,
        }));
        if by_lines.is_empty() && !may_have_marks(&text) {
            return Ok(None);
        }
        let offloaded = with_deep_stack(|| {
            let parsed = parse(path, &text, options)?;
            parsed.and_then(|mut it| it.offload(&by_lines)).map_err(refused(path))
        })?;
        show_once(&offloaded.warnings);
        Ok(Some(offloaded).filter(|it| !it.modules.is_empty()))
    }
}

impl Program {
    pub fn has_marks(&self) -> bool {
        self.sources.iter().any(|it| it.offloaded.is_some())
    }

    pub fn is_java(&self) -> bool {
        self.sources.iter().any(|it| is_java(&it.path))
    }

    fn nvcc(&self) -> Nvcc {
        if self.back_end == BackEnd::Cuda { Nvcc::OnPath } else { Nvcc::None }
    }

    /// The class of the first file, with its package.
    pub fn main_class(&self) -> String {
        let first = &self.sources[0].path;
        let text = String::from_utf8_lossy(&fs::read(first).unwrap_or_default()).into_owned();
        let written = || {
            text.lines().find_map(|it| Some(it.trim().strip_prefix("package ")?.split(';').next()?.trim().to_owned()))
        };
        let package = self.sources[0].offloaded.as_ref().map_or_else(written, |it| it.package.clone());
        format!(
            "{}{}",
            package.map(|it| it + ".").unwrap_or_default(),
            first.file_stem().unwrap_or_default().to_string_lossy()
        )
    }
}
