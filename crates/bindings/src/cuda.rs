//! The source as NVIDIA's compilers get it, and the names that nvcc gives to its kernels and variables.

use crate::interface::Symbol;
use clport_tree::{Program, Source, Storage, encode, lex, to_path};
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

pub struct Edited {
    /// Whether the text needs `references.cuh` before it.
    pub has_references: bool,
    /// The user's files. Each names the others by their whole paths, and has `__constant__` before each reference.
    pub files: HashMap<PathBuf, Vec<u8>>,
}

pub fn edited(program: &Program, source: &Source) -> Edited {
    let mut edits: HashMap<&str, BTreeSet<_>> = HashMap::new();
    let references = program.globals.iter().filter(|it| it.storage == Storage::Texture);
    for token in references.clone().filter_map(|it| Some(source.token(it.span?.0))) {
        let edit = (token.start, token.start, b"__constant__ ".to_vec());
        edits.entry(&source.files[token.file].path).or_default().insert(edit);
    }
    for file in &source.files {
        let paths = file.includes.iter().map(|it| (it.start, it.end, encode(&format!("\"{}\"", it.path))));
        edits.entry(&file.path).or_default().extend(paths);
    }
    let files = source.files.iter().map(|file| {
        let mut bytes = file.bytes.clone();
        for (start, end, text) in edits[file.path.as_str()].iter().rev() {
            bytes.splice(start..end, text.iter().copied());
        }
        (to_path(&file.path), bytes)
    });
    Edited { has_references: references.count() > 0, files: files.collect() }
}

/// The kernels and variables that PTX defines.
pub(crate) fn names_in(ptx: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(ptx);
    let heads = text.lines().filter(|it| it.starts_with('.')).filter_map(|it| it.split(['(', '[', '=', ';']).next());
    let heads = heads.filter(|it| it.split_whitespace().any(|word| matches!(word, ".entry" | ".global" | ".const")));
    heads.filter_map(|it| it.split_whitespace().last()).map(String::from).collect()
}

/// nvcc mangles as Clang does, except for what has no linkage. That is the one unclaimed name which holds its word.
pub(crate) fn name_among(symbol: &Symbol, all: &[Symbol], names: &[String]) -> String {
    if names.contains(&symbol.in_module) {
        return symbol.in_module.clone();
    }
    let counted = format!("{}{}", symbol.word.len(), symbol.word);
    let holds_word = |name: &&String| {
        let ends_a_number = |at: usize| name[..at].ends_with(|it: char| it.is_ascii_digit());
        **name == symbol.word
            || name.starts_with("_Z")
                && name.match_indices(&counted).any(|(at, _)| !ends_a_number(at) || name.contains("GLOBAL__N"))
    };
    let is_free = |name: &&String| lex::is_word(name) && all.iter().all(|it| it.in_module != **name);
    let is_alone = all.iter().filter(|it| it.word == symbol.word && !names.contains(&it.in_module)).count() == 1;
    match Vec::from_iter(names.iter().filter(holds_word).filter(is_free))[..] {
        [only] if is_alone => only.clone(),
        _ => String::new(),
    }
}

/// The kernels and variables that the PTX seems to lack. It is of no use without them.
pub fn missing_from(ptx: &[u8], interface: &crate::Interface) -> Vec<String> {
    let rows = interface.symbol_table(ptx).into_iter().filter(|it| it[2].is_empty());
    rows.map(|it| it[0][2..].to_owned()).collect()
}
