//! Gathers what a report is about: a project's translations and its files' text, under the paths that the user knows.

use crate::inputs::Project;
use crate::installation::Installation;
use crate::project::{Compilation, plain};
use crate::translation::in_parallel;
use clport_diagnostics::{Code, Diagnostic};
use clport_port::description::Language;
use clport_port::paths::{common_ancestor, folder_of};
use clport_report::{Kind, Subject, Unit};
use clport_translate::project::{self, Job, Request, Translated};
use clport_translate::{Role, Translation};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

pub fn examine(project: &mut Project, installation: &Installation) -> Subject {
    project.request.keep_going = true;
    let (copied, mut texts) = plain_units(project, installation);
    project.surround(texts.keys());
    let mut units = Vec::new();
    let result = project.translate(installation).or_else(|problems| {
        units = set_aside_stoppers(project, installation);
        if units.is_empty() { Err(problems) } else { project.translate(installation) }
    });
    let (mut done, stopped_by) = result.map_or_else(|problems| (None, problems), |done| (Some(done), Vec::new()));
    let host = done.as_mut().and_then(|it| it.host.take()).filter(|_| units.is_empty());
    units.extend(translated_units(&project.request, done));
    units.extend(copied);
    texts = texts.into_iter().map(|(path, bytes)| (project.known_path(&path), bytes)).collect();
    let base = base(units.iter().map(|unit| project.known_path(&unit.path)));
    let mut subject = Subject { base, units, stopped_by, texts, host };
    read_and_rename(&mut subject, project, installation);
    subject
}

/// A build may have run in a copy of the project, and only there are the files that it generates.
fn read_and_rename(subject: &mut Subject, project: &Project, ours: &Installation) {
    let Subject { base, units, stopped_by, texts, .. } = subject;
    let mut take = |path: &mut PathBuf| {
        let known = project.known_path(path);
        if !texts.contains_key(&known) {
            texts.extend(fs::read(&*path).ok().map(|bytes| (known.clone(), bytes)));
        }
        *path = known;
    };
    let mut diagnostics: Vec<_> = stopped_by.iter_mut().collect();
    for Unit { path, translation, .. } in units {
        take(path);
        let Some(Translation { files, kernels, problems, warnings, .. }) = translation else { continue };
        files.retain(|file| file.role != Role::SetUp);
        files.iter_mut().for_each(|file| take(&mut file.origin));
        diagnostics.extend(problems.iter_mut().chain(warnings));
        for kernel in kernels {
            take(&mut kernel.file);
            kernel.name = project.known_text(&kernel.name);
            diagnostics.extend(&mut kernel.diagnostics);
        }
    }
    for Diagnostic { location, message, notes, .. } in diagnostics {
        notes.iter_mut().chain([message]).for_each(|text| *text = project.known_text(text));
        let Some(location) = location else { continue };
        // Where a parse has failed, no translation lists the header that it failed in.
        match project.known_path(&location.file) {
            known if known.starts_with(&*base) && !known.starts_with(ours.include()) => take(&mut location.file),
            known => location.file = known,
        }
    }
}

/// The folder that files are named from: the current one if it holds all sources, or else the deepest that does.
fn base(sources: impl Iterator<Item = PathBuf>) -> PathBuf {
    let current = std::env::current_dir().unwrap_or_default();
    match sources.map(|path| folder_of(&path).to_owned()).reduce(|one, other| common_ancestor(&one, &other)) {
        Some(folder) if !folder.starts_with(&current) || current.parent().is_none() => folder,
        _ => current,
    }
}

fn translated_units(request: &Request, done: Option<Translated>) -> Vec<Unit> {
    let jobs = request.jobs.iter().map(|job| (&job.source, Kind::Source));
    let all = jobs.chain(request.links.iter().map(|link| (&link.path, Kind::Link)));
    let Translated { sources, jobs, links, .. } = done.unwrap_or_default();
    let mut sources: Vec<_> = sources.into_iter().map(Some).collect();
    let mut translations = jobs.iter().chain(&links).map(|built| sources[built.source].take());
    let mut seen = BTreeSet::new();
    let units = all.map(|(path, kind)| Unit { path: path.clone(), kind, translation: translations.next().flatten() });
    units.filter(|unit| seen.insert(unit.path.clone())).collect()
}

/// The sources that are not CUDA, checked as `clport translate` checks them. Also gives their files' text.
fn plain_units(project: &Project, installation: &Installation) -> (Vec<Unit>, BTreeMap<PathBuf, Vec<u8>>) {
    let all: Vec<_> = project.described.compilations.iter().filter(|it| it.language != Language::Cuda).collect();
    let gather = |some: &[&Compilation]| plain::gather(some, &project.request.variants, installation);
    let together = gather(&all).ok();
    let unit = |it: &&Compilation| {
        let failure = if together.is_some() { None } else { gather(&[it]).err() };
        let problem = failure.map(|failure| {
            let cause = failure.message.as_deref().and_then(|text| text.lines().next()).unwrap_or_default();
            Diagnostic::new(Code::InvalidSource, cause, None)
        });
        let translation = Some(Translation { problems: Vec::from_iter(problem), ..Translation::default() });
        Unit { path: it.source.clone(), kind: Kind::Plain, translation }
    };
    (in_parallel(&all, unit), together.map(|it| it.files).unwrap_or_default())
}

/// Takes out of the request the jobs that stop a whole translation, as a crash of the parser does, so that the others
/// get their answer.
fn set_aside_stoppers(project: &mut Project, installation: &Installation) -> Vec<Unit> {
    let (request, toolchain) = (&mut project.request, installation.toolchain());
    let alone = |job: &Job| {
        let alone = Request {
            jobs: vec![job.clone()],
            links: Vec::new(),
            variants: request.variants.clone(),
            keep_going: true,
            opencl: None,
        };
        project::translate(&toolchain, &alone, &|_| {}).err()
    };
    let failures = in_parallel(&request.jobs, alone);
    let kept: Vec<_> = (0..failures.len()).filter(|&job| failures[job].is_none()).collect();
    for link in &mut request.links {
        link.jobs = link.jobs.iter().filter_map(|job| kept.binary_search(job).ok()).collect();
    }
    request.links.retain(|link| !link.jobs.is_empty());
    let mut stoppers = Vec::new();
    for (job, failure) in std::mem::take(&mut request.jobs).into_iter().zip(failures) {
        match failure {
            None => request.jobs.push(job),
            Some(problems) => {
                let translation = Some(Translation { problems, ..Translation::default() });
                stoppers.push(Unit { path: job.source, kind: Kind::Source, translation });
            }
        }
    }
    stoppers
}
