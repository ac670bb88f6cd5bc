//! Sorts translations, which go by compiled file, into the model, which goes by the file that holds each thing.
//!
//! So a kernel or an error in a header is told once, under that header, however many sources include it.

use crate::model::{self, Kind, Output, Place, Report, Side, Status, Summary, Tally};
use crate::names::Names;
use crate::needs::{Need, together};
use clport_diagnostics::{Diagnostic, Location};
use clport_translate::project::{HostSummary, Stay};
use clport_translate::{Role, Translation, summary};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What a report is about. All paths in it are absolute, and as the user knows them.
pub struct Subject {
    /// The folder from which files are named.
    pub base: PathBuf,
    pub units: Vec<Unit>,
    /// The errors that stopped the translation as a whole.
    pub stopped_by: Vec<Diagnostic>,
    /// The bytes of the user's files.
    pub texts: BTreeMap<PathBuf, Vec<u8>>,
    /// How far the host code gets, with `--host opencl` and no errors.
    pub host: Option<HostSummary>,
}

/// A source file, or a link of several.
pub struct Unit {
    pub path: PathBuf,
    pub kind: Kind,
    /// Absent if the translation was stopped.
    pub translation: Option<Translation>,
}

/// All that is known of one file.
#[derive(Default)]
struct Entry<'a> {
    kind: Kind,
    is_unchecked: bool,
    kernels: Vec<(&'a summary::Kernel, BTreeSet<&'a Diagnostic>)>,
    diagnostics: BTreeSet<&'a Diagnostic>,
    outputs: BTreeMap<(Side, &'a Path), BTreeSet<&'a [u8]>>,
}

type Entries<'a> = BTreeMap<&'a Path, Entry<'a>>;

/// The file that each diagnostic is told under.
type Homes<'a> = BTreeMap<&'a Diagnostic, Option<&'a Path>>;

impl Report {
    pub fn new(subject: &Subject) -> Self {
        let names = Names { base: &subject.base, users: subject.texts.keys().cloned().collect() };
        let (entries, homes) = sorted(subject);
        let numbers: BTreeMap<_, _> = homes.keys().copied().zip(0..).collect();
        let places: BTreeMap<_, _> = entries.keys().copied().zip(0..).collect();
        let diagnostics: Vec<_> =
            homes.iter().map(|(it, home)| diagnostic(it, home.map(|path| places[path]), &names)).collect();
        let mut files: Vec<_> = entries.iter().map(|(path, it)| file(path, it, subject, &numbers, &names)).collect();
        for (number, home) in diagnostics.iter().enumerate().filter_map(|(number, it)| Some((number, it.home?))) {
            files[home].told.push(number);
        }
        let summary = summary(&files, &diagnostics);
        let host = subject.host.as_ref().map(|it| host(it, &names));
        Self { version: model::VERSION, clport: env!("CARGO_PKG_VERSION"), summary, host, files, diagnostics }
    }
}

fn host(it: &HostSummary, names: &Names) -> model::Host {
    let stay = |it: &Stay| model::Stay {
        place: it.location.as_ref().map(|location| place(location, names)),
        reason: names.in_text(&it.reason),
    };
    model::Host {
        allocations: Tally { translated: it.buffers, total: it.allocations },
        pointers: it.pointers.iter().map(stay).collect(),
        runtime: it.runtime.iter().map(stay).collect(),
    }
}

fn sorted(subject: &Subject) -> (Entries<'_>, Homes<'_>) {
    let (mut entries, mut homes) = (Entries::new(), Homes::new());
    let users_file = |it: &Diagnostic| Some(subject.texts.get_key_value(&it.location.as_ref()?.file)?.0.as_path());
    homes.extend(subject.stopped_by.iter().map(|it| (it, users_file(it))));
    for unit in &subject.units {
        let entry = entries.entry(&unit.path).or_default();
        entry.kind = entry.kind.max(unit.kind);
        entry.is_unchecked |= unit.translation.is_none();
        let Some(translation) = &unit.translation else { continue };
        let of_kernels = translation.kernels.iter().flat_map(|kernel| &kernel.diagnostics);
        for it in translation.problems.iter().chain(&translation.warnings).chain(of_kernels) {
            homes.entry(it).or_insert(users_file(it).or(Some(&unit.path)));
            entry.diagnostics.insert(it);
        }
        for kernel in &translation.kernels {
            let mut own: BTreeSet<_> = kernel.diagnostics.iter().collect();
            // It fell with its file, as when a type that it may use could not be read.
            if kernel.opencl_name.is_none() && !own.iter().any(|it| it.is_error()) {
                own.extend(&translation.problems);
            }
            entries.entry(&kernel.file).or_default().kernels.push((kernel, own));
        }
        for file in &translation.files {
            let side = if matches!(file.role, Role::Kernels | Role::KernelHeader) { Side::Device } else { Side::Host };
            // A header that stays as it is has nothing to show.
            if file.origin == unit.path || subject.texts.get(&file.origin) != Some(&file.bytes) {
                let outputs = &mut entries.entry(&file.origin).or_default().outputs;
                outputs.entry((side, &file.path)).or_default().insert(&file.bytes);
            }
        }
    }
    for (it, home) in homes.iter().filter_map(|(it, home)| Some((*it, (*home)?))) {
        entries.entry(home).or_default().diagnostics.insert(it);
    }
    (entries, homes)
}

fn file(
    path: &Path,
    entry: &Entry,
    subject: &Subject,
    numbers: &BTreeMap<&Diagnostic, usize>,
    names: &Names,
) -> model::File {
    let numbered = |all: &BTreeSet<&Diagnostic>| all.iter().map(|it| numbers[it]).collect::<Vec<_>>();
    let kernels = entry.kernels.iter().map(|(kernel, diagnostics)| model::Kernel {
        line: *kernel.lines.start(),
        end_line: *kernel.lines.end(),
        name: names.in_text(&kernel.name),
        translated: kernel.opencl_name.is_some(),
        opencl_name: kernel.opencl_name.clone(),
        needs: together(kernel.needs.iter().copied().map(Need::from)),
        diagnostics: numbered(diagnostics),
    });
    let kernels = once_each(kernels.collect());
    let has_errors = entry.diagnostics.iter().any(|it| it.is_error()) || kernels.iter().any(|it| !it.translated);
    let status = match has_errors {
        true if kernels.iter().any(|it| it.translated) => Status::Partial,
        true => Status::Failed,
        false if entry.is_unchecked => Status::Unchecked,
        false if entry.kind == Kind::Plain => Status::Copied,
        false => Status::Translated,
    };
    let name = names.of(path);
    let outputs = entry.outputs.iter().map(|((side, output), versions)| Output {
        path: Path::new(&name).with_file_name(output.file_name().unwrap_or_default()).to_string_lossy().into_owned(),
        side: *side,
        versions: versions.len(),
        bytes: names.in_marks(versions.iter().max_by_key(|bytes| bytes.len()).copied().unwrap_or_default()),
    });
    model::File {
        outputs: outputs.collect(),
        path: name,
        in_project: names.inside(path).filter(|_| entry.kind != Kind::Link),
        kind: entry.kind,
        status,
        needs: together(kernels.iter().flat_map(|it| it.needs.iter().copied())),
        kernels,
        diagnostics: numbered(&entry.diagnostics),
        bytes: subject.texts.get(path).filter(|_| entry.kind != Kind::Plain).cloned().unwrap_or_default(),
        told: Vec::new(),
    }
}

/// A kernel that is compiled several times translates if it does so each time, and needs what any time needs.
fn once_each(mut kernels: Vec<model::Kernel>) -> Vec<model::Kernel> {
    kernels.sort();
    kernels.dedup_by(|later, first| {
        let is_same = (first.line, first.end_line, &first.name) == (later.line, later.end_line, &later.name);
        if is_same {
            first.needs = together(first.needs.iter().chain(&later.needs).copied());
            first.diagnostics = Vec::from_iter(BTreeSet::from_iter([&*first.diagnostics, &later.diagnostics].concat()));
        }
        is_same
    });
    kernels
}

fn diagnostic(it: &Diagnostic, home: Option<usize>, names: &Names) -> model::Diagnostic {
    let entry = it.code.entry();
    model::Diagnostic {
        code: entry.id,
        severity: if it.is_error() { "error" } else { "warning" },
        place: it.location.as_ref().map(|location| place(location, names)),
        message: names.in_text(&it.message),
        notes: it.notes.iter().map(|note| names.in_text(note)).collect(),
        help: entry.help,
        kind: it.code,
        home,
    }
}

fn place(location: &Location, names: &Names) -> Place {
    let characters = || location.text.char_indices().filter(|&(at, it)| (at, it) != (0, '\u{feff}'));
    let column = |offset| 1 + characters().take_while(|&(at, _)| at < offset).count();
    let (start, end) = location.underline;
    Place {
        file: names.of(&location.file),
        line: location.line,
        column: column(start),
        end_column: column(end.max(start)),
        source_line: characters().map(|(_, character)| character).collect(),
    }
}

fn summary(files: &[model::File], diagnostics: &[model::Diagnostic]) -> Summary {
    let kernels = || files.iter().flat_map(|file| &file.kernels);
    let translated = files.iter().filter(|it| matches!(it.status, Status::Translated | Status::Copied)).count();
    let errors = diagnostics.iter().filter(|it| it.is_error()).count();
    Summary {
        translates: errors == 0 && translated == files.len(),
        files: Tally { translated, total: files.len() },
        kernels: Tally { translated: kernels().filter(|it| it.translated).count(), total: kernels().count() },
        errors,
        warnings: diagnostics.len() - errors,
        needs: together(files.iter().flat_map(|file| file.needs.iter().copied())),
    }
}
