//! Finds what no kernel can hold, in a marked loop and in the functions that it calls.

use crate::ir::{Expr, Form, Kind, Language, Place, Program, Stmt, Type};

pub type Obstacle = (String, Place);

/// Why a value of this type cannot be on the device. One that is `copied` there cannot hold addresses.
pub fn flaw(program: &Program, ty: &Type, is_copied: bool) -> Option<String> {
    match ty {
        Type::Other(what) => Some(what.clone()),
        Type::Pointer(_) if is_copied => Some("pointers, which mean nothing on the device".into()),
        Type::Pointer(target) if matches!(**target, Type::Struct(_)) => flaw(program, target, true),
        Type::Array(_, None) => Some("an array of variable length".into()),
        Type::Pointer(inner) | Type::Array(inner, _) | Type::JavaArray(inner) => flaw(program, inner, is_copied),
        Type::Struct(at) => {
            let it = &program.structs[*at];
            let inner =
                it.flaw.map(String::from).or_else(|| it.fields.iter().find_map(|it| flaw(program, &it.1, true)));
            inner.map(|inner| format!("`{}`, which has {inner}", it.name))
        }
        _ => None,
    }
}

fn writes_arrays(program: &Program, function: usize) -> bool {
    program.functions[function].body.iter().flat_map(Stmt::exprs).any(|it| match it.kind {
        Kind::Call(inner) => writes_arrays(program, inner),
        _ => it.changes() && it.parts[0].var().is_none(),
    })
}

/// Java evaluates operands from left to right, and C++ in any order.
fn depends_on_order(program: &Program, whole: &Expr) -> Option<Place> {
    let all = whole.all();
    let count = |wanted: &dyn Fn(&Expr) -> bool| all.iter().filter(|it| wanted(it)).count();
    let is_memory = |it: &Expr| matches!(it.kind, Kind::Index | Kind::Call(_));
    let mut chain = vec![whole];
    while let Some(last) = chain.last().filter(|it| matches!(it.kind, Kind::Assign(_) | Kind::Cast)) {
        chain.extend(last.parts.last());
    }
    let is_unordered = |it: &&&Expr| match it.kind {
        _ if chain.iter().any(|link| std::ptr::eq(*link, **it)) && !matches!(it.kind, Kind::Step(..)) => {
            it.changes()
                && !std::ptr::eq(whole, **it)
                && it.parts[0].var().is_some()
                && whole.parts[0].all().contains(&&it.parts[0])
        }
        Kind::Call(id) => {
            writes_arrays(program, id) && count(&is_memory) > it.all().into_iter().filter(|it| is_memory(it)).count()
        }
        _ if it.changes() && it.parts[0].var().is_some() => {
            count(&|other| *other == it.parts[0]) > it.all().into_iter().filter(|other| **other == it.parts[0]).count()
        }
        _ => it.changes() && count(&is_memory) > it.all().into_iter().filter(|it| is_memory(it)).count(),
    };
    let repeats_effect = all.iter().find(|it| {
        it.changes()
            && it.parts[0].all().iter().any(|part| part.changes())
            && it.parts[1..].iter().flat_map(Expr::all).any(|part| *part == it.parts[0])
    });
    all.iter().find(is_unordered).or(repeats_effect).map(|it| it.at)
}

fn in_expr(program: &Program, expr: &Expr) -> Option<String> {
    let first = expr.parts.first().map(|it| &it.ty);
    let is_null = |it: &Expr| it.constant() == Some(0) || it.kind == Kind::Cast && it.parts[0].constant() == Some(0);
    let has_variable_rows = |it: &Expr| program.language == Language::C && it.ty.rows().0.contains(&None);
    match (&expr.kind, &expr.ty) {
        (kind, _)
            if !matches!(kind, Kind::Opaque(_))
                && expr.parts.iter().skip((*kind == Kind::Index).into()).any(has_variable_rows) =>
        {
            Some("an array whose rows have a variable length, other than with subscripts".into())
        }
        (Kind::Opaque(what), _) => Some(what.clone()),
        (Kind::Call(id), _) => {
            let function = &program.functions[*id];
            let is_whole = function.body.is_some() && function.parameters.len() == expr.parts.len();
            (!is_whole)
                .then(|| format!("a call of `{}`, which this file does not define with such parameters", function.name))
        }
        (Kind::Cast, Type::Pointer(to)) if first.and_then(Type::target) != Some(to) && !is_null(expr) => {
            Some("a cast to another type of pointer".into())
        }
        (Kind::Cast, Type::Int(..)) if first.is_some_and(|it| it.target().is_some()) => {
            Some("a pointer as a number".into())
        }
        (Kind::Binary(_) | Kind::Unary(_), Type::Int(..)) if first.is_some_and(|it| it.target().is_some()) => {
            Some("a test or a difference of pointers, which the copies on the device would not keep".into())
        }
        (Kind::Assign(_), Type::JavaArray(_)) => Some("an assignment of an array".into()),
        (Kind::Assign(_), Type::Pointer(to))
            if expr.parts[1].ty.target().is_some_and(|it| it != &**to) && !is_null(&expr.parts[1]) =>
        {
            Some("a cast to another type of pointer".into())
        }
        (_, Type::Other(what)) if expr.parts.iter().all(|it| !matches!(it.ty, Type::Other(_))) => Some(what.clone()),
        _ => None,
    }
}

fn in_stmt(program: &Program, stmt: &Stmt, found: &mut Vec<Obstacle>) {
    if let Form::Opaque(what) = &stmt.form {
        return found.push((what.clone(), stmt.at));
    }
    if let Some(value) = &stmt.value {
        let mut own = value.all().into_iter().find_map(|it| Some((in_expr(program, it)?, it.at)));
        let is_declared = matches!(stmt.form, Form::Declare(_));
        let made = value
            .all()
            .into_iter()
            .skip(is_declared.into())
            .find(|it| matches!((&it.kind, &it.ty), (Kind::List(_), Type::JavaArray(_))));
        own = own.or(made.map(|it| ("a new array that is not a variable's first value".into(), it.at)));
        if matches!(stmt.form, Form::If | Form::Loop(_)) && value.ty.target().is_some()
            || value.all().iter().any(|it| it.kind == Kind::Select && it.parts[0].ty.target().is_some())
        {
            own = own.or(Some(("a test of a pointer, which the copy on the device would not keep".into(), value.at)));
        }
        if own.is_none() && program.language == Language::Java {
            own = depends_on_order(program, value)
                .map(|at| ("an effect within a larger expression: give it a statement of its own".into(), at));
        }
        found.extend(own);
    }
    if let Form::Declare(id) = stmt.form {
        let ty = &program.variables[id].ty;
        let is_recast = stmt.value.as_ref().is_some_and(|it| {
            matches!(ty, Type::Pointer(_))
                && it.ty.target().is_some_and(|it| *it != Type::Void && Some(it) != ty.target())
        });
        let flaw = flaw(program, ty, false).or(is_recast.then(|| "a cast to another type of pointer".into()));
        found.extend(flaw.filter(|_| found.last().is_none_or(|it| it.1.0 < stmt.at.0)).map(|it| (it, stmt.at)));
    }
    stmt.parts.iter().for_each(|it| in_stmt(program, it, found));
}

pub fn obstacles(program: &Program, marked: &Stmt) -> Vec<Obstacle> {
    let callees = match program.callees(marked) {
        Ok(callees) => callees,
        Err(call) => return vec![("a function that calls itself".into(), call.at)],
    };
    let mut found = Vec::new();
    in_stmt(program, marked, &mut found);
    let returns = marked.all().into_iter().filter(|it| it.form == Form::Return);
    found.extend(
        returns
            .chain(marked.parts[1].jumps(&Form::Break))
            .map(|it| ("an early exit, on which all later trips depend".into(), it.at)),
    );
    for function in callees.iter().map(|it| &program.functions[*it]) {
        let Some(body) = &function.body else { continue };
        in_stmt(program, body, &mut found);
        let parameters = function.parameters.iter().map(|it| &program.variables[*it]);
        found.extend(parameters.filter_map(|it| Some((flaw(program, &it.ty, false)?, it.at))));
        found.extend(
            matches!(function.result, Type::JavaArray(_)).then(|| ("a method that gives an array".into(), body.at)),
        );
        let targets = body.exprs().into_iter().filter(|it| it.changes() || it.kind == Kind::Address);
        let shared = targets
            .filter_map(|it| Some((&program.variables[it.parts[0].holder()?], it.at)))
            .filter(|it| it.0.is_global && !matches!(it.0.ty, Type::Array(..)));
        found.extend(
            shared.map(|(it, at)| (format!("a function that changes `{}`, which all trips share", it.name), at)),
        );
    }
    found
}
