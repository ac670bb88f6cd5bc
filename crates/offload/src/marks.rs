//! Finds the statement that each mark stands for.

use crate::ir::{Form, Place, Program, Stmt};
use crate::settings::{Settings, unknown};
use clport_diagnostics::{Code, Diagnostic, Location};
use clport_tree::lex;
use std::ops::RangeInclusive;

/// A mark in the source.
pub struct Written {
    /// What follows `clport`.
    pub words: String,
    pub at: Place,
    pub original: Place,
}

/// A mark from the command line or from `clport.toml`.
#[derive(Clone)]
pub struct ByLines {
    pub lines: RangeInclusive<u32>,
    pub settings: Settings,
    pub origin: Option<Location>,
}

#[derive(Clone)]
pub struct Mark {
    pub function: usize,
    pub stmt: Stmt,
    pub settings: Settings,
    /// The bytes of the original that the call replaces.
    pub original: Place,
}

pub fn parse_lines(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range =
        first.trim().parse().ok().zip(last.trim().parse().ok()).filter(|(first, last)| 0 < *first && first <= last);
    range.map(|(first, last)| first..=last).ok_or_else(|| format!("`{text}` is no range of lines, such as 13-17"))
}

/// Each with its function. The parts of a loop's head are left out.
pub fn statements(program: &Program) -> Vec<(usize, &Stmt)> {
    fn within<'a>(stmt: &'a Stmt, all: &mut Vec<&'a Stmt>) {
        all.push(stmt);
        let parts = if matches!(stmt.form, Form::Loop(_)) { &stmt.parts[1..2] } else { &stmt.parts[..] };
        parts.iter().for_each(|it| within(it, all));
    }
    let each = program.functions.iter().enumerate().flat_map(|(id, function)| {
        let mut all = Vec::new();
        function.body.iter().flat_map(|it| &it.parts).for_each(|it| within(it, &mut all));
        all.into_iter().map(move |it| (id, it))
    });
    each.filter(|it| program.listing.lines_of(it.1.at).is_some()).collect()
}

/// Gives the marks in the order of the source, and what is wrong with the others.
pub fn resolve(program: &Program, written: &[Written], by_lines: &[ByLines]) -> (Vec<Mark>, Vec<Diagnostic>) {
    let (listing, all) = (&program.listing, statements(program));
    let fits = |stmt: &Stmt, settings: &Settings| match stmt.form {
        Form::Loop(_) => true,
        Form::Block(true) | Form::Expr | Form::If => !settings.launches.is_empty(),
        _ => false,
    };
    let (mut marks, mut problems) = (Vec::new(), Vec::new());
    for it in written {
        let words = it.words.trim();
        let (verb, clauses) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        let settings =
            if verb == "offload" { Settings::parse(clauses) } else { Err(unknown("mark", verb, ["offload"])) };
        let tokens = lex::lex(&listing.text.as_bytes()[it.at.1..]);
        let next = tokens.iter().find(|it| it.is_token() && it.directive.is_none()).map(|token| it.at.1 + token.start);
        let mark = settings.and_then(|settings| {
            match all.iter().find(|(_, stmt)| Some(stmt.at.0) == next && fits(stmt, &settings)) {
                Some(&(function, stmt)) => Ok(Mark { function, stmt: stmt.clone(), settings, original: it.original }),
                None => {
                    Err("a mark must stand right before a loop in a function, or with `kernel` before a block".into())
                }
            }
        });
        match mark {
            Ok(mark) => marks.push(mark),
            Err(message) => problems.push(Diagnostic::new(
                Code::Setting,
                message,
                Some(clport_tree::locate(listing.path.clone(), &listing.original, it.original.0..it.original.1)),
            )),
        }
    }
    for ByLines { lines, settings, origin } in by_lines {
        let (count, mut end) = (marks.len() + problems.len(), 0);
        for &(function, stmt) in all.iter().filter(|it| fits(it.1, settings)) {
            let Some((_, last)) = listing.lines_of(stmt.at).filter(|it| lines.contains(&it.0) && stmt.at.0 >= end)
            else {
                continue;
            };
            let is_second = std::mem::replace(&mut end, stmt.at.1) > 0;
            let problem = |message: &str| listing.problem(Code::Setting, message, stmt.at);
            match listing.original_offset(stmt.at.0) {
                _ if is_second && !settings.launches.is_empty() => {
                    problems.push(problem("hand-written kernels stand for one statement: put braces around these"))
                }
                _ if last > *lines.end() && lines.start() != lines.end() => {
                    problems.push(problem(&format!("this goes on to line {last}, past the lines that were named")))
                }
                Some(at) => marks.push(Mark {
                    function,
                    stmt: stmt.clone(),
                    settings: settings.clone(),
                    original: Place(at, at),
                }),
                None => {
                    problems.push(problem("a macro on this line hides where the loop starts: mark it with a `#pragma`"))
                }
            }
        }
        if count == marks.len() + problems.len() {
            let message =
                format!("no loop starts in lines {} to {} of {}", lines.start(), lines.end(), listing.path.display());
            problems.push(Diagnostic::new(Code::Setting, message, origin.clone()));
        }
    }
    marks.sort_by_key(|it| it.stmt.at.0);
    let mut end = 0;
    marks.retain(|it| {
        let is_free = it.stmt.at.0 >= end;
        end = end.max(it.stmt.at.1);
        problems.extend((!is_free).then(|| {
            listing.problem(Code::Setting, "this is marked twice, or lies within another marked block", it.stmt.at)
        }));
        is_free
    });
    (marks, problems)
}
