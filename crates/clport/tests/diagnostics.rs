//! Holds the catalog of diagnostics to its word: each example draws its code, and the manual says what the catalog does.

mod support;

use clport_diagnostics::{Code, Entry, Severity};
use std::fs;
use support::cases::header;
use support::{Project, checkout};

const MANUAL_OPENING: &str = "\
# Diagnostics

`clport explain CODE` shows each of these in a terminal. An error stops the translation with exit status 1, and a
warning does not. `make docs` writes this page from `crates/diagnostics`.

| Code | Kind | Meaning |
|---|---|---|
";

fn entries() -> Vec<Entry> {
    let mut entries: Vec<_> = Code::ALL.iter().map(|code| code.entry()).collect();
    entries.sort_by_key(|entry| entry.id);
    entries
}

fn kind(entry: &Entry) -> &'static str {
    if entry.severity == Severity::Error { "error" } else { "warning" }
}

/// Escapes what Markdown would take for markup, outside code spans.
fn prose(text: &str) -> String {
    let escaped = |part: &str| part.replace('<', "\\<").replace('*', "\\*").replace("__", "\\_\\_");
    let parts =
        text.split('`').enumerate().map(|(index, part)| if index % 2 == 0 { escaped(part) } else { part.into() });
    parts.collect::<Vec<_>>().join("`")
}

fn manual() -> String {
    let mut page = MANUAL_OPENING.to_owned();
    for entry in entries() {
        page +=
            &format!("| [{}](#{}) | {} | {} |\n", entry.id, entry.id.to_lowercase(), kind(&entry), prose(entry.title));
    }
    for entry in entries() {
        page += &format!("\n## {}\n\n**{}.** {}\n", entry.id, prose(entry.title), prose(entry.explanation));
        if let Some(example) = entry.example {
            page += &format!("\n```cuda\n{}\n```\n", example.trim_end());
        }
        page += &format!("\nWhat to do: {}.\n", prose(entry.help));
    }
    page
}

#[test]
fn the_manual_is_current() {
    let path = checkout().join("docs/diagnostics.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, manual()).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == manual(), "docs/diagnostics.md is stale: run `make docs`");
}

#[test]
fn each_example_draws_its_code() {
    let mut wrong = String::new();
    for entry in entries() {
        let Some(example) = entry.example else { continue };
        let project = Project::with(&[("example.cu", example)]);
        let run =
            project.clport(&format!("translate example.cu -o port -- {}", header(example, "nvcc").unwrap_or_default()));
        let is_error = entry.severity == Severity::Error;
        let as_promised = run.stderr.contains(&format!("{}[{}]", kind(&entry), entry.id))
            && run.status == Some(is_error.into())
            && project.path("port").exists() != is_error;
        if !as_promised {
            wrong += &format!("--- the example of {} ended with {:?}:\n{}\n", entry.id, run.status, run.stderr);
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn explain_knows_each_code_once() {
    let project = Project::with(&[]);
    let list = project.clport("explain");
    for entry in entries() {
        list.succeeds().check(list.stdout.matches(&format!("{}  ", entry.id)).count() == 1, entry.id);
        let page = project.clport(&format!("explain {}", entry.id.to_lowercase()));
        page.succeeds().check(page.stdout.starts_with(&format!("{}: {}\n", entry.id, entry.title)), entry.id);
    }
}
