//! The report as SARIF 2.1.0, for editors and code scanning.
//!
//! Diagnostics are results, and name the kernels that they touch as logical locations. What SARIF has no place for,
//! such as a kernel's needs, is among the properties of the files.

use crate::model::{Diagnostic, File, Report};
use clport_diagnostics::{Entry, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

pub(crate) fn log(report: &Report) -> Value {
    let rules: Vec<_> = report.tallied().into_iter().map(|(entry, _)| entry).collect();
    let mut kernels = vec![Vec::new(); report.diagnostics.len()];
    for kernel in report.files.iter().flat_map(|file| &file.kernels) {
        let location = json!({ "name": kernel.name, "kind": "function" });
        for &number in &kernel.diagnostics {
            if !kernels[number].contains(&location) {
                kernels[number].push(location.clone());
            }
        }
    }
    let results = report.diagnostics.iter().zip(kernels).map(|(it, kernels)| result(report, it, kernels, &rules));
    let artifacts = report.files.iter().filter_map(|file| {
        let properties = json!({ "status": file.status, "kernels": file.kernels, "needs": file.needs });
        Some(json!({ "location": artifact(file)?, "properties": properties }))
    });
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {
                "driver": { "name": "clport", "version": report.clport, "rules": Value::from_iter(rules.iter().map(rule)) },
            },
            "columnKind": "unicodeCodePoints",
            "artifacts": Value::from_iter(artifacts),
            "results": Value::from_iter(results),
            "properties": { "summary": report.summary, "host": report.host },
        }],
    })
}

fn rule(entry: &Entry) -> Value {
    json!({
        "id": entry.id,
        "shortDescription": { "text": entry.title },
        "fullDescription": { "text": entry.explanation },
        "help": { "text": entry.help },
        "defaultConfiguration": { "level": if entry.severity == Severity::Error { "error" } else { "warning" } },
    })
}

fn artifact(file: &File) -> Option<Value> {
    let uri = percent_encode(file.in_project.as_ref()?.as_os_str().as_encoded_bytes(), ESCAPED).to_string();
    Some(json!({ "uri": uri, "uriBaseId": "%SRCROOT%" }))
}

fn result(report: &Report, it: &Diagnostic, kernels: Vec<Value>, rules: &[Entry]) -> Value {
    let (mut location, mut lines) = (json!({ "logicalLocations": kernels }), vec![it.message.clone()]);
    let home = it.home.map(|number| &report.files[number]);
    if let Some(artifact) = home.and_then(artifact) {
        location["physicalLocation"] = json!({ "artifactLocation": artifact });
    }
    match &it.place {
        Some(place) if home.is_some_and(|file| file.in_project.is_some() && file.path == place.file) => {
            location["physicalLocation"]["region"] =
                json!({ "startLine": place.line, "startColumn": place.column, "endColumn": place.end_column });
        }
        Some(place) => lines.push(format!("at {}:{}", place.file, place.line)),
        None => {}
    }
    lines.extend(it.notes.iter().map(|note| format!("note: {note}")));
    lines.push(format!("help: {}", it.help));
    json!({
        "ruleId": it.code,
        "ruleIndex": rules.iter().position(|rule| rule.id == it.code),
        "level": it.severity,
        // SARIF reads `[text](target)` as a link.
        "message": { "text": lines.join("\n").replace("](", "\\](") },
        "locations": [location],
    })
}
