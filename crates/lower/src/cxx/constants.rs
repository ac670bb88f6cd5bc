//! Clears away what Clang's tree says and C needs no word for, in code and in the constants that C must fold.
//!
//! ```text
//! (*&*this).x + temporary(threadIdx.x)     =>     self.x + threadIdx.x
//! ```

use clport_tree::{Binary, Constant, Expr, ExprKind, Program, StmtKind, Storage};

pub fn run(program: &mut Program) {
    let is_number = |it: &clport_tree::Global| it.storage == Storage::ReadOnly && !it.ty.is_aggregate();
    let numbers: Vec<bool> = program.globals.iter().map(is_number).collect();
    for function in &mut program.functions {
        function.body.rewrite_exprs(&mut |expr| simplify(expr, &numbers));
        function.locals.iter_mut().flat_map(|local| &mut local.bounds).for_each(written);
        function.body.rewrite(&mut |stmt| {
            if let StmtKind::Case(Some(label)) = &mut stmt.kind {
                constant(label);
            }
        });
    }
    for global in &mut program.globals {
        global.bounds.iter_mut().for_each(written);
        global.value.iter_mut().for_each(constant);
    }
    program.records.iter_mut().flat_map(|it| &mut it.fields).flat_map(|it| &mut it.bounds).for_each(written);
    program.enums.iter_mut().flat_map(|it| &mut it.enumerators).for_each(|(_, value)| constant(value));
}

fn simplify(expr: &mut Expr, numbers: &[bool]) {
    match &mut expr.kind {
        ExprKind::Deref(pointer) => {
            if let ExprKind::AddressOf(place) = &mut pointer.kind {
                *expr = place.take();
            }
        }
        // A constant that is only lent to a function needs no address of its own.
        ExprKind::Call(_, arguments) | ExprKind::Construct(_, arguments, _) => {
            for argument in arguments {
                if let ExprKind::Bind(place) = &mut argument.kind
                    && matches!(place.kind, ExprKind::Global(id) if numbers[id.0])
                {
                    let ty = place.ty.clone();
                    **place = Expr::new(ExprKind::Temporary(Box::new(place.take()), false), ty);
                }
            }
        }
        ExprKind::List(list) => _ = list.rest.take_if(|rest| rest.is_zero()),
        _ => {}
    }
}

fn constant(constant: &mut Constant) {
    written(&mut constant.written);
    constant.value.rewrite(&mut |expr| {
        let length = expr.ty.length().unwrap_or(0) as usize;
        if let ExprKind::List(list) = &mut expr.kind
            && let Some(rest) = list.rest.take().filter(|rest| !rest.is_zero())
        {
            list.items.resize(length, *rest);
        }
    });
}

/// Keeps the source's spelling of a constant only if C can fold it too.
fn written(written: &mut Option<Expr>) {
    let Some(expr) = written else { return };
    expr.rewrite(&mut |part| {
        if let ExprKind::Temporary(value, _) = &mut part.kind {
            *part = value.take();
        }
    });
    let is_foreign = |part: &Expr| match &part.kind {
        ExprKind::Binary(op, ..) => *op == Binary::Comma,
        ExprKind::SizeOf(_, ty, _) => ty.element().is_aggregate() || ty.element().is_pointer(),
        ExprKind::Unsupported(_) | ExprKind::Bind(_) | ExprKind::Assign(..) | ExprKind::Deref(_) => true,
        _ => part.ty.is_pointer(),
    };
    if expr.any(is_foreign) {
        *written = None;
    }
}
