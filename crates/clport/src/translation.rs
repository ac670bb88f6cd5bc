//! Runs the translator on several files at once, and shows what it has to say about all of them.

use crate::failure::{Failure, Outcome};
use crate::installation::Installation;
use crate::render;
use clport_diagnostics::Diagnostic;
use clport_translate::project::Translated;
use clport_translate::{Options, Purpose, Translation, translate};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;

/// Gives one translation a source, or fails if any source does.
pub fn translate_all(
    installation: &Installation,
    sources: &[&Path],
    options: &Options,
    purpose: Purpose,
) -> Outcome<Vec<Translation>> {
    let toolchain = installation.toolchain();
    let results = in_parallel(sources, |source| translate(&toolchain, source, options, purpose));

    let errors = show_once(
        results.iter().flat_map(|result| result.as_ref().map_or_else(|errors| errors, |done| &done.warnings)),
    );

    let failed = sources.iter().zip(&results).filter(|(_, result)| result.is_err());
    let failed: Vec<_> = failed.map(|(source, _)| source.to_string_lossy()).collect();
    if failed.is_empty() {
        return Ok(results.into_iter().flatten().collect());
    }
    Err(Failure::failed(format!("could not translate {}: {errors}", failed.join(", "))))
}

/// Shows the diagnostics of a project's translation, each once, and fails if there is no translation.
pub fn shown(result: Result<Translated, Vec<Diagnostic>>) -> Outcome<Translated> {
    let diagnostics: Vec<_> = match &result {
        Ok(done) => done.sources.iter().flat_map(|source| source.warnings.iter().chain(&source.problems)).collect(),
        Err(problems) => problems.iter().collect(),
    };
    let errors = show_once(diagnostics);
    result.map_err(|_| Failure::failed(format!("could not translate: {errors}")))
}

/// Sources that share a header would each report it. Gives the count of errors, in words.
pub fn show_once<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let mut shown = BTreeSet::new();
    diagnostics.into_iter().filter(|diagnostic| shown.insert(*diagnostic)).for_each(render::diagnostic);
    let errors = shown.into_iter().filter(|diagnostic: &&Diagnostic| diagnostic.is_error()).count();
    format!("{errors} error{}", if errors == 1 { "" } else { "s" })
}

/// Maps in order. One item, the usual case under `make`, starts no pool of threads.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() > 1 { items.par_iter().map(&work).collect() } else { items.iter().map(work).collect() }
}
