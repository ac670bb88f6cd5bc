//! Reads preprocessed C into the tree.

mod declarations;
mod expressions;
mod library;

use crate::ir::{Form, Place, Program, Stmt, Type, VarId};
use crate::listing::Listing;
use crate::{Language, marks::Written};
use clport_diagnostics::{Code, Diagnostic};
use clport_tree::lex::{self, Lexeme};
use lang_c::ast::{BlockItem, Expression, ExternalDeclaration, ForInitializer, Label, Statement};
use lang_c::driver::{Config, parse_preprocessed};
use lang_c::span::Node;
use std::collections::HashMap;

/// How often something that the parser does not know may be left out.
const MOST_RETRIES: usize = 200;
const MOST_NESTED_STEPS: usize = 10;

#[derive(Clone)]
enum Meaning {
    Variable(VarId),
    Function(usize),
    Type(Type),
}

struct Reader {
    program: Program,
    /// A tag is kept under its name after a space.
    scopes: Vec<HashMap<String, Meaning>>,
}

fn place<T>(node: &Node<T>) -> Place {
    Place(node.span.start, node.span.end)
}

/// The parser also tries each `++` as two signs, so on bad input its time doubles with every one that is nested.
fn too_many_steps(text: &str) -> Option<Place> {
    // For each open bracket, how many wait for their operand.
    let mut waiting = vec![0];
    for token in lex::lex(text.as_bytes()).into_iter().filter(Lexeme::is_token) {
        match &text.as_bytes()[token.range()] {
            b"(" | b"[" | b"{" => waiting.push(0),
            b")" | b"]" | b"}" if waiting.len() > 1 => _ = waiting.pop(),
            b"++" | b"--" => *waiting.last_mut()? += 1,
            b"+" | b"-" | b"*" | b"&" | b"~" | b"!" | b"sizeof" | b"__extension__" => {}
            _ => *waiting.last_mut()? = 0,
        }
        if waiting.iter().sum::<usize>() > MOST_NESTED_STEPS {
            return Some(Place(token.start, token.end));
        }
    }
    None
}

pub fn read(listing: Listing) -> Result<(Program, Vec<Written>), Vec<Diagnostic>> {
    let (mut text, mut kept) = without_system_functions(&listing);
    let mut retries = 0;
    // Each of these stands for a type that kernels lack, and so does the word that the parser knows.
    for token in lex::lex(listing.text.as_bytes()) {
        if matches!(&text[token.range()], "__int128" | "__auto_type" | "__int128_t" | "__uint128_t" | "__float128") {
            text.replace_range(token.range(), &format!("{:1$}", "_Complex", token.range().len()));
        }
    }
    if let Some(at) = too_many_steps(&text) {
        return Err(vec![listing.problem(Code::InvalidSource, "too many `++` and `--` precede one operand", at)]);
    }
    let unit = loop {
        let error = match parse_preprocessed(&Config::with_gcc(), text.clone()) {
            Ok(parsed) => break parsed.unit,
            Err(error) => error,
        };
        let at = error.offset.min(text.len().saturating_sub(1));
        let in_header = kept.iter().position(|it| (it.0..it.1).contains(&at)).map(|it| (kept.remove(it), ""));
        let mend = in_header.or_else(|| mended(&text, at)).filter(|_| retries < MOST_RETRIES);
        let Some((Place(start, end), new)) = mend else {
            return Err(vec![listing.problem(
                Code::InvalidSource,
                "clport cannot read this as C11",
                Place(at, at + 1),
            )]);
        };
        text.replace_range(start..end, &format!("{new:0$}", end - start));
        retries += 1;
    };
    let marks = marks_in(&listing)?;
    let mut reader = Reader { program: Program::new(Language::C, listing), scopes: vec![HashMap::new()] };
    reader.define("__builtin_va_list", Meaning::Type(Type::Other("a list of arguments".into())));
    for item in &unit.0 {
        match &item.node {
            ExternalDeclaration::Declaration(it) => drop(reader.declaration(it)),
            ExternalDeclaration::FunctionDefinition(it) => reader.function(&it.node),
            ExternalDeclaration::StaticAssert(_) => {}
        }
    }
    Ok((reader.program, marks))
}

/// Only the types of system headers matter, and their functions use more extensions than the parser knows. Gives the text
/// with those blanked, and the places of what it has kept of them.
fn without_system_functions(listing: &Listing) -> (String, Vec<Place>) {
    let (mut text, mut kept) = (listing.text.clone(), Vec::new());
    let is_wanted = |it: &Lexeme| it.is_token() && it.directive.is_none() && listing.line_at(it.start).is_system;
    let (mut start, mut depth, mut last, mut is_body, mut is_type) = (None, 0, "", false, false);
    for token in lex::lex(listing.text.as_bytes()).into_iter().filter(is_wanted) {
        let word = &listing.text[token.range()];
        let from = *start.get_or_insert(token.start);
        is_body |= word == "{" && depth == 0 && last == ")" && !is_type;
        is_type |= !is_body && matches!(word, "typedef" | "{");
        depth += i32::from(word == "{") - i32::from(word == "}");
        if depth == 0 && (word == ";" || is_body) {
            if is_type {
                kept.push(Place(from, token.end));
            } else {
                text.replace_range(from..token.end, &" ".repeat(token.end - from));
            }
            (start, is_body, is_type) = (None, false, false);
        }
        last = word;
    }
    (text, kept)
}

/// What to put in place of the user's text, where the parser has stopped. A member's alignment becomes a word that keeps
/// its struct off the device, and a function without marks loses its body.
fn mended(text: &str, at: usize) -> Option<(Place, &'static str)> {
    let tokens =
        Vec::from_iter(lex::lex(text.as_bytes()).into_iter().filter(|it| it.is_token() && it.directive.is_none()));
    let word = |it: usize| &text[tokens[it].range()];
    let closing = |from: usize, [open, close]: [&str; 2]| {
        let mut depth = 0;
        (from..tokens.len()).find(|it| {
            depth += i32::from(word(*it) == open) - i32::from(word(*it) == close);
            depth == 0
        })
    };
    let here = tokens.iter().position(|it| it.end > at)?;
    if word(here) == "_Alignas" {
        return Some((Place(tokens[here].start, tokens[closing(here + 1, ["(", ")"])?].end), "volatile"));
    }
    let mut open = 0;
    loop {
        open = (open + 1..=here).find(|it| word(*it) == "{")?;
        let close = closing(open, ["{", "}"])?;
        if close >= here {
            let body = Place(tokens[open].start, tokens[close].end);
            return (word(open - 1) == ")" && !text[body.0..body.1].contains("#pragma clport")).then_some((body, ";"));
        }
        open = close;
    }
}

fn marks_in(listing: &Listing) -> Result<Vec<Written>, Vec<Diagnostic>> {
    let mut marks = Vec::new();
    for line in &listing.lines {
        let text = listing.text[line.start..].lines().next().unwrap_or_default();
        let Some(words) =
            text.trim_start().strip_prefix("#pragma").and_then(|it| it.trim_start().strip_prefix("clport "))
        else {
            continue;
        };
        let at = Place(line.start, line.start + text.len());
        let original = listing.original_directive(line.start).filter(|_| line.file == listing.path);
        let original = original.ok_or_else(|| {
            vec![listing.problem(
                Code::Offload,
                "a mark must be a `#pragma` in the file itself, and not in a header or a macro",
                at,
            )]
        })?;
        marks.push(Written { words: words.into(), at, original });
    }
    Ok(marks)
}

impl Reader {
    fn define(&mut self, name: &str, meaning: Meaning) {
        self.scopes.last_mut().into_iter().for_each(|scope| drop(scope.insert(name.into(), meaning.clone())));
    }

    fn find(&self, name: &str) -> Option<Meaning> {
        self.scopes.iter().rev().find_map(|it| it.get(name)).cloned()
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(HashMap::new());
        let result = read(self);
        self.scopes.pop();
        result
    }

    /// An expression as a statement, or nothing.
    fn effect(&mut self, expression: Option<&Node<Expression>>, at: Place) -> Stmt {
        match expression {
            Some(it) => Stmt::new(Form::Expr, Some(self.expression(it)), Vec::new(), at),
            None => Stmt::sequence(Vec::new(), at),
        }
    }

    fn statement(&mut self, node: &Node<Statement>) -> Stmt {
        let at = place(node);
        let nothing = || Stmt::sequence(Vec::new(), at);
        let (form, value, parts) = match &node.node {
            Statement::Expression(it) => return self.effect(it.as_deref(), at),
            Statement::Compound(items) => {
                let read = |reader: &mut Self, item: &Node<BlockItem>| match &item.node {
                    BlockItem::Declaration(it) => reader.declaration(it),
                    BlockItem::Statement(it) => reader.statement(it),
                    BlockItem::StaticAssert(_) => nothing(),
                };
                (Form::Block(true), None, self.scoped(|reader| items.iter().map(|it| read(reader, it)).collect()))
            }
            Statement::If(it) => {
                let condition = self.expression(&it.node.condition);
                let branches = [&it.node.then_statement].into_iter().chain(&it.node.else_statement);
                (Form::If, Some(condition), branches.map(|it| self.statement(it)).collect())
            }
            Statement::While(it) => {
                let condition = self.expression(&it.node.expression);
                (Form::Loop(false), Some(condition), vec![nothing(), self.statement(&it.node.statement), nothing()])
            }
            Statement::DoWhile(it) => {
                let body = self.statement(&it.node.statement);
                (Form::Loop(true), Some(self.expression(&it.node.expression)), vec![nothing(), body, nothing()])
            }
            Statement::For(it) => self.scoped(|reader| {
                let start = match &it.node.initializer.node {
                    ForInitializer::Declaration(it) => reader.declaration(it),
                    ForInitializer::Expression(it) => reader.effect(Some(it), place(it)),
                    _ => nothing(),
                };
                let condition = it.node.condition.as_deref().map(|it| reader.expression(it));
                let step = reader.effect(it.node.step.as_deref(), it.node.step.as_deref().map_or(at, place));
                (Form::Loop(false), condition, vec![start, reader.statement(&it.node.statement), step])
            }),
            Statement::Switch(it) => {
                (Form::Switch, Some(self.expression(&it.node.expression)), vec![self.statement(&it.node.statement)])
            }
            Statement::Labeled(it) => {
                let (form, value) = match &it.node.label.node {
                    Label::Case(value) => (Form::Case, Some(self.expression(value))),
                    Label::Default => (Form::Case, None),
                    _ => (Form::Opaque("a label".into()), None),
                };
                (
                    Form::Block(false),
                    None,
                    vec![Stmt::new(form, value, Vec::new(), at), self.statement(&it.node.statement)],
                )
            }
            Statement::Return(it) => (Form::Return, it.as_deref().map(|it| self.expression(it)), Vec::new()),
            Statement::Break => (Form::Break, None, Vec::new()),
            Statement::Continue => (Form::Continue, None, Vec::new()),
            Statement::Goto(_) => (Form::Opaque("`goto`".into()), None, Vec::new()),
            Statement::Asm(_) => (Form::Opaque("assembly".into()), None, Vec::new()),
        };
        Stmt::new(form, value, parts, at)
    }
}
