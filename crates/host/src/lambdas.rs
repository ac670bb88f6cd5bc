//! A lambda that a kernel receives becomes a list of its captures, as `clport/closure.h` describes.

use crate::edits::{TokenEdit, spell};
use clport_diagnostics::{Code, Diagnostic};
use clport_tree::host::{Capture, Lambda};
use clport_tree::{Source, Span};

pub fn edits(source: &Source, lambda: &Lambda, problems: &mut Vec<Diagnostic>) -> Vec<TokenEdit> {
    let is_object = |it: &Capture| it.name.ends_with("this");
    let flaw = match lambda.callable {
        _ if lambda.captures.iter().any(|it| it.by_reference) => Some("captures by reference"),
        Some(_) if lambda.captures.iter().any(|it| is_object(it) || it.value.is_some()) => {
            Some("the host calls too, and that captures `this` or an expression")
        }
        _ => None,
    };
    if let Some(flaw) = flaw {
        let message = format!("a kernel receives a lambda that {flaw}");
        problems.push(Diagnostic::new(Code::HostCode, message, Some(source.locate(lambda.span))));
        return Vec::new();
    }
    let value = |it: &Capture| it.value.map_or_else(|| it.name.clone(), |span| spell(source, span.range()));
    let values: Vec<String> = lambda.captures.iter().map(value).collect();
    let Some(callable) = &lambda.callable else {
        return vec![TokenEdit {
            span: lambda.span,
            text: format!("clport::closure<{}>({})", lambda.site, values.join(", ")),
        }];
    };
    let mut parameters: Vec<String> =
        values.iter().map(|name| format!("[[maybe_unused]] clport::Captured<decltype({name})> {name}")).collect();
    parameters.extend(callable.parameters.map(|span| spell(source, span.0 as usize + 1..span.1 as usize)));
    let result = callable.result.map_or(String::new(), |span| format!(" -> {}", spell(source, span.range())));
    let head = format!("clport::callable_closure<{}>([]({}){result}", lambda.site, parameters.join(", "));
    let tail = format!("}}{})", values.iter().map(|name| format!(", {name}")).collect::<String>());
    vec![
        TokenEdit { span: Span(lambda.span.0, callable.body.0 - 1), text: head },
        TokenEdit { span: Span(callable.body.1, callable.body.1), text: tail },
    ]
}
