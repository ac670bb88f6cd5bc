//! CUDA programs mark a pointer `__restrict__` and still pass values through it from thread to thread. That promises
//! that a barrier changes nothing behind the pointer, so a compiler may keep what it loaded before, and each does so in
//! other places. Where threads meet, only pointers that are just read stay `restrict`.

use super::meetings::{is_barrier, is_warp_function};
use clport_tree::{Expr, ExprKind, Function, LocalId, Program};

pub fn run(program: &mut Program) {
    let mut orders = vec![false; program.functions.len()];
    for id in program.callees_first(&program.kernels()) {
        let function = &mut program[id];
        orders[id.0] = function.body.any_expr(|it| match it.kind {
            ExprKind::Call(callee, _) => orders[callee.0],
            _ => is_barrier(it) || is_warp_function(it) || is_fence(it),
        });
        if !orders[id.0] {
            continue;
        }
        for local in (0..function.locals.len()).map(LocalId) {
            if function[local].ty.restrict && !is_only_read(function, local) {
                // An alias may have the qualifier in it.
                let ty = &mut function[local].ty;
                (ty.restrict, ty.sugar) = (false, None);
            }
        }
    }
}

fn is_fence(expr: &Expr) -> bool {
    let starts = ["mem_fence(", "clport_threadfence"];
    matches!(&expr.kind, ExprKind::Builtin(it) if starts.iter().any(|start| it.text.starts_with(start)))
}

fn is_only_read(function: &Function, pointer: LocalId) -> bool {
    use ExprKind::*;
    let is_element =
        |it: &Expr| matches!(&it.kind, Index(from, _) | Deref(from) if from.bare().as_local() == Some(pointer));
    let (mut uses, mut elements, mut may_write) = (0, 0, false);
    function.body.walk_exprs(&mut |it| {
        uses += usize::from(it.kind == Local(pointer));
        elements += usize::from(is_element(it));
        if let Assign(_, place, _) | Prefix(_, place) | Postfix(_, place) | AddressOf(place) | Decay(place) = &it.kind {
            may_write |= is_element(place.root());
        }
    });
    function[pointer].ty.target().element().constant || (uses == elements && !may_write)
}
