//! `printf` and `assert` write records to a buffer that the host formats. Drivers' own `printf` is not safe.
//!
//! ```text
//! printf("%s %f", name, x)     =>
//! clport_printf(print_log, "%s %f", 2, (ulong[]){clport_text_global(print_log, name), clport_float(x)})
//! ```

use clport_tree::{Expr, ExprKind, Program, Space, Type, TypeKind, Written};

const LOG: Option<&str> = Some("log.clh");

pub fn run(program: &mut Program) {
    for function in &mut program.functions {
        function.body.rewrite_exprs(&mut |expr| match &mut expr.kind {
            ExprKind::Builtin(it) if it.text == "@printf" => {
                *expr = print(std::mem::take(&mut it.arguments)).at(expr.span)
            }
            ExprKind::Builtin(it) if it.text == "@assert" => *expr = failure(std::mem::take(&mut it.arguments)),
            ExprKind::Conditional(condition, yes, no) if is_stop(no) && yes.is_pure() => {
                let condition = match condition.take() {
                    Expr { kind: ExprKind::Cast(_, inner), .. } => *inner,
                    other => other,
                };
                *expr = condition.choose(Expr::nothing(), no.take());
            }
            ExprKind::Paren(inner) if matches!(&inner.kind, ExprKind::Conditional(_, _, no) if is_stop(no)) => {
                *expr = inner.take()
            }
            _ => {}
        });
    }
}

/// Whether this is a call after which CUDA would not let the thread go on.
pub fn is_stop(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Builtin(it) if it.text.starts_with("clport_assert_failed") || it.text.starts_with("clport_fault"))
}

fn literal(expr: &Expr) -> Option<&str> {
    match &expr.bare().kind {
        ExprKind::Decay(array) => literal(array),
        ExprKind::Text(text) => Some(text),
        _ => None,
    }
}

fn failure(mut arguments: Vec<Expr>) -> Expr {
    for (at, argument) in arguments.iter_mut().enumerate().filter(|(_, it)| it.ty.is_pointer()) {
        let text = literal(argument).unwrap_or("?");
        // A port holds no path of the machine that it was made on.
        let text = if at == 1 { text.rsplit('/').next().unwrap_or(text) } else { text };
        *argument = Expr { ty: Type::CHAR.pointer_in(Space::Constant), ..Expr::text(text) };
    }
    Expr::builtin(LOG, "clport_assert_failed($log, $0, $1, $2, $3)", arguments, Type::VOID)
}

/// The conversion letter that consumes each argument, `*` for a width.
fn conversions(format: &str) -> Vec<char> {
    let (mut all, mut is_open) = (Vec::new(), false);
    for character in format.chars() {
        match character {
            '%' => is_open = !is_open,
            '*' if is_open => all.push(character),
            'h' | 'l' | 'L' | 'j' | 'z' | 't' => {}
            _ if is_open && character.is_ascii_alphabetic() => {
                all.push(character);
                is_open = false;
            }
            _ => {}
        }
    }
    all
}

fn copy_text(pointer: Expr) -> Expr {
    let space = pointer.ty.space().unwrap_or(Space::Global);
    let characters = Type { constant: true, ..Type::CHAR }.pointer_in(space);
    let pointer = if pointer.ty.same_as(&characters) { pointer } else { pointer.cast(characters) };
    Expr::builtin(
        LOG,
        format!("clport_text_{}($log, $0)", format!("{space:?}").to_lowercase()),
        vec![pointer],
        Type::ULONG,
    )
}

fn print(mut arguments: Vec<Expr>) -> Expr {
    let format = arguments.remove(0);
    let letters = literal(&format).map(conversions);
    let word = |(at, argument): (usize, Expr)| {
        let is_characters = argument.ty.target().as_int().is_some_and(|it| it.bits == 8);
        let is_text = letters.as_ref().map_or(is_characters, |letters| letters.get(at) == Some(&'s'));
        match argument.kind {
            ExprKind::Cast(Written::Implicit, inner) if inner.ty.kind == TypeKind::Float => {
                Expr::builtin(LOG, "clport_float", vec![*inner], Type::ULONG)
            }
            _ if argument.ty.is_real() => Expr::builtin(LOG, "clport_double", vec![argument], Type::ULONG),
            _ if argument.ty.is_pointer() && is_text => copy_text(argument),
            _ if argument.ty.is_pointer() => argument.cast(Type::ULONG),
            // What a class passed to `printf` prints is not defined.
            _ if argument.ty.is_aggregate() => argument.then(Expr::int(0)),
            _ => argument,
        }
    };
    let words: Vec<Expr> = arguments.into_iter().enumerate().map(word).collect();
    let count = words.len() as u64;
    let all = if count == 0 { Expr::int(0) } else { Expr::list(words, Type::ULONG.array(count)).object().decay() };
    let all = Expr { ty: Type::ULONG.pointer_in(Space::Private), ..all };
    let (function, format) = match format.ty.space() {
        Some(Space::Constant) => ("clport_printf", format),
        _ => ("clport_printf_text", copy_text(format)),
    };
    Expr::builtin(LOG, format!("{function}($log, $0, $1, $2)"), vec![format, Expr::int(count), all], Type::INT)
}
