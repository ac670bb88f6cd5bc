//! Puts a comment above each line that stays on the runtime's helpers.

use crate::Summary;
use crate::program::Program;
use clport_host::Edit;
use clport_tree::lex::{self, Kind};
use clport_tree::{decode, to_path};
use std::collections::{BTreeMap, BTreeSet};

pub fn add(program: &Program, summary: &Summary, start: &str, edits: &mut BTreeMap<String, Vec<Edit>>) {
    let stays: BTreeSet<_> = summary.pointers.iter().chain(&summary.runtime).collect();
    for file in program.files.iter().filter(|it| !it.is_foreign) {
        let path = to_path(file.path);
        let own =
            stays.iter().filter_map(|it| Some((it.location.as_ref().filter(|at| at.file == path)?.line, &it.reason)));
        let breaks = lex::lex(file.bytes).into_iter().filter(|it| it.kind == Kind::Newline);
        let line_starts: BTreeSet<usize> = breaks.map(|it| it.end).collect();
        let edits = edits.entry(file.path.into()).or_default();
        for (line, reason) in own {
            let lines = file.bytes.split_inclusive(|it| *it == b'\n');
            let at: usize = lines.take(line as usize - 1).map(<[u8]>::len).sum();
            let mut others = edits.iter().chain(file.drafts.iter().flat_map(|it| it.edits()));
            if line_starts.contains(&at) && !others.any(|it| it.bytes.start < at && at < it.bytes.end) {
                let margin = file.bytes[at..].iter().take_while(|it| matches!(it, b' ' | b'\t')).count();
                let text = format!("{}// {start}{reason}\n", decode(&file.bytes[at..at + margin]));
                edits.push(Edit { bytes: at..at, text });
            }
        }
    }
}
