//! Checks and completion in `clport.toml`.

use super::protocol::Document;
use clport_diagnostics::{Code, Diagnostic};
use clport_offload::config;
use serde_json::{Value, json};

pub fn check(document: &Document) -> Vec<Diagnostic> {
    match config::parse(&document.path, document.text.as_bytes()) {
        Ok(blocks) => {
            let missing = blocks.into_iter().filter(|it| !it.0.is_file());
            missing
                .map(|(file, block)| {
                    Diagnostic::new(Code::Setting, format!("there is no file {}", file.display()), block.origin)
                })
                .collect()
        }
        Err(problems) => problems,
    }
}

pub fn completions(document: &Document, line: u32) -> Vec<Value> {
    let item = |label: &str, detail: &str, text: String| json!({"label": label, "detail": detail, "insertText": text});
    let is_in_block = (1..line).any(|it| document.line(it).trim_start().starts_with("[["));
    let mut items = match document.line(line).split_once('=') {
        Some((key, value)) => {
            let quote = if value.contains('"') { "" } else { "\"" };
            return match key.trim() {
                "backend" => ["opencl", "cuda"].map(|it| item(it, "", format!("{quote}{it}{quote}"))).into(),
                "independent" | "fuse" | "reorder" => vec![item("true", "", "true".into())],
                _ => Vec::new(),
            };
        }
        None if is_in_block => {
            config::keys().into_iter().map(|(key, detail)| item(key, detail, format!("{key} = "))).collect()
        }
        None => vec![item("version", "The version of this file's format", "version = 1".into())],
    };
    items.push(item("[[offload]]", "Starts a marked block", "[[offload]]".into()));
    items
}
