//! `clport.toml`, which marks blocks without a change to the source. A block's keys are the clauses of a mark.
//!
//! ```toml
//! version = 1
//!
//! [[offload]]
//! file = "blur.c"
//! lines = "13-17"
//! block = [32, 8]
//! ```

use crate::marks::{ByLines, parse_lines};
use crate::settings::{CLAUSES, Settings, unknown};
use clport_diagnostics::{Code, Diagnostic};
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};

pub const FILE_NAME: &str = "clport.toml";
const VERSION: &str = "1";

const PLACE_KEYS: [(&str, &str); 2] = [
    ("file", "The source file, from the folder of this one"),
    ("lines", "The lines that hold the loops, as \"13-17\""),
];

/// The keys of a block, each with what it does.
pub fn keys() -> Vec<(&'static str, &'static str)> {
    [&PLACE_KEYS[..], &CLAUSES].concat()
}

fn texts(value: &DeValue) -> Option<Vec<String>> {
    match value {
        DeValue::String(text) => Some(vec![text.to_string()]),
        DeValue::Integer(number) => Some(vec![i64::from_str_radix(number.as_str(), number.radix()).ok()?.to_string()]),
        DeValue::Boolean(true) => Some(Vec::new()),
        DeValue::Array(items) => items
            .iter()
            .map(|it| texts(it.get_ref()).filter(|it| it.len() == 1))
            .collect::<Option<Vec<_>>>()
            .map(|it| it.concat()),
        _ => None,
    }
}

/// Gives each block with the path of its source file.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Vec<(PathBuf, ByLines)>, Vec<Diagnostic>> {
    let text = String::from_utf8_lossy(bytes);
    let locate = |span: Range<usize>| clport_tree::locate(path.into(), text.as_bytes(), span);
    let problem = |message: &str, span| Diagnostic::new(Code::Setting, message, Some(locate(span)));
    let root =
        DeTable::parse(&text).map_err(|error| vec![problem(error.message(), error.span().unwrap_or_default())])?;
    match root.get_ref().get("version") {
        Some(it) if matches!(it.get_ref(), DeValue::Integer(number) if number.as_str() == VERSION) => {}
        Some(it) => {
            return Err(vec![problem(&format!("this clport reads version {VERSION} of {FILE_NAME}"), it.span())]);
        }
        None => return Err(vec![problem(&format!("{FILE_NAME} must start with `version = {VERSION}`"), 0..0)]),
    }
    let (mut blocks, mut problems) = (Vec::new(), Vec::new());
    for (key, value) in root.get_ref().iter().filter(|it| it.0.get_ref() != "version") {
        let (DeValue::Array(tables), "offload") = (value.get_ref(), &**key.get_ref()) else {
            let message = if key.get_ref() == "offload" {
                "write each block as `[[offload]]`".into()
            } else {
                unknown("key", key.get_ref(), ["version", "offload"])
            };
            problems.push(problem(&message, key.span()));
            continue;
        };
        for table in tables.iter() {
            let (mut file, mut lines, mut settings) = (None, None, Settings::default());
            for (key, value) in table.get_ref().as_table().into_iter().flatten() {
                let (name, values) = (&**key.get_ref(), texts(value.get_ref()));
                let values = values.as_ref().map(|it| Vec::from_iter(it.iter().map(String::as_str)));
                let result = match (name, values.as_deref()) {
                    _ if keys().iter().all(|it| it.0 != name) => {
                        Err(unknown("setting", name, keys().iter().map(|it| it.0)))
                    }
                    ("independent" | "fuse" | "reorder", _) if value.get_ref().as_bool() == Some(false) => Ok(()),
                    ("file", Some([name])) => {
                        file = Some(path.with_file_name(name));
                        Ok(())
                    }
                    ("lines", Some([range])) => parse_lines(range).map(|it| lines = Some((it, locate(value.span())))),
                    ("kernel", Some(calls)) => calls.iter().try_for_each(|it| settings.add_launch(it)),
                    ("file" | "lines", _) | (_, None) => Err(format!("`{name}` cannot have a value of this kind")),
                    (_, Some(values)) => settings.set(name, values),
                };
                problems.extend(result.err().map(|it| problem(&it, key.span())));
            }
            settings.source = settings.source.map(|it| path.with_file_name(it).to_string_lossy().into());
            match file.zip(lines) {
                Some((file, (lines, at))) => blocks.push((file, ByLines { lines, settings, origin: Some(at) })),
                None if problems.is_empty() => problems.push(problem("a block needs `file` and `lines`", table.span())),
                None => {}
            }
        }
    }
    if problems.is_empty() { Ok(blocks) } else { Err(problems) }
}
