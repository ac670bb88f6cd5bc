//! The report as one web page that needs no other file and no network.
//!
//! This file lays out the rows of source text, and `templates/` has the markup, where askama escapes every value. The
//! page is whole without its script, which only filters, follows links into folded files, and colours the code.

mod align;

use crate::model::{Diagnostic, File, Kind, Output, Report, Side, Status};
use crate::{counted, needs, readable};
use askama::Template;
use std::collections::BTreeMap;

/// In a report of more files than this, each starts folded.
const FEW_FILES: usize = 3;
/// How many equal lines stand around each change, where only the changes are shown.
const CONTEXT: usize = 2;

#[derive(Template)]
#[template(path = "page.html", whitespace = "minimize")]
struct Page<'a> {
    report: &'a Report,
}

/// A file beside one thing that it becomes.
struct View<'a> {
    output: Option<&'a Output>,
    /// The first view has all of the file. Any other has only the changes.
    is_whole: bool,
    rows: Vec<Row<'a>>,
}

#[derive(Default)]
struct Row<'a> {
    /// Each side's line, with its number.
    left: Option<(usize, String)>,
    right: Option<(usize, String)>,
    /// Whether equal lines are left out above it.
    follows_gap: bool,
    /// Whether a link leads to it.
    is_target: bool,
    diagnostics: Vec<(usize, &'a Diagnostic)>,
}

pub(crate) fn page(report: &Report) -> String {
    Page { report }.render().expect("writing to a string cannot fail")
}

impl Row<'_> {
    fn is_changed(&self) -> bool {
        self.left.as_ref().map(|it| it.1.trim()) != self.right.as_ref().map(|it| it.1.trim())
    }

    fn class(&self) -> &'static str {
        match self.diagnostics.iter().map(|(_, it)| it).max_by_key(|it| it.is_error()) {
            Some(worst) => worst.severity,
            None if self.right.is_some() && self.is_changed() => "changed",
            None => "",
        }
    }
}

impl<'a> Page<'a> {
    fn is_open(&self) -> bool {
        self.report.files.len() <= FEW_FILES
    }

    fn class(&self, file: &File) -> &'static str {
        match file.status {
            Status::Translated | Status::Copied if file.diagnostics.is_empty() => "good",
            Status::Translated | Status::Copied | Status::Unchecked => "warning",
            Status::Partial | Status::Failed => "error",
        }
    }

    /// What the filter searches.
    fn keywords(&self, file: &File) -> String {
        let kernels = file.kernels.iter().map(|it| &*it.name);
        let features = file.needs.iter().map(|it| it.feature);
        let words = kernels.chain(features).chain(self.report.each(&file.diagnostics).map(|it| it.code));
        [&*file.path].into_iter().chain(words).collect::<Vec<_>>().join(" ")
    }

    /// The line of its file at which a diagnostic is shown.
    fn line_of(&self, it: &Diagnostic, file: &File) -> Option<usize> {
        it.place.as_ref().filter(|place| place.file == file.path).map(|place| place.line as usize)
    }

    /// The diagnostics of a file that no row of it shows.
    fn unplaced(&self, file: &File, views: &[View]) -> Vec<(usize, &'a Diagnostic)> {
        let mut all: BTreeMap<_, _> =
            file.told.iter().map(|&number| (number, &self.report.diagnostics[number])).collect();
        for (number, _) in views.iter().flat_map(|view| &view.rows).flat_map(|row| &row.diagnostics) {
            all.remove(number);
        }
        all.into_iter().collect()
    }

    fn views(&self, file: &'a File) -> Vec<View<'a>> {
        let left = readable::lines(&file.bytes, &file.bytes);
        let kernels = file
            .kernels
            .iter()
            .filter_map(|it| Some((it.line as usize - 1..it.end_line as usize, it.opencl_name.as_deref()?)));
        let kernels = Vec::from_iter(kernels);
        let outputs = file.outputs.iter().map(Some).chain(file.outputs.is_empty().then_some(None));
        let view = |(at, output): (usize, Option<&'a Output>)| {
            let right = output.map(|it| readable::lines(&it.bytes, &file.bytes)).unwrap_or_default();
            let numbered = |lines: &[String], at: Option<usize>| at.map(|at| (at + 1, lines[at].clone()));
            let pairs = align::pairs(&left, &right, &kernels).into_iter();
            let rows =
                pairs.map(|it| Row { left: numbered(&left, it.0), right: numbered(&right, it.1), ..Row::default() });
            let rows = if at == 0 { self.marked(rows.collect(), file) } else { changes(rows.collect()) };
            View { output, is_whole: at == 0, rows }
        };
        outputs.enumerate().map(view).filter(|view| !view.rows.is_empty()).collect()
    }

    fn marked(&self, mut rows: Vec<Row<'a>>, file: &File) -> Vec<Row<'a>> {
        let places: BTreeMap<_, _> =
            rows.iter().zip(0..).filter_map(|(it, at)| Some((it.left.as_ref()?.0, at))).collect();
        for &at in file.kernels.iter().filter_map(|kernel| places.get(&(kernel.line as usize))) {
            rows[at].is_target = true;
        }
        for (&number, it) in file.told.iter().map(|number| (number, &self.report.diagnostics[*number])) {
            if let Some(&at) = self.line_of(it, file).and_then(|line| places.get(&line)) {
                rows[at].diagnostics.push((number, it));
            }
        }
        rows
    }
}

/// Keeps the rows near a line that is new or changed. What a side only lacks is the other side's code.
fn changes(rows: Vec<Row>) -> Vec<Row> {
    let changed: Vec<_> = rows.iter().map(|row| row.right.is_some() && row.is_changed()).collect();
    let is_near = |at: usize| changed[at.saturating_sub(CONTEXT)..changed.len().min(at + CONTEXT + 1)].contains(&true);
    let kept = rows.into_iter().enumerate().filter(|(at, _)| is_near(*at));
    kept.map(|(at, row)| Row { follows_gap: at > 0 && !is_near(at - 1), ..row }).collect()
}
