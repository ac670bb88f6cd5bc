//! Puts `#error` where a port's host file still holds CUDA: in arms that no compilation read, and at what had no
//! translation.

use crate::Draft;
use crate::edits::Edit;
use clport_print::UNTRANSLATED;
use clport_tree::lex::{self, Kind, Lexeme};
use std::collections::BTreeSet;

const DEVICE_WORDS: [&[u8]; 4] = [b"__global__", b"__device__", b"__constant__", b"__shared__"];

pub fn add(drafts: &[&Draft], edits: &mut Vec<Edit>, watched: Option<&BTreeSet<String>>, newline: &str) {
    let bytes = &drafts[0].bytes;
    let marks: BTreeSet<&(u32, String)> = drafts.iter().flat_map(|it| &it.marks).collect();
    if marks.is_empty() && drafts[0].skipped.iter().any(Vec::is_empty) {
        return;
    }
    let lexemes = lex::lex(bytes);
    let lines: Vec<&[Lexeme]> = lexemes.split_inclusive(|it| it.kind == Kind::Newline).collect();
    let mut errors: Vec<(usize, String)> = Vec::new();
    for (number, message) in marks {
        let offset: usize = bytes.split_inclusive(|it| *it == b'\n').take(*number as usize - 1).map(<[u8]>::len).sum();
        let line =
            lines.iter().rfind(|line| line[0].start <= offset).map_or(0..0, |it| it[0].start..it[it.len() - 1].end);
        edits.retain(|it| it.bytes.end <= line.start || line.end <= it.bytes.start);
        let after_mark = if line.start == 0 && bytes.starts_with(b"\xef\xbb\xbf") { 3 } else { line.start };
        errors.push((after_mark, format!("#error \"{}\"", message.replace(['"', '\\', '\n'], "'"))));
    }
    let unread = unread_arms(drafts, &lines, watched).into_iter().map(|at| (at, UNTRANSLATED.to_string()));
    errors.extend(unread.filter(|(at, _)| edits.iter().all(|it| !it.bytes.contains(at))));
    edits.extend(errors.into_iter().map(|(at, text)| Edit { bytes: at..at, text: text + newline }));
}

/// Where the arms start that hold device code, and that a `-D` flag can select.
fn unread_arms(drafts: &[&Draft], lines: &[&[Lexeme]], watched: Option<&BTreeSet<String>>) -> BTreeSet<usize> {
    let bytes = &drafts[0].bytes;
    let launch_matters = drafts.iter().any(|it| it.has_kernel_templates);
    // For each open conditional: where its present arm starts, and whether flags have no say in it.
    let mut open: Vec<(usize, bool)> = Vec::new();
    let mut all = BTreeSet::new();
    for line in lines {
        let words: Vec<&[u8]> = line.iter().filter(|it| it.is_token()).map(|it| &bytes[it.range()]).collect();
        let end = line[line.len() - 1].end;
        let is_settled = words.iter().any(|it| it.starts_with(b"__CUDA") || *it == b"__NVCC__");
        match words[..] {
            [b"#", b"if" | b"ifdef" | b"ifndef", ..] => {
                open.push((end, is_settled || matches!(words[2..], [b"0" | b"1"])))
            }
            [b"#", b"endif", ..] => _ = open.pop(),
            [b"#", keyword, ..] if keyword.starts_with(b"el") => {
                open.last_mut().into_iter().for_each(|it| *it = (end, it.1 || is_settled))
            }
            [b"#", keyword, ..] if keyword != b"define" => {}
            _ => {
                let is_device = |word: &&[u8]| DEVICE_WORDS.contains(word) || launch_matters && *word == b"<<<";
                let has_changed = |word: &&[u8]| watched.is_some_and(|all| all.contains(&clport_tree::decode(word)));
                let is_cuda =
                    words.first() != Some(&&b"#"[..]) && words.iter().any(is_device) || words.iter().any(has_changed);
                let is_unread = |at: usize| drafts.iter().all(|it| it.skips(at));
                let can_be_selected = open.iter().all(|(start, is_settled)| !(*is_settled && is_unread(*start)));
                all.extend(open.last().map(|it| it.0).filter(|at| is_cuda && is_unread(*at) && can_be_selected));
            }
        }
    }
    all
}
