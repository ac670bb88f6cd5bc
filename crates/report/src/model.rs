//! The report as data. Its JSON form is documented in `docs/report.md`, and adding a field needs no new version.

use crate::counted;
use crate::needs::Need;
use clport_diagnostics::{Code, Entry, Severity};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub(crate) const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    pub(crate) version: u32,
    pub(crate) clport: &'static str,
    pub(crate) summary: Summary,
    pub(crate) host: Option<Host>,
    /// In the order of their paths.
    pub(crate) files: Vec<File>,
    /// Each once, however many files and kernels it touches. Those name it by its place here.
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub(crate) struct Summary {
    pub translates: bool,
    pub files: Tally,
    pub kernels: Tally,
    pub errors: usize,
    pub warnings: usize,
    /// What a device must have to run every kernel that translates.
    pub needs: Vec<Need>,
}

/// How far the host code gets towards plain OpenCL.
#[derive(Serialize)]
pub(crate) struct Host {
    /// The calls of `cudaMalloc` that make a `cl_mem`.
    pub allocations: Tally,
    pub pointers: Vec<Stay>,
    /// Why the port holds the runtime.
    pub runtime: Vec<Stay>,
}

#[derive(Serialize)]
pub(crate) struct Stay {
    #[serde(flatten)]
    pub place: Option<Place>,
    pub reason: String,
}

#[derive(Serialize)]
pub(crate) struct Tally {
    pub translated: usize,
    pub total: usize,
}

#[derive(Serialize)]
pub(crate) struct File {
    pub path: String,
    pub kind: Kind,
    pub status: Status,
    pub kernels: Vec<Kernel>,
    pub needs: Vec<Need>,
    /// Those in it, and for a source those in what it includes.
    pub diagnostics: Vec<usize>,
    /// What it becomes, with the kernels first.
    pub outputs: Vec<Output>,
    /// The exact bytes of `path`, if the file exists and is part of the project.
    #[serde(skip)]
    pub in_project: Option<PathBuf>,
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// The diagnostics that are told under this file. Each is told under one only.
    #[serde(skip)]
    pub told: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Header,
    /// A source in C, C++ or Fortran.
    Plain,
    Source,
    /// The device code of several sources, linked. No such file exists.
    Link,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Translated,
    /// It goes into the port as it is.
    Copied,
    /// It has errors, but some kernel in it translates.
    Partial,
    Failed,
    /// An error elsewhere stopped the translation before this file had an answer.
    Unchecked,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Kernel {
    pub line: u32,
    pub end_line: u32,
    pub name: String,
    pub translated: bool,
    pub opencl_name: Option<String>,
    pub needs: Vec<Need>,
    pub diagnostics: Vec<usize>,
}

#[derive(Serialize)]
pub(crate) struct Output {
    pub path: String,
    pub side: Side,
    /// How many forms it takes among the sources that include it. `bytes` has the longest.
    #[serde(skip)]
    pub versions: usize,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Side {
    Device,
    Host,
}

#[derive(Serialize)]
pub(crate) struct Diagnostic {
    pub code: &'static str,
    pub severity: &'static str,
    #[serde(flatten)]
    pub place: Option<Place>,
    pub message: String,
    pub notes: Vec<String>,
    pub help: &'static str,
    #[serde(skip)]
    pub kind: Code,
    /// The file that it is told under.
    #[serde(skip)]
    pub home: Option<usize>,
}

/// Lines and columns count from 1, the columns in characters.
#[derive(Serialize)]
pub(crate) struct Place {
    pub file: String,
    pub line: u32,
    pub column: usize,
    /// The first column after the place.
    pub end_column: usize,
    pub source_line: String,
}

impl Report {
    /// Whether `clport translate` would succeed.
    pub fn translates(&self) -> bool {
        self.summary.translates
    }

    /// The outcome in one line.
    pub fn verdict(&self) -> String {
        let Summary { files, kernels, errors, warnings, .. } = &self.summary;
        let part = |tally: &Tally, noun| format!("{} of {}", tally.translated, counted(tally.total, noun));
        let (errors, warnings) = (counted(*errors, "error"), counted(*warnings, "warning"));
        format!("{} and {} translate, with {errors} and {warnings}", part(files, "file"), part(kernels, "kernel"))
    }

    pub(crate) fn each<'a>(&'a self, numbers: &'a [usize]) -> impl Iterator<Item = &'a Diagnostic> {
        numbers.iter().map(|&number| &self.diagnostics[number])
    }

    /// The kinds of diagnostic that occur, with how often: errors first, and of those the commonest.
    pub(crate) fn tallied(&self) -> Vec<(Entry, usize)> {
        let count = |code| self.diagnostics.iter().filter(|it| it.kind == code).count();
        let mut all: Vec<_> = Code::ALL.iter().map(|&code| (code.entry(), count(code))).filter(|it| it.1 > 0).collect();
        all.sort_by_key(|(entry, count)| (entry.severity, Reverse(*count), entry.id));
        all
    }

    pub(crate) fn kernels_with(&self, need: &Need) -> usize {
        let kernels = self.files.iter().flat_map(|file| &file.kernels);
        kernels.filter(|kernel| kernel.needs.iter().any(|it| it.feature == need.feature)).count()
    }

    /// The other files that hold errors of this one.
    pub(crate) fn culprits(&self, file: &File) -> Vec<usize> {
        let elsewhere = file.diagnostics.iter().filter(|number| file.told.binary_search(number).is_err());
        let errors = elsewhere.map(|&number| &self.diagnostics[number]).filter(|it| it.is_error());
        Vec::from_iter(errors.filter_map(|it| it.home).collect::<BTreeSet<_>>())
    }
}

impl Host {
    pub fn verdict(&self) -> String {
        let Tally { translated, total } = self.allocations;
        let style = if self.runtime.is_empty() { "is plain OpenCL" } else { "keeps helpers of clport's runtime" };
        format!("The host code {style}, with a cl_mem from {translated} of {}", counted(total, "allocation"))
    }

    /// The lists that are not empty, under their headings.
    pub fn lists(&self) -> Vec<(&'static str, &[Stay])> {
        let all = [("Why the runtime is needed", &*self.runtime), ("What stays a pointer", &*self.pointers)];
        all.into_iter().filter(|it| !it.1.is_empty()).collect()
    }
}

impl Stay {
    pub fn line(&self) -> String {
        let place = self.place.as_ref().map(|place| format!("{}:{}:{}: ", place.file, place.line, place.column));
        place.unwrap_or_default() + &self.reason
    }
}

impl Status {
    pub fn words(self) -> &'static str {
        match self {
            Self::Translated => "translates",
            Self::Copied => "is copied as it is",
            Self::Partial => "translates in part",
            Self::Failed => "does not translate",
            Self::Unchecked => "was not checked",
        }
    }
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.kind.entry().severity == Severity::Error
    }

    /// As in `C0203 at a.cu:7`.
    pub fn brief(&self) -> String {
        let place = self.place.as_ref().map(|place| format!(" at {}:{}", place.file, place.line));
        format!("{}{}", self.code, place.unwrap_or_default())
    }
}
