//! A method that never looks at its object does not take it, which makes a functor or a lambda without state a
//! plain function.
//!
//! ```text
//! Max<int>()(a, b)     =>     Max_call(a, b)
//! ```

use clport_tree::{Expr, ExprKind, FunctionId, Program, Role};

pub fn run(program: &mut Program) {
    let (all, indirect): (Vec<FunctionId>, _) = (program.function_ids().collect(), super::overriders(program));
    let mut called = vec![false; all.len()];
    let mut is_free = vec![false; all.len()];
    for id in program.callees_first(&all) {
        let mut body = program[id].body.take();
        body.rewrite_exprs(&mut |expr| {
            let ExprKind::Call(callee, arguments) = &mut expr.kind else { return };
            called[callee.0] = true;
            if is_free[callee.0] {
                let object = arguments.remove(0);
                *expr = if is_inert(program, &object) { expr.take() } else { object.then(expr.take()) };
            }
        });
        let function = &program[id];
        let object = function.parameters.first().filter(|it| function[**it].generated && function[**it].name == "self");
        let is_fixed = function.role != Role::Plain || function.address.is_some() || indirect.contains(&id);
        let is_destructor = program.records.iter().any(|record| record.destructor == Some(id));
        // A function that is called before its turn is part of a cycle.
        is_free[id.0] = !is_fixed
            && !is_destructor
            && !called[id.0]
            && !function.undefined
            && object.is_some_and(|object| !body.any_expr(|it| it.kind == ExprKind::Local(*object)));
        program[id].parameters.drain(..usize::from(is_free[id.0]));
        program[id].body = body;
    }
}

/// Whether naming an object has no effect, not even that of a constructor or destructor.
fn is_inert(program: &Program, object: &Expr) -> bool {
    match &object.kind {
        ExprKind::Bind(inner) | ExprKind::Paren(inner) => is_inert(program, inner),
        ExprKind::Temporary(value, _) => !super::constructors::is_pinned(program, &value.ty) && value.is_pure(),
        _ => object.is_pure(),
    }
}
