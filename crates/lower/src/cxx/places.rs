//! In C++ an assignment, a prefix step, a comma and a choice can all name a place. In C they are only values.
//!
//! ```text
//! (odd ? a : b) = 7;     =>     *(odd ? &a : &b) = 7;
//! (a += 3) *= 2;         =>     *(a += 3, &a) *= 2;
//! ```

use super::once;
use clport_tree::{Binary, Expr, ExprKind, Function, Program};

pub fn run(program: &mut Program) {
    for function in &mut program.functions {
        function.rewrite_exprs(|function, expr| match &mut expr.kind {
            ExprKind::AddressOf(place) if !is_place(place) => *expr = address(function, place.take()),
            ExprKind::Assign(_, place, _)
            | ExprKind::Prefix(_, place)
            | ExprKind::Postfix(_, place)
            | ExprKind::Decay(place) => repair(function, place),
            _ => {}
        });
    }
}

fn is_place(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Paren(inner) | ExprKind::Member(inner, _) => is_place(inner),
        ExprKind::Binary(..) | ExprKind::Conditional(..) | ExprKind::Assign(..) | ExprKind::Prefix(..) => false,
        _ => true,
    }
}

fn repair(function: &mut Function, place: &mut Expr) {
    if let ExprKind::Member(object, _) = &mut place.kind {
        repair(function, object);
    } else if !is_place(place) {
        *place = address(function, place.take()).dereference();
    }
}

fn address(function: &mut Function, mut place: Expr) -> Expr {
    match &mut place.kind {
        ExprKind::Paren(inner) => address(function, inner.take()),
        ExprKind::Binary(Binary::Comma, first, second) => first.take().then(address(function, second.take())),
        ExprKind::Conditional(condition, yes, no) => {
            condition.take().choose(address(function, yes.take()), address(function, no.take()))
        }
        ExprKind::Assign(_, target, _) | ExprKind::Prefix(_, target) => {
            // The change itself may move a place that is named through other variables.
            let (step, pointer) = match target.as_local() {
                Some(_) => once(function, "place", target.take().address()),
                None => {
                    let kept = function.temporary("place", &target.ty.clone().pointer());
                    (kept.clone().assign(target.take().address()), kept)
                }
            };
            **target = pointer.clone().dereference();
            step.then(place).then(pointer)
        }
        ExprKind::Member(object, _) => {
            repair(function, object);
            place.address()
        }
        _ => place.address(),
    }
}
