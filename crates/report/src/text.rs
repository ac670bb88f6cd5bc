//! The report for a terminal: each file with its kernels and diagnostics, and at the end the sum of them.

use crate::counted;
use crate::model::{Diagnostic, File, Kernel, Kind, Report};
use crate::needs::listed;
use crate::readable::visible;

/// How many of its diagnostics a kernel's line names.
const NAMED: usize = 3;

pub(crate) fn text(report: &Report) -> String {
    let mut lines = Vec::new();
    for file in &report.files {
        lines.push(heading(report, file));
        lines.extend(file.kernels.iter().map(|it| kernel(report, it)));
        lines.extend(report.each(&file.told).flat_map(diagnostic).map(|line| format!("  {line}")));
        lines.push(String::new());
    }
    for it in report.diagnostics.iter().filter(|it| it.home.is_none()) {
        lines.extend(diagnostic(it).into_iter().chain([String::new()]));
    }
    if let Some(host) = &report.host {
        lines.push(host.verdict() + ".");
        for (heading, all) in host.lists() {
            lines.push(format!("  {heading}:"));
            lines.extend(all.iter().map(|it| format!("    {}", it.line())));
        }
        lines.push(String::new());
    }
    lines.push(report.verdict() + ".");
    for (entry, count) in report.tallied() {
        lines.push(format!("  {count:>4} × {}  {}", entry.id, entry.title));
    }
    if !report.summary.needs.is_empty() {
        lines.push("The device needs:".into());
        for need in &report.summary.needs {
            let limit = if need.bytes.is_some() { "up to " } else { "" };
            lines.push(format!("  {limit}{need}, for {}", counted(report.kernels_with(need), "kernel")));
        }
    }
    lines.iter().map(|line| visible(line) + "\n").collect()
}

fn heading(report: &Report, file: &File) -> String {
    let kind = if file.kind == Kind::Link { " (linked device code)" } else { "" };
    let culprits: Vec<_> = report.culprits(file).into_iter().map(|other| &*report.files[other].path).collect();
    let cause = if culprits.is_empty() { String::new() } else { format!("; see {}", culprits.join(", ")) };
    format!("{}{kind}: {}{cause}", file.path, file.status.words())
}

fn kernel(report: &Report, kernel: &Kernel) -> String {
    let mut parts = vec![if kernel.translated { "translates" } else { "does not translate" }.to_owned()];
    if !kernel.needs.is_empty() {
        parts.push(format!("needs {}", listed(&kernel.needs)));
    }
    parts.extend(report.each(&kernel.diagnostics).take(NAMED).map(Diagnostic::brief));
    if kernel.diagnostics.len() > NAMED {
        parts.push(format!("and {} more", kernel.diagnostics.len() - NAMED));
    }
    format!("  kernel {}, line {}: {}", kernel.name, kernel.line, parts.join("; "))
}

/// The first line has the form that editors know from compilers.
fn diagnostic(it: &Diagnostic) -> Vec<String> {
    let place = it.place.as_ref().map(|place| format!("{}:{}:{}: ", place.file, place.line, place.column));
    let mut lines = vec![format!("{}{}[{}]: {}", place.unwrap_or_default(), it.severity, it.code, it.message)];
    lines.extend(it.place.iter().map(|place| format!("    | {}", place.source_line.trim())));
    lines.extend(it.notes.iter().map(|note| format!("    note: {note}")));
    lines.push(format!("    help: {}; see `clport explain {}`", it.help, it.code));
    lines
}
