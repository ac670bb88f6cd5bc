//! Takes device code out of the host's text. A kernel leaves behind a function that launches it:
//!
//! ```text
//! __global__ void scale(float *v, int n) { … }     =>     __global__ void scale(float *v, int n)
//!                                                         { clport::launch(scale, v, n); }
//! ```
//!
//! A device function or variable goes, unless host code still names it.

use crate::edits::TokenEdit;
use crate::{Purpose, View};
use clport_tree::host::{DeviceFunction, DeviceVariable, FunctionKind, Kernel};
use clport_tree::{Span, Token, lex};
use std::collections::HashSet;

/// The identifiers that are left in host code, starting from those given.
pub fn kept_names(views: &[View], mut kept: HashSet<String>) -> HashSet<String> {
    let mut count = usize::MAX;
    while std::mem::replace(&mut count, kept.len()) != count {
        for view in views {
            let mut is_left = vec![true; view.source.tokens.len()];
            let lambdas = view.host.lambdas.iter().filter(|it| it.callable.is_none()).map(|it| it.span);
            for span in edits(view, &kept, Purpose::Compile).into_iter().map(|it| it.span).chain(lambdas) {
                is_left[span.range()].fill(false);
            }
            let left = view
                .source
                .tokens
                .iter()
                .zip(is_left)
                .filter(|(token, is_left)| *is_left && !kept.contains(&token.text));
            let left: Vec<String> = left.map(|(token, _)| token.text.clone()).collect();
            kept.extend(left);
        }
    }
    kept
}

pub fn edits(view: &View, kept: &HashSet<String>, purpose: Purpose) -> Vec<TokenEdit> {
    let mut all: Vec<TokenEdit> = view.host.kernels.iter().flat_map(|kernel| stub(view, kernel, purpose)).collect();
    all.extend(view.host.functions.iter().filter_map(|it| function(view, it, kept)));
    let starts = view.host.own_references.chunk_by(|a, b| a == b).map(|group| group[0]);
    all.extend(starts.map(|span| made_static(view, span.0)));
    // One declaration may declare several variables, and a type with them.
    for group in view.host.variables.chunk_by(|a, b| a.span == b.span) {
        let words = || view.source.tokens[group[0].span.range()].iter().map(|it| it.text.as_str());
        let defines_type = words().take_while(|it| *it != "=").any(|it| it == "{");
        if !defines_type && group.iter().all(|it| !kept.contains(&it.name)) {
            all.push(TokenEdit { span: group[0].span, text: String::new() });
        } else if !defines_type && is_files_own(view, group) {
            all.push(made_static(view, group[0].span.0));
        }
    }
    all
}

/// The first token of a declaration after the attributes that open it.
fn first_specifier(view: &View, mut at: u32) -> u32 {
    let mut depth = 0;
    while depth > 0 || matches!(&*view.source.token(at).text, "__attribute__" | "(") {
        let word = &view.source.token(at).text;
        depth += i32::from(word == "(") - i32::from(word == ")");
        at += 1;
    }
    at
}

fn made_static(view: &View, start: u32) -> TokenEdit {
    let at = first_specifier(view, start);
    TokenEdit { span: Span(at, at), text: format!("static {}", view.source.token(at).text) }
}

/// Whether nvcc would keep a declaration's variables apart from their namesakes in other files, and C++ would not.
fn is_files_own(view: &View, group: &[DeviceVariable]) -> bool {
    let span = group[0].span;
    let first = view.source.token(first_specifier(view, span.0));
    let is_special = |it: &Token| matches!(&*it.text, "static" | "extern" | "inline" | "template" | "alignas");
    let is_alone = |it: &DeviceVariable| view.host.variables.iter().filter(|other| other.name == it.name).count() == 1;
    !view.is_relocatable
        && !first.from_macro
        && lex::is_word(&first.text)
        && !view.source.tokens[span.range()].iter().any(is_special)
        && group.iter().all(is_alone)
}

fn function(view: &View, function: &DeviceFunction, kept: &HashSet<String>) -> Option<TokenEdit> {
    let is_named = function.name.is_empty() || kept.contains(&function.name);
    let body = |text: &str| function.body.map(|span| TokenEdit { span, text: text.into() });
    let is_constructor = function.body.is_some_and(|span| view.source.token(span.0).text == ":");
    let is_defined = || {
        let is_internal = view.source.tokens[function.span.range()]
            .iter()
            .any(|it| matches!(&*it.text, "static" | "inline" | "template"));
        is_internal
            || !view.is_relocatable
            || view.host.functions.iter().any(|it| it.name == function.name && it.body.is_some())
    };
    match function.kind {
        FunctionKind::Free | FunctionKind::FreeEvaluated if !is_named => {
            Some(TokenEdit { span: function.span, text: String::new() })
        }
        // Host code holds only its address, which means nothing, and the file that defines it may drop it.
        FunctionKind::Free if !function.name.is_empty() && !is_defined() => {
            Some(TokenEdit { span: Span(function.span.1, function.span.1), text: " __attribute__((weak));".into() })
        }
        FunctionKind::Outside => Some(TokenEdit { span: function.span, text: String::new() }),
        FunctionKind::Evaluated | FunctionKind::FreeEvaluated => None,
        FunctionKind::Member => body(";"),
        FunctionKind::Free if function.name.is_empty() => body(";"),
        FunctionKind::Destructor => body("{}"),
        FunctionKind::Free | FunctionKind::Linked => body(if is_constructor { ";" } else { "{ ::abort(); }" }),
    }
}

fn stub(view: &View, kernel: &Kernel, purpose: Purpose) -> Vec<TokenEdit> {
    let (mut all, mut call) = (Vec::new(), format!("clport::launch({}", spelled_name(view, kernel)));
    for (at, parameter) in kernel.parameters.iter().enumerate() {
        let mut name = parameter.name.clone();
        if let Some(token) = parameter.token.filter(|_| name.is_empty()) {
            name = format!("unused{at}");
            all.push(TokenEdit { span: Span(token, token), text: format!(" {name}{}", view.source.token(token).text) });
        }
        if parameter.is_reference(view.source) {
            name = format!("clport::reference<decltype({name})>({name})");
        }
        if parameter.token.is_some_and(|token| view.has_offset(token)) {
            name = format!("{name}.buffer, {name}.offset");
        }
        call += &format!(", {name}{}", if parameter.is_pack { "..." } else { "" });
    }
    let (open, close) = (view.source.token(kernel.body.0), view.source.token(kernel.body.1));
    let bytes = &view.source.files[open.file].bytes;
    let is_tall = purpose == Purpose::Port
        && !open.from_macro
        && bytes.get(open.start..close.end).is_some_and(|it| it.contains(&b'\n'));
    let text = if is_tall {
        let line = bytes[..close.start].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let margin: String =
            line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).map(|&byte| char::from(byte)).collect();
        format!("{{\n{margin}    {call});\n{margin}}}")
    } else {
        format!("{{ {call}); }}")
    };
    all.push(TokenEdit { span: kernel.body, text });
    all
}

/// A name that a macro makes stays that macro, since the next compilation may expand it otherwise.
fn spelled_name(view: &View, kernel: &Kernel) -> String {
    let (source, open) = (view.source, kernel.body.0 as usize);
    let (name, arguments) = kernel.name.split_at(kernel.name.find('<').unwrap_or(kernel.name.len()));
    let head = (0..open).rev().take_while(|at| !matches!(source.tokens[*at].text.as_str(), ";" | "}"));
    let is_it = |at: &usize| source.tokens[*at].text == name && source.tokens[at + 1].text == "(";
    let found = head.filter(is_it).find(|at| source.tokens[*at].from_macro && source.invocation(*at).len() == 1);
    let spelled = found.map(|at| &source.tokens[at]).map(|it| source.files[it.file].text(it.start..it.end));
    spelled.filter(|it| !it.contains('\n')).map_or(kernel.name.clone(), |it| it + arguments)
}
