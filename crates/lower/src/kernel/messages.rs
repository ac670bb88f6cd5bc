//! `printf` and `assert` write records to a buffer that the host formats. Drivers' own `printf` is not safe.
//!
//! ```text
//! printf("%s %f", name, x)     =>     printf_2("%s %f", clport_text_global(print_log, name), clport_float(x))
//! ```
//!
//! OpenCL C has no `...`, so there is one small function for each number of arguments.

use clport_tree::{
    Expr, ExprKind, Function, FunctionId, Name, Program, Space, Stmt, StmtKind, Type, TypeKind, Written,
};
use std::collections::HashMap;

const LOG: Option<&str> = Some("log.clh");

pub fn run(program: &mut Program) {
    let mut printers = HashMap::new();
    program.edit_functions(|program, _, function| {
        function.body.rewrite_exprs(&mut |expr| match &mut expr.kind {
            ExprKind::Builtin(it) if it.text == "@printf" => {
                *expr = print(program, &mut printers, std::mem::take(&mut it.arguments)).at(expr.span)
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
    });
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

fn print(program: &mut Program, printers: &mut HashMap<(usize, bool), FunctionId>, mut arguments: Vec<Expr>) -> Expr {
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
    let is_literal = format.ty.space() == Some(Space::Constant);
    let format = if is_literal { format } else { copy_text(format) };
    let make = || program.add_function(printer(words.len(), &format.ty, is_literal));
    let id = *printers.entry((words.len(), is_literal)).or_insert_with(make);
    program.call(id, std::iter::once(format).chain(words).collect())
}

fn printer(count: usize, format: &Type, is_literal: bool) -> Function {
    let name = if is_literal { "printf" } else { "printf_text" };
    let mut function = Function::new(Name::new(format!("{name}_{count}")), Type::INT);
    let format = function.add_parameter("format", format.unqualified());
    let words = (1..=count).map(|number| function.add_parameter(format!("value_{number}"), Type::ULONG)).collect();
    let mut values = Expr::int(0);
    if count > 0 {
        let ty = Type::ULONG.array(count as u64);
        let id = function.add_local("values", ty.clone());
        function.body.statements().push(Stmt::declare(id, Some(Expr::list(words, ty))));
        values = function.local(id).decay();
    }
    let arguments = vec![format, Expr::int(count as u64), values];
    let call = Expr::builtin(LOG, format!("clport_{name}($log, $0, $1, $2)"), arguments, Type::INT);
    function.body.statements().push(Stmt::new(StmtKind::Return(Some(call))));
    function
}
