//! Turns the host side of a CUDA file into plain C++ that calls our runtime. Host code is edited as text, so all that
//! needs no change keeps its bytes, and the user's compiler still does the overloading and deduction.

mod device_code;
mod edits;
mod lambdas;
mod launches;
mod table;

use clport_diagnostics::{Code, Diagnostic};
use clport_tree::host::HostView;
use clport_tree::lex::{self, Kind};
use clport_tree::{Source, Span, encode};
use edits::{Edit, TokenEdit};
use std::collections::BTreeMap;
pub use table::Table;

/// The user's files as one side of nvcc reads them.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub source: &'a Source,
    pub host: &'a HostView,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// People will read it: device code leaves no gaps behind in host files, and `.cu` files get new names.
    Port,
    /// It goes straight to the host compiler: host files keep their names and line numbers.
    Compile,
}

#[derive(Debug)]
pub struct HostFile {
    pub origin: String,
    pub path: String,
    pub bytes: Vec<u8>,
}

/// The source file comes first in the result.
pub fn rewrite(views: &[View], table: Option<&Table>, purpose: Purpose) -> Result<Vec<HostFile>, Vec<Diagnostic>> {
    let mut files: BTreeMap<&str, (&[u8], Vec<Edit>)> = BTreeMap::new();
    for file in views.iter().flat_map(|view| &view.source.files) {
        files.entry(&file.path).or_insert((&file.bytes, Vec::new()));
    }
    let main = views[0].source.files[0].path.as_str();
    let paths: Vec<&str> = files.keys().copied().collect();
    let renamed =
        |path: &str| if purpose == Purpose::Port { new_name(path, path == main, &paths) } else { path.into() };
    let has_fragments = files.values().any(|(bytes, _)| launches::has_fragment(bytes));
    let kept = device_code::kept_names(views, table.map(Table::variables).unwrap_or_default());
    let mut problems = table.map(|it| it.twins(views[0].source)).unwrap_or_default();
    for view in views {
        let mut all: Vec<TokenEdit> = device_code::edits(view, &kept, purpose);
        all.extend(view.host.lambdas.iter().flat_map(|lambda| lambdas::edits(view.source, lambda, &mut problems)));
        for (file, edit) in edits::to_bytes(view.source, all, has_fragments, purpose) {
            files.entry(&view.source.files[file].path).and_modify(|(_, edits)| edits.push(edit));
        }
        for file in &view.source.files {
            for include in file.includes.iter().filter(|it| it.start < it.end && renamed(&it.path) != it.path) {
                let old = include.path.rsplit('/').next().unwrap_or_default();
                let new = renamed(&include.path).rsplit('/').next().unwrap_or_default().to_string();
                let edit =
                    Edit { bytes: (include.end - 1).saturating_sub(old.chars().count())..include.end - 1, text: new };
                files.entry(&file.path).and_modify(|(_, edits)| edits.push(edit));
            }
        }
    }
    let mut result = Vec::new();
    for (path, (bytes, edits)) in files {
        let mut bytes = launches::rewrite(&edits::apply(bytes, edits));
        if path == main {
            if purpose == Purpose::Port {
                include_runtime(&mut bytes);
            }
            let newline = if bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
            let ending = if bytes.ends_with(b"\n") { "" } else { "\n" };
            bytes.extend(
                table
                    .map(|it| encode(&format!("{ending}\n{}", it.text(views, &kept)).replace('\n', newline)))
                    .unwrap_or_default(),
            );
        }
        result.push(HostFile { origin: path.into(), path: renamed(path), bytes });
    }
    let managed = |span: &Span| {
        let message = "clport does not have `__managed__` (managed memory)";
        Diagnostic::new(Code::MissingPart, message, Some(views[0].source.locate(*span)))
    };
    problems.extend(views[0].host.managed.iter().map(managed));
    problems.extend(launches::unwritten(views[0].source));
    result.sort_by_key(|file| file.origin != main);
    if problems.is_empty() { Ok(result) } else { Err(problems) }
}

/// A file that is no longer CUDA does not keep a name that says so.
fn new_name(path: &str, is_main: bool, others: &[&str]) -> String {
    let Some(stem) = path.strip_suffix(".cu") else { return path.into() };
    let plain = format!("{stem}.{}", if is_main { "cpp" } else { "hpp" });
    if others.contains(&plain.as_str()) { format!("{path}.{}", if is_main { "cpp" } else { "hpp" }) } else { plain }
}

/// Puts the include before all code, after the comment that opens the file.
fn include_runtime(bytes: &mut Vec<u8>) {
    let lexemes = lex::lex(bytes);
    let head = &lexemes[..lexemes.iter().position(|it| it.is_token()).unwrap_or(lexemes.len())];
    let is_before_code = lexemes.get(head.len()).is_some_and(|it| it.directive.is_none());
    let blank = head.windows(2).rfind(|pair| pair.iter().all(|it| it.kind == Kind::Newline)).map(|pair| pair[1].end);
    let line = if is_before_code { blank } else { head.iter().rfind(|it| it.kind == Kind::Newline).map(|it| it.end) };
    let at = line.unwrap_or(if bytes.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 });
    let newline = if bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    let text = format!("#include <clport.h>{}", newline.repeat(1 + usize::from(is_before_code)));
    bytes.splice(at..at, text.bytes());
}
