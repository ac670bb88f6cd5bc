//! Lowers the kernels that can be lowered, when others cannot. Each is tried alone to learn which is which.

use clport_diagnostics::{Diagnostic, Location};
use clport_lower::Lowered;
use clport_tree::{FunctionId, HostName, Program, Role, Source, Span, lex, to_path};
use std::collections::HashSet;

/// A kernel as the exporter gave it.
pub struct Original {
    pub host: Option<HostName>,
    pub span: Option<Span>,
    pub body: Option<Span>,
    /// Where it stands, and the functions that it calls.
    pub reach: Vec<Span>,
    pub problems: Vec<Diagnostic>,
}

pub struct Outcome {
    pub lowered: Option<Lowered>,
    pub originals: Vec<Original>,
    pub problems: Vec<Diagnostic>,
}

pub fn lines(source: &Source, span: Span) -> std::ops::RangeInclusive<u32> {
    source.locate(Span(span.0, span.0)).line..=source.locate(Span(span.1, span.1)).line
}

pub fn holds(source: &Source, span: Span, place: &Location) -> bool {
    to_path(&source.files[source.token(span.0).file].path) == place.file && lines(source, span).contains(&place.line)
}

fn only(program: &Program, kernels: &[FunctionId]) -> Program {
    let mut program = program.clone();
    program.kernels().into_iter().filter(|id| !kernels.contains(id)).for_each(|id| program[id].role = Role::Plain);
    program
}

/// `flaws` are the places of the parser's errors. Clang drops what it cannot read, so nothing near one is trusted.
pub fn lower(program: Program, source: &Source, flaws: &[Location], keep_going: bool) -> Outcome {
    let kernels = program.kernels();
    let original = |id: &FunctionId| Original {
        host: program[*id].host.clone(),
        span: program[*id].span,
        body: program[*id].body.span,
        reach: program.callees_first(&[*id]).iter().filter_map(|it| program[*it].span).collect(),
        problems: Vec::new(),
    };
    let mut originals: Vec<Original> = kernels.iter().map(original).collect();
    let spare = keep_going.then(|| program.clone());
    let whole = if flaws.is_empty() { clport_lower::lower(program, source) } else { Err(Vec::new()) };
    let (mut problems, program) = match (whole, spare) {
        (Ok(lowered), _) => return Outcome { lowered: Some(lowered), originals, problems: Vec::new() },
        (Err(problems), None) => return Outcome { lowered: None, originals, problems },
        (Err(problems), Some(program)) => (problems, program),
    };
    let is_flawed = |span: &Span| flaws.iter().any(|place| holds(source, *span, place));
    let has_flawed_type = program.records.iter().flat_map(|it| &it.span).any(is_flawed);
    let broken = broken_names(flaws);
    let names_broken = |span: &Span| source.tokens[span.range()].iter().any(|it| broken.contains(it.text.as_str()));
    let mut sound = Vec::new();
    for (id, kernel) in kernels.iter().zip(&mut originals) {
        let alone = only(&program, &[*id]);
        if has_flawed_type || kernel.reach.iter().any(|span| is_flawed(span) || names_broken(span)) {
            kernel.problems = clport_lower::obstacles(&alone, source);
        } else if let Err(own) = clport_lower::lower(alone, source) {
            kernel.problems = own;
        } else {
            sound.push(*id);
        }
        problems.extend(kernel.problems.iter().cloned());
    }
    let lowered = (!has_flawed_type).then(|| clport_lower::lower(only(&program, &sound), source));
    let lowered = lowered.and_then(|it| it.map_err(|more| problems.extend(more)).ok());
    Outcome { lowered, originals, problems }
}

/// What flawed lines at file scope declare. Those are the lines that start at the margin.
fn broken_names(flaws: &[Location]) -> HashSet<&str> {
    let mut all = HashSet::new();
    for line in flaws.iter().map(|it| it.text.as_str()).filter(|it| !it.starts_with([' ', '\t', '#'])) {
        let tokens = lex::lex(line.as_bytes()).into_iter().filter(lex::Lexeme::is_token);
        let words: Vec<&str> = tokens.filter_map(|it| line.get(it.range())).take_while(|it| *it != "{").collect();
        let end = words.iter().position(|it| matches!(*it, "(" | "=")).map_or(words.len(), |at| at + 1);
        let start = words[..end].iter().rposition(|it| *it == ">").unwrap_or(0);
        let is_name = |pair: &&[&str]| lex::is_word(pair[0]) && matches!(pair[1], ";" | "=" | "[" | "," | "(");
        all.extend(words[start..end].windows(2).filter(is_name).map(|pair| pair[0]));
    }
    all
}
