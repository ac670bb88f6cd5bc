//! Finds the macros whose values are baked into the OpenCL program, so that the port can refuse other values.
//!
//! A macro is free only if it is a number and each use in device code still names it. That is not enough where the
//! translation has worked out numbers or instantiated templates: those may rest on any constant.

use super::readings::{Origin, Readings};
use super::trivia::Context;
use clport_tree::{Source, Span, lex};
use std::collections::{BTreeMap, BTreeSet};

/// What the printing has shown.
#[derive(Default)]
pub struct Evidence {
    /// The macros that stood in device code, and whose names did not survive there.
    pub expanded: BTreeSet<String>,
    /// The conditionals that were kept, by reading and first directive.
    pub conditionals: BTreeSet<(usize, usize)>,
    pub has_folded: bool,
}

const DECLARERS: [&str; 6] = ["const", "constexpr", "typedef", "using", "enum", "template"];
const TYPE_WORDS: [&str; 10] =
    ["bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "half"];

/// The macros that made a token, and those that their definitions name.
pub fn behind(source: &Source, readings: &Readings, token: usize) -> BTreeSet<String> {
    let it = &source.tokens[token];
    let text = if it.from_macro { source.files[it.file].text(it.start..it.end) } else { String::new() };
    with_parts(readings, lex::words(&text).map(Into::into).collect())
}

fn with_parts(readings: &Readings, mut waiting: Vec<String>) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if readings.definitions(&name).next().is_some() && all.insert(name.clone()) {
            let bodies = readings.definitions(&name).flat_map(|id| &readings.macros[id].body);
            waiting.extend(bodies.map(|it| it.0.clone()));
        }
    }
    all
}

/// For each token, whether a type or a constant may depend on it.
fn constant_places(source: &Source) -> Vec<bool> {
    let text = |at: usize| source.tokens.get(at).map_or("", |it| it.text.as_str());
    let mut all = vec![false; source.tokens.len()];
    // For each open brace, whether it is in a function that runs.
    let (mut braces, mut angles, mut start) = (Vec::new(), Vec::new(), 0);
    let (mut is_constant, mut is_array, mut brackets) = (false, false, 0);
    for at in 0..all.len() {
        let runs = braces.last() == Some(&true);
        is_constant |= matches!(text(at), "constexpr" | "typedef" | "using" | "enum" | "const");
        is_array |= text(at) == "[" && at >= start + 2 && lex::is_word(text(at - 1)) && lex::is_word(text(at - 2));
        brackets += i32::from(text(at) == "[") - i32::from(text(at) == "]");
        is_array &= brackets > 0 || text(at + 1) == "[";
        all[at] = !runs || is_constant || is_array;
        match text(at) {
            "<" => angles.push(at),
            ">" | ">>" => angles.pop().into_iter().for_each(|open| all[open..at].fill(true)),
            "{" => {
                let head = || (start..at).map(text);
                braces.push(runs || head().any(|it| it == ")") && head().all(|it| it != "constexpr" && it != "struct"))
            }
            "}" => _ = braces.pop(),
            _ => {}
        }
        if matches!(text(at), ";" | "{" | "}") {
            (start, is_constant) = (at + 1, false);
            angles.clear();
        }
    }
    all
}

/// `code` is where the printed declarations stand, and `layouts` where those of types do.
pub fn baked(context: &Context, code: &[Span], layouts: &[Span]) -> BTreeSet<String> {
    let (source, readings, evidence) = (context.source, context.readings, &context.evidence);
    let mut matters = if evidence.has_folded { constant_places(source) } else { vec![false; source.tokens.len()] };
    layouts.iter().for_each(|span| matters[span.range()].fill(true));
    let mut all = named_at(source, readings, &matters);
    all.extend(evidence.expanded.iter().cloned());

    let is_number = |name: &String| {
        let mut words = readings.definitions(name).flat_map(|id| &readings.macros[id].body);
        words.all(|it| !lex::is_word(&it.0) || readings.definitions(&it.0).next().is_some())
    };
    all.extend(context.needed.iter().filter(|name| !is_number(name)).cloned());
    all.extend(tested_at(source, readings, code, &matters, &evidence.conditionals));
    all
}

/// For a file whose device code is printed later, as a part of a linked program.
pub fn all_of(source: &Source, code: &[Span]) -> BTreeSet<String> {
    let (readings, mut matters) = (Readings::new(source), constant_places(source));
    code.iter().for_each(|span| matters[span.range()].fill(true));
    &named_at(source, &readings, &matters) | &tested_at(source, &readings, code, &matters, &BTreeSet::new())
}

fn named_at(source: &Source, readings: &Readings, places: &[bool]) -> BTreeSet<String> {
    let is_new = |at: &usize| places[*at] && (*at == 0 || !places[at - 1] || !source.same_invocation(at - 1, *at));
    (0..places.len()).filter(is_new).flat_map(|at| behind(source, readings, at)).collect()
}

/// The names on which conditionals in device code or around constants depend, apart from the kept ones.
fn tested_at(
    source: &Source,
    readings: &Readings,
    code: &[Span],
    constants: &[bool],
    kept: &BTreeSet<(usize, usize)>,
) -> BTreeSet<String> {
    let mut all = Vec::new();
    for (file, reading) in readings.files.iter().enumerate() {
        for (at, first) in reading.directives.iter().enumerate() {
            if first.group.first() != Some(&at) || first.is_skipped || kept.contains(&(file, at)) {
                continue;
            }
            let members = || first.group.iter().map(|&member| &reading.directives[member]);
            let end = members().next_back().map_or(0, |it| it.position);
            let touches = |span: &Span| first.position <= span.1 as usize && (span.0 as usize) < end;
            let declares = |at: usize| constants[at] && DECLARERS.contains(&source.tokens[at].text.as_str());
            if code.iter().any(touches) || (first.position..end).any(declares) {
                all.extend(members().flat_map(|it| &it.words[1..]).filter(|it| lex::is_word(it)).cloned());
            }
        }
    }
    with_parts(readings, all.clone()).into_iter().chain(all).collect()
}

/// The names that the user's files define or undefine.
pub fn redefined(source: &Source) -> BTreeSet<String> {
    let directives = Readings::new(source).files.into_iter().flat_map(|it| it.directives);
    directives
        .filter(|it| !it.is_skipped && matches!(it.word(0), "define" | "undef"))
        .map(|it| it.word(1).into())
        .collect()
}

/// The macros that can be checked at the end of a host file, each with its value there or with none.
pub fn settings(source: &Source) -> BTreeMap<String, Option<String>> {
    let readings = Readings::new(source);
    let is_foreign = |word: &String| {
        word.starts_with('_') && readings.definitions(word).all(|id| readings.macros[id].origin == Origin::System)
    };
    let (mut tested, mut unsteady) = (BTreeSet::new(), BTreeSet::new());
    for reading in &readings.files {
        // For each open conditional, whether another compiler may take another arm.
        let mut open = Vec::new();
        for it in &reading.directives {
            let words = |at: &usize| reading.directives[*at].words.iter().skip(1).filter(|it| lex::is_word(it));
            match it.word(0) {
                "if" | "ifdef" | "ifndef" => {
                    open.push(it.group.iter().flat_map(words).any(is_foreign));
                    tested.extend(it.group.iter().flat_map(words));
                }
                "endif" => _ = open.pop(),
                "define" if open.contains(&true) => _ = unsteady.insert(it.word(1)),
                _ => {}
            }
        }
    }
    let defined = readings.macros.iter().map(|it| &it.name);
    let setting = |name: &String| {
        let is_special =
            name.starts_with('_') || matches!(name.as_str(), "defined" | "true" | "false" | "and" | "or" | "not");
        let Some(id) = readings.meaning(name, usize::MAX).filter(|_| !is_special) else {
            let is_own = !is_special && readings.definitions(name).next().is_none();
            return (is_own && !unsteady.contains(name.as_str())).then(|| (name.clone(), None));
        };
        let it = &readings.macros[id];
        let words = || it.body.iter().map(|part| part.0.as_str());
        let is_value = |word: &str| {
            !lex::is_word(word) || TYPE_WORDS.contains(&word) || readings.definitions(word).next().is_some()
        };
        let is_setting = match it.origin {
            Origin::System => false,
            Origin::CommandLine => true,
            Origin::User(..) => !it.body.is_empty() && (tested.contains(name) || words().all(is_value)),
        };
        let depth =
            |depth: i32, word| Some(depth + i32::from(word == "(") - i32::from(word == ")")).filter(|it| *it >= 0);
        let is_plain = it.parameters.is_none()
            && words().try_fold(0, depth) == Some(0)
            && words().all(|word| !word.starts_with('_') && !matches!(word, "<<<" | ">>>" | "##" | ";" | "{"));
        let spaced =
            it.body.iter().map(|(word, is_spaced, _)| if *is_spaced { format!(" {word}") } else { word.clone() });
        let value = spaced.collect::<String>().trim().to_string();
        (is_setting && is_plain && !unsteady.contains(name.as_str())).then(|| (name.clone(), Some(value)))
    };
    defined.chain(tested.iter().copied()).filter_map(setting).collect()
}
