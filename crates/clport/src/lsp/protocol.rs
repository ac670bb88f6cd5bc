//! Documents, and places in them as editors count: lines from 0, and columns in UTF-16.

use clport_diagnostics::Diagnostic;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

pub struct Document {
    pub uri: String,
    pub path: PathBuf,
    pub text: String,
}

/// `line` counts from 1.
pub fn range(line: u32, start: usize, end: usize) -> Value {
    let line = line.saturating_sub(1);
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

impl Document {
    /// Only files are served.
    pub fn new(uri: &str, text: &str) -> Option<Self> {
        let rest = uri.strip_prefix("file:")?;
        let path = rest.strip_prefix("//").map_or(Some(rest), |it| it.find('/').map(|at| &it[at..]))?;
        Some(Self {
            uri: uri.into(),
            path: OsString::from_vec(percent_decode_str(path).collect()).into(),
            text: text.into(),
        })
    }

    pub fn is_config(&self) -> bool {
        self.path.ends_with(clport_offload::config::FILE_NAME)
    }

    pub fn line(&self, number: u32) -> &str {
        self.text.lines().nth(number as usize - 1).unwrap_or_default()
    }

    /// One that lies in another file is shown on the first line.
    pub fn diagnostic(&self, problem: &Diagnostic) -> Value {
        let (place, start) = match &problem.location {
            Some(at) if at.file == self.path => {
                let column = |offset| at.text.get(..offset).unwrap_or_default().encode_utf16().count();
                (range(at.line, column(at.underline.0), column(at.underline.1)), String::new())
            }
            other => (
                range(1, 0, 0),
                other.as_ref().map(|at| format!("{}:{}: ", at.file.display(), at.line)).unwrap_or_default(),
            ),
        };
        let severity = if problem.is_error() { 1 } else { 2 };
        json!({"range": place, "severity": severity, "source": "clport", "code": problem.code.entry().id, "message": start + &explained(problem)})
    }
}

pub fn explained(problem: &Diagnostic) -> String {
    let notes = String::from_iter(problem.notes.iter().map(|it| format!("\n{it}")));
    format!("{}{notes}\nhelp: {}", problem.message, problem.code.entry().help)
}
