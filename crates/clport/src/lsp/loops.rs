//! What the editor shows of C and Java loops. It works on the text as it is being typed.

use super::protocol::{Document, explained, range};
use crate::offload::{configured, is_java, parse};
use clport_diagnostics::{Code, Diagnostic};
use clport_offload::{Verdict, may_have_marks};
use clport_translate::Options;
use serde_json::{Value, json};

/// A file without marks is left to its own language's server.
pub fn check(document: &Document, options: &Options) -> Vec<Diagnostic> {
    let by_lines = configured(&document.path, None).ok().and_then(Result::ok).unwrap_or_default();
    if by_lines.is_empty() && !may_have_marks(document.text.as_bytes()) {
        return Vec::new();
    }
    match parse(&document.path, document.text.as_bytes(), options) {
        Ok(Ok(mut parsed)) => parsed.offload(&by_lines).map_or_else(|problems| problems, |it| it.warnings),
        Ok(Err(problems)) => problems,
        Err(failure) => vec![Diagnostic::new(Code::InvalidSource, failure.message.unwrap_or_default(), None)],
    }
}

fn judge(document: &Document, line: u32, options: &Options) -> Option<Verdict> {
    ["for", "while", "do"].iter().find(|it| document.line(line).contains(*it))?;
    let by_lines = configured(&document.path, None).ok().and_then(Result::ok).unwrap_or_default();
    parse(&document.path, document.text.as_bytes(), options).ok()?.ok()?.judge(line, &by_lines)
}

pub fn hover(document: &Document, line: u32, options: &Options) -> Option<String> {
    Some(match judge(document, line, options)?.result {
        Ok(summary) => {
            format!("**clport**: {summary} What it reads is copied to the device, and what it writes is copied back.")
        }
        Err(problems) => {
            format!("**clport** cannot offload this loop: {}", explained(problems.first()?).replace('\n', "\n\n"))
        }
    })
}

/// Marks a parallel loop that starts its line.
pub fn action(document: &Document, line: u32, options: &Options) -> Option<Value> {
    let text = document.line(line);
    let indent = text.strip_suffix(text.trim_start()).filter(|_| text.trim_start().starts_with("for"))?;
    judge(document, line, options).filter(|it| !it.is_marked)?.result.ok()?;
    let mark =
        if is_java(&document.path) { format!("{indent}// clport offload") } else { "#pragma clport offload".into() };
    let edit = json!({"range": range(line, 0, 0), "newText": mark + if document.text.contains("\r\n") { "\r\n" } else { "\n" }});
    Some(
        json!({"title": "Offload this loop with clport", "kind": "refactor.rewrite", "edit": {"changes": {&document.uri: [edit]}}}),
    )
}
