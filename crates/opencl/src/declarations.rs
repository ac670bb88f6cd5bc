//! Gives the chosen variables their new type, and splits a declaration whose variables part ways.
//!
//! ```text
//! static float *h, *d[2], *e;     =>     static float *h; static cl_mem d[2], e;
//! ```

use crate::program::Program;
use crate::rewriter::Change;
use clport_tree::decode;
use clport_tree::outline::{Place, PlaceKind, Text};
use std::collections::{BTreeMap, BTreeSet};

const QUALIFIERS: [&str; 5] = ["const", "volatile", "__restrict__", "__restrict", "restrict"];
const STORAGE: [&str; 6] = ["static", "extern", "inline", "thread_local", "mutable", "register"];

/// A declarator, by the positions of its file's tokens.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Declarator {
    file: usize,
    /// Where the declaration starts, where its type does, and what comes after that type.
    start: usize,
    type_start: usize,
    type_end: usize,
    star: Option<usize>,
    /// What comes after the star and its qualifiers.
    star_end: usize,
    /// What comes after the declarator and its initialiser.
    end: usize,
    is_alone: bool,
}

struct Tokens<'a>(&'a Program<'a>, usize);

impl Tokens<'_> {
    fn word(&self, at: usize) -> String {
        let file = &self.0.files[self.1];
        file.tokens.get(at).map_or(String::new(), |it| decode(&file.bytes[it.range()]))
    }

    fn is_qualifier(&self, at: usize) -> bool {
        QUALIFIERS.contains(&self.word(at).as_str())
    }

    /// Skips the qualifiers of a star. Any other word before the name is a macro for one.
    fn after_star(&self, star: usize, place: &Place) -> usize {
        let is_word = |at: &usize| self.word(*at).starts_with(|it: char| it.is_alphabetic() || it == '_');
        let words = star + 1..star + 1 + (star + 1..).take_while(is_word).count();
        let name = match place.kind {
            PlaceKind::Result => None,
            _ if place.name.is_empty() && [",", ")"].contains(&self.word(words.end).as_str()) => Some(words.end),
            _ => words.clone().find(|at| self.word(*at) == place.name),
        };
        name.or_else(|| words.clone().find(|at| !self.is_qualifier(*at))).unwrap_or(words.end)
    }

    fn bytes(&self, first: usize, end: usize) -> Text {
        let tokens = &self.0.files[self.1].tokens;
        Text { file: self.1, start: tokens[first].start, end: tokens[end - 1].end }
    }

    fn text(&self, first: usize, end: usize) -> String {
        if first < end { self.0.text(self.bytes(first, end)) } else { String::new() }
    }
}

fn declarator(program: &Program, place: &Place) -> Option<Declarator> {
    let spelling = place.spelling.as_ref()?;
    let (whole, base) = (spelling.whole?, spelling.base?);
    let tokens = Tokens(program, whole.file);
    let at = |offset: usize| program.files[whole.file].tokens.partition_point(|it| it.start < offset);
    let (start, mut type_start, mut type_end) = (at(whole.start), at(base.start), at(base.end));
    while type_start > start && tokens.is_qualifier(type_start - 1) {
        type_start -= 1;
    }
    while tokens.is_qualifier(type_end) {
        type_end += 1;
    }
    let is_odd = |at: usize| STORAGE.contains(&tokens.word(at).as_str()) || tokens.word(at) == "{";
    let is_alone = matches!(place.kind, PlaceKind::Parameter | PlaceKind::KernelParameter | PlaceKind::Result);
    let star = spelling.star.map(|it| at(it.start));
    let star_end = star.map_or(type_end, |star| tokens.after_star(star, place));
    let has_stray_qualifier = (start..type_start).any(|at| tokens.is_qualifier(at));
    (base.file == whole.file && start <= type_start && !has_stray_qualifier && !(type_start..type_end).any(is_odd))
        .then(|| Declarator {
            file: whole.file,
            start,
            type_start,
            type_end,
            star,
            star_end,
            end: at(whole.end),
            is_alone,
        })
}

/// What a pointer points to, in the words of its declaration.
pub fn element(program: &Program, place: &Place) -> Option<String> {
    let it = declarator(program, place).filter(|it| it.star.is_some())?;
    Some(Tokens(program, it.file).text(it.type_start, it.type_end)).filter(|text| !text.contains("auto"))
}

/// Gives the changes, and the variables for which there can be none.
pub fn rewrite(program: &Program, chosen: &BTreeSet<usize>, moved: &BTreeSet<usize>) -> (Vec<Change>, Vec<usize>) {
    let (mut all, mut unspelled) = (BTreeMap::new(), Vec::new());
    for &variable in chosen {
        for place in &program.variables[variable].places {
            match declarator(program, place) {
                Some(it) => _ = all.insert(it, variable),
                None => unspelled.push(variable),
            }
        }
    }
    let type_of = |variable: &usize| if moved.contains(variable) { "opencl_place" } else { "cl_mem" };
    let ends: BTreeSet<_> = all.iter().map(|(it, variable)| (it.file, it.end, type_of(variable))).collect();
    let stars: BTreeSet<_> = all.keys().filter_map(|it| Some((it.file, it.star?))).collect();
    let mut changes = Vec::new();
    for (it, &variable) in &all {
        let ty = type_of(&variable);
        let follows_same = it.star.is_some_and(|star| ends.contains(&(it.file, star - 1, ty)));
        match edits(&Tokens(program, it.file), it, ty, follows_same, stars.contains(&(it.file, it.end + 1))) {
            Some(own) if own.iter().all(|(text, _)| program.is_editable(*text)) => {
                changes.extend(own.into_iter().map(|(text, new)| Change { text, new, variables: vec![variable] }))
            }
            _ => unspelled.push(variable),
        }
    }
    (changes, unspelled)
}

fn edits(
    tokens: &Tokens,
    it: &Declarator,
    ty: &str,
    follows_same: bool,
    precedes_buffer: bool,
) -> Option<Vec<(Text, String)>> {
    let has_next = !it.is_alone && tokens.word(it.end) == ",";
    let Some(star) = it.star else {
        // A typedef or `auto` is the whole type, which all the declarators share.
        let is_first = (it.type_end..it.end)
            .take_while(|at| tokens.word(*at) != "=")
            .all(|at| it.is_alone || tokens.word(at) != ",");
        let constant = if (it.type_start..it.type_end).any(|at| tokens.word(at) == "const") { "const " } else { "" };
        return (is_first && !has_next)
            .then(|| vec![(tokens.bytes(it.type_start, it.type_end), format!("{constant}{ty}"))]);
    };
    let after = it.star_end;
    let constant = if (star..after).any(|at| tokens.word(at) == "const") { "const " } else { "" };
    let rest = tokens.bytes(after, after + 1);
    let space = if matches!(tokens.word(after).as_str(), "," | ")") { "" } else { " " };
    let up_to_name = |first: usize| Text { end: rest.start, ..tokens.bytes(first, after) };
    let line = &tokens.0.files[it.file].bytes[..tokens.bytes(it.start, it.start + 1).start];
    let margin = decode(line.rsplit(|byte| *byte == b'\n').next().unwrap_or_default());
    let gap = if margin.trim().is_empty() { format!("\n{margin}") } else { " ".into() };
    let storage = tokens.text(it.start, it.type_start);
    let storage = if storage.is_empty() { storage } else { storage + " " };
    // A comment after the comma stays where it is.
    let restart = |comma: usize, head: String| {
        let between = Text {
            start: tokens.bytes(comma, comma + 1).end,
            end: tokens.bytes(comma + 1, comma + 2).start,
            file: it.file,
        };
        let kept = tokens.0.text(between);
        (
            Text { start: between.start - 1, ..between },
            format!(";{}{head}", if kept.trim().is_empty() { &gap } else { &kept }),
        )
    };
    let mut all = Vec::new();
    if star == it.type_end {
        all.push((up_to_name(it.type_start), format!("{constant}{ty}{space}")));
    } else if it.is_alone || tokens.word(star - 1) != "," || !constant.is_empty() {
        return None;
    } else {
        all.extend((!follows_same).then(|| restart(star - 1, format!("{storage}{ty} "))));
        all.push((up_to_name(star), String::new()));
    }
    if has_next && !precedes_buffer {
        all.push(restart(it.end, tokens.text(it.start, it.type_end) + " "));
    }
    (!has_next || constant.is_empty()).then_some(all)
}
